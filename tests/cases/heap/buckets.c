// options: engine=symex property=valid-memsafety,valid-memcleanup effort=build
// expect: true
// Chains hang from an array, at an index that depends on the input.
#include "heap.h"

struct entry { struct entry *next; };
static struct entry *table[3];

int main(void)
{
    struct entry *entry;
    while (ANY) {
        unsigned hash = ANY;
        NEW(entry);
        entry->next = table[hash % 3];
        table[hash % 3] = entry;
    }
    for (int index = 0; index < 3; index++)
        while ((entry = table[index])) {
            table[index] = entry->next;
            free(entry);
        }
}
