// options: engine=bmc property=assert
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

struct record {
    char tag;
    short half;
    int whole;
    int *link;
};

int main(void)
{
    union {
        uint32_t word;
        uint8_t bytes[4];
        float real;
    } pun = {.word = ANY};
    unsigned index = ANY & 3;
    assert(pun.bytes[index] == (uint8_t)(pun.word >> 8 * index)); // proved
    pun.bytes[index] = 0x3f;
    assert(pun.real != 1.0f); // violated

    int target = ANY;
    struct record first = {1, 2, ANY, &target}, middle, last;
    middle = first;
    memcpy(&last, &middle, sizeof last);
    assert(last.whole == first.whole && *last.link == target); // proved
    *last.link = 5;
    assert(target == 5); // proved

    int table[400], copy[400];
    unsigned count = ANY % 400u;
    memset(table, 1, sizeof table);
    memset(copy, 0, sizeof copy);
    memcpy(copy + 1, table, count * sizeof(int));
    assert(copy[count] == (count ? 0x01010101 : 0)); // proved
    assert(copy[200] == 0); // violated
    table[0] = 7;
    memmove(table + 1, table, count * sizeof(int));
    assert(count < 2 || (table[1] == 7 && table[2] != 7)); // proved
    return 0;
}
