// options: engine=lpi
// Over the mathematical integers, `ahead > behind` would be an invariant.
#include <assert.h>

void chase(unsigned rounds)
{
    unsigned behind = 4000000000;
    unsigned ahead = behind + 1;
    while (rounds--) {
        ahead++;
        behind++;
    }
    assert(ahead - behind == 1); // proved
    assert(ahead > behind);      // unproved
}
