// options: engine=symex property=assert
// Widening keeps only the bounds that every round obeys.
#include "heap.h"

int main(void)
{
    ONLY_IN_ABSTRACTION();
    int limit = ANY, index = 0, twin = 0;
    unsigned char wrapping = 1;
    for (; index < limit; index++) {
        wrapping++;
        twin += index != 5000;
    }
    assert(index >= 0); // proved
    if (ANY)
        assert(wrapping != 0); // unproved
    if (ANY)
        assert(twin == index); // unproved
}
