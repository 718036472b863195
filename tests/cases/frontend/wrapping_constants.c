// flags: -fwrapv -Wno-overflow
// With -fwrapv a constant expression wraps too: it is no overflow, and the run goes on past it.
#include <assert.h>
#include <limits.h>

int main(void)
{
    int sum = INT_MAX + 1;
    int difference = INT_MIN - 1;
    int product = 100 * INT_MAX;
    assert(sum == -INT_MIN && difference == INT_MAX); // proved
    assert(product > 0);                              // violated
    return 0;
}
