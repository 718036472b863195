// options: engine=lpi
// The invariant is a disjunction: one relation with the flag, and another without.
#include <assert.h>

void tally(int enabled)
{
    int total = 0;
    for (int round = 0; round < 50000; round++)
        if (enabled)
            total++; // proved
    assert(total == 0 || total == 50000); // proved
}
