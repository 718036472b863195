// needs: __x86_64__
// flags: -mfma -ffp-contract=off
#include <assert.h>

int main(void)
{
    float x = 4097;
    assert(x * x - 16785408 == 0); // proved
}
