/* Nobody can decide this assertion, so its worker runs until it is stopped. */
#include <assert.h>

unsigned long __VERIFIER_nondet_ulong(void);

int main(void)
{
    unsigned long state = __VERIFIER_nondet_ulong();
    for (unsigned round = 0; round < 4000000000u; round++)
        state = (state * state + round) ^ (state >> 7) * 0x9e3779b97f4a7c15;
    assert(state != 0x123456789abcdef);
}
