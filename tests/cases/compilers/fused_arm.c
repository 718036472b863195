// needs: __arm__
// flags: -mcpu=cortex-m4 -mfloat-abi=hard
// This processor fuses sums in float, but not in double.
#include <assert.h>

int main(void)
{
    float narrow = 4097;
    double wide = 4097;
    assert(wide * wide - 16785408 == 1);     // proved
    assert(narrow * narrow - 16785408 == 0); // unknown
}
