// options: engine=lpi
#include <assert.h>

static int add(int total, int count)
{
    return count == 0 ? total : add(total + 1, count - 1); // proved
}

void check(int left, int right)
{
    if (left >= 0 && left <= 1000000 && right >= 0 && right <= 1000000)
        assert(add(left, right) == left + right); // proved
}
