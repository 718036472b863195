// GCC's front end would drop these accesses, conversions and constant operations.
#include <limits.h>

extern int __VERIFIER_nondet_int(void);
extern double __VERIFIER_nondet_double(void);

struct pair {
    int first, second;
};

int main(void)
{
    int a = __VERIFIER_nondet_int(), table[4] = {0}, other[4] = {0}, unset;
    int *nowhere = 0;
    struct pair *no_pair = 0;
    const int highest = INT_MAX;

    switch (__VERIFIER_nondet_int()) {
    case 0:
        return *nowhere * 0; // violated
    case 1:
        *nowhere; // violated
        return 0;
    case 2:
        (void)*no_pair; // violated
        return 0;
    case 3:
        return table[a] - table[a]; // violated
    case 4:
        return table[4] & 0; // violated
    case 5:
        return unset ^ unset; // violated
    case 6:
        return (int)__VERIFIER_nondet_double() * 0; // violated
    case 7:
        return (int)3e9; // violated
    case 8:
        return table < other; // violated
    case 9:
        return highest + 1; // violated
    case 10:
        return INT_MIN / -1; // violated
    case 11:
        return 1 << 32; // violated
    case 12:
        return a ? 5 % 0 : 0; // violated
    case 13:
        return a + 1 ? 1 : 1; // violated
    case 14:
        return (_Bool)-a; // violated
    case 15:
        return sizeof(table[a + 1]) + (0 && 1 / 0) > 0;
    default:
        return table[3] + *&a * 0; // proved
    }
}
