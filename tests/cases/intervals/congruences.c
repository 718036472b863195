// options: engine=intervals
#include <assert.h>

void strides(unsigned rounds)
{
    unsigned odd = 1;
    int third = 2;
    while (rounds--) {
        odd += 6;
        if (third < 3000000)
            third += 3; // proved
    }
    assert(odd != 0);       // proved
    assert(third % 3 == 2); // proved
}
