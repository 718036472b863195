// The order of operands is left open only where it changes a value.
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

static int counter, limit = 5;

static int next(void)
{
    return ++counter;
}

static int difference(int left, int right)
{
    return left - right;
}

static int clear(int *cell)
{
    return *cell = 0;
}

int main(void)
{
    int cell = 1, result;
    switch (__VERIFIER_nondet_int()) {
    case 0:
        result = limit + next();
        assert(result == 6); // proved
        break;
    case 1:
        result = difference(next(), next());
        assert(result == 1); // unproved
        break;
    case 2:
        result = cell + clear(&cell);
        assert(result == 1); // unproved
        break;
    default:
        cell = 0;
        result = cell + clear(&cell);
        assert(result == 0); // proved
    }
    return 0;
}
