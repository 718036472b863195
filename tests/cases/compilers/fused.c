// needs: __x86_64__
// flags: -mfma
// Fused, the sum keeps the bits that rounding the product would lose.
#include <assert.h>

static float rounding_error(float x, float square)
{
    return x * x - square;
}

int main(void)
{
    assert(rounding_error(4097, 16785408) == 0); // unknown
}
