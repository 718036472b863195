// When operands meet in memory, neither order may be proved or refuted.
#include <assert.h>

int __VERIFIER_nondet_int(void);

static int bump(int *counter)
{
    return ++*counter;
}

static int peek(const int *counter)
{
    return *counter;
}

int main(void)
{
    int counter = 0;
    switch (__VERIFIER_nondet_int()) {
    case 0:
        assert(bump(&counter) - bump(&counter) == -1); // unproved
        break;
    case 1:
        assert(bump(&counter) - bump(&counter) == 1); // unproved
        break;
    default:
        assert(peek(&counter) + (peek(&counter), bump(&counter)) == 2); // unproved
    }
}
