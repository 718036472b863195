// needs: __GNUC__ >= 14
// flags: -std=gnu2x
#include <assert.h>
#include <stddef.h>

int __VERIFIER_nondet_int(void);

typedef char __attribute__((hardbool(0x5a, 0x25))) hard;

union mixed {
    char first;
    int whole;
};

int main(void)
{
    int x = __VERIFIER_nondet_int();
    unsigned carry;
    hard flag = x;
    nullptr_t nothing = nullptr;
    int *pointer = nothing;
    switch (__VERIFIER_nondet_int()) {
    case 0:
        assert(__builtin_clzg((unsigned)x, 32) != 32); // unproved
        break;
    case 1:
        assert(__builtin_stdc_bit_width((unsigned)x) != 3); // unproved
        break;
    case 2:
        __builtin_addc(x, 1, 0, &carry);
        assert(!carry); // unproved
        break;
    case 3:
        assert(flag); // violated
        break;
    case 4:
        return *pointer; // unproved
    case 5:
        [[gnu::assume(x != 0)]];
        return 1 / x; // unproved
    case 6:
        return __builtin_assoc_barrier(x + 1) > x; // violated
    case 7:
        return __builtin_popcountg((unsigned)(x + 1)); // violated
    }
}
