// options: engine=intervals
#include <assert.h>

static int depth(unsigned node)
{
    if (node == 0)
        return 0;
    int below = depth(node / 2) + 1; // proved
    return below > 20 ? 20 : below;
}

void check(unsigned node)
{
    assert(depth(node) <= 20); // proved
}
