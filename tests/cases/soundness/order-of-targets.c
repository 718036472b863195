// options: property=assert entry=main
// Either call may be the later one.
#include <assert.h>

static int left, right, *target;

static int aim_left(void)
{
    target = &left;
    return 0;
}

static int aim_right(void)
{
    target = &right;
    return 0;
}

static void both(int first, int second)
{
    *target = 1 + first + second;
}

int main(int count, char **words)
{
    both(aim_left(), aim_right());
    if (count > 1)
        assert(!left); // unproved
    else
        assert(!right); // unproved
}
