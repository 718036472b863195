// Every way into a _Bool compares with zero.
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

static _Bool returned(long long value)
{
    return value;
}

static int passed(_Bool value)
{
    return value;
}

int main(void)
{
    int even = (__VERIFIER_nondet_int() & 0xf00) | 0x100;
    double fraction = 0.25;
    struct {
        _Bool bit : 1;
        _Bool cells[2];
    } flags = {even, {fraction, &even}};
    _Bool stepped = 1;

    assert(returned(even * 0x100000000LL) == 1);               // proved
    assert(passed(even) == 1);                                 // proved
    assert(flags.bit + flags.cells[0] + flags.cells[1] == 3);  // proved
    stepped++;
    assert(stepped == 1); // proved
    stepped += 255;
    assert(stepped == 1); // proved
    stepped = 0;
    stepped--;
    assert(stepped == 1); // proved
    stepped &= even;
    assert(stepped == 1); // violated
    return 0;
}
