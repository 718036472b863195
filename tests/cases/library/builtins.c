#include <assert.h>
#include <math.h>

static char counts[33];

void count_bits(unsigned word)
{
    counts[__builtin_popcount(word)] = 1; // proved
    if (word)
        counts[__builtin_clz(word) + 1] = 1; // proved
}

void known_values(void)
{
    unsigned word = 0x00012300;
    assert(__builtin_ctz(word) == 8 && __builtin_clz(word) == 15); // proved
    assert(__builtin_bswap32(word) == 0x00230100);                 // proved
    assert(__builtin_ffs(word) == 9);                              // proved
}

void mathematics(void)
{
    double half = 2.5, zero = 0;
    assert(floor(half) == 2 && round(half) == 3 && rint(half) == 2); // proved
    assert(sqrt(half * half) == half && fabsf(-half) == half);       // proved
    assert(isnan(zero / zero) && isinf(half / zero) && isnan(NAN));  // proved
    assert(fpclassify(zero) == FP_ZERO && isless(zero, INFINITY));   // proved
    assert(sin(half) < 0.5);                                         // unknown
}
