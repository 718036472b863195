// needs: __LDBL_MANT_DIG__ > __DBL_MANT_DIG__
// What is not modelled gives neither a proof nor a warning, and spoils nothing else.
#include <assert.h>
#include <setjmp.h>

extern int __VERIFIER_nondet_int(void);

static jmp_buf recovery;

static int divide(int divisor)
{
    return 100 / divisor; // unproved
}

static int with_nested_function(void)
{
    int inner(void)
    {
        return divide(0);
    }
    return inner();
}

int main(void)
{
    int value = 1, untouched = 1;
    long double precise = 1;
    volatile int device = 1;
    switch (__VERIFIER_nondet_int()) {
    case 0:
        __asm__("" : "+r"(value));
        assert(untouched == 1); // proved
        assert(value == 1);     // unknown
        break;
    case 1:
        assert(precise * 2 == 2); // unknown
        break;
    case 2:
        assert(!__builtin_constant_p(value)); // unknown
        break;
    case 3:
        assert(device == 1); // unproved
        break;
    case 4:
        if (setjmp(recovery) == 0) {
            device = value = 2;
            longjmp(recovery, 1);
        }
        assert(value == 1); // unproved
        break;
    default:
        divide(1);
        return with_nested_function();
    }
    return 0;
}
