// Every unsigned operation and narrowing conversion wraps.
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    unsigned value = (unsigned)__VERIFIER_nondet_int();
    unsigned char byte = (unsigned char)value;
    struct {
        unsigned count : 3;
    } field = {value};
    switch (__VERIFIER_nondet_int()) {
    case 0:
        assert(value - 1 < value); // violated
        break;
    case 1:
        assert(value == 0 || value * 4 != 0); // violated
        break;
    case 2:
        assert(value << 1 >= value); // violated
        break;
    case 3:
        assert(++byte != 0); // violated
        break;
    case 4:
        assert(++field.count != 0); // violated
        break;
    case 5:
        assert(value + 0ULL - 1 != ~0ULL); // violated
        break;
    default:
        assert(byte + 1 > byte);     // proved
        assert(-value + value == 0); // proved
    }
    return 0;
}
