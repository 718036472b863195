// needs: __BITINT_MAXWIDTH__ >= 256
// flags: -std=gnu2x
#include <assert.h>

int __VERIFIER_nondet_int(void);

int main(void)
{
    int x = __VERIFIER_nondet_int();
    _BitInt(7) narrow = x;
    unsigned _BitInt(12) wrapping = x;
    _BitInt(200) huge = x;
    unsigned _BitInt(20) stored[2] = {x, 1};
    assert(narrow >= -64 && narrow <= 63); // proved
    assert(wrapping + 1uwb <= 4095);       // proved
    assert(stored[0] == (x & 0xfffff));    // proved
    switch (__VERIFIER_nondet_int()) {
    case 0:
        return narrow + 1wb > narrow; // violated
    case 1:
        narrow++; // violated
        break;
    case 2:
        return wrapping << (x & 15); // violated
    case 3:
        return -narrow; // violated
    case 4:
        narrow += narrow; // violated
        break;
    case 5:
        assert(wrapping + 1uwb != 0); // violated
        break;
    case 6:
        return (huge << 190) * huge > 0; // unproved
    case 7:
        return 100 / huge; // unproved
    case 8:
        --narrow; // violated
    }
}
