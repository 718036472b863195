// A member array ends where its type says, unless it is an open last member.
#include <stdlib.h>
#include <string.h>

extern int __VERIFIER_nondet_int(void);

struct record {
    char name[4];
    int grid[2][3];
    char tail[1];
};

int main(void)
{
    struct record *record = calloc(1, sizeof *record + 8);
    if (!record)
        return 0;
    switch (__VERIFIER_nondet_int()) {
    case 0:
        record->name[4] = 1; // violated
        break;
    case 1:
        record->grid[0][3] = 1; // violated
        break;
    case 2:
        memset(record->name, 0, 5); // violated
        break;
    case 3:
        memcpy(&record->name[2], "abc", 3); // violated
        break;
    default:
        record->tail[5] = 1; // proved
        *(&record->name[4] - 1) = 1; // proved
    }
    free(record);
    return 0;
}
