// needs: __SIZEOF_INT128__
// Conversions to and from 128 bits extend by the source's sign, and all 128 bits count.
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    int input = __VERIFIER_nondet_int();
    __int128 wide = input, truth = input < 0;
    unsigned __int128 top = (unsigned __int128)1 << 127;
    assert((wide >> 100) + truth == 0);                   // proved
    assert((unsigned __int128)(unsigned)input >> 32 == 0); // proved
    assert((_Bool)top && (unsigned long long)top == 0);   // proved
    assert(top + top == 0 && top / 2 > ~0ULL);            // proved
    if (input == 1)
        return (__int128)(top - 1) + wide > 0; // violated
    assert((unsigned __int128)wide < top);     // violated
    return 0;
}
