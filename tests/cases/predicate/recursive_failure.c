// options: engine=predicate property=assert effort=deep
#include <assert.h>

int __VERIFIER_nondet_int(void);

static int depth;

static void descend(int rest)
{
    depth++;
    assert(depth != 4); // violated
    if (rest > 0)
        descend(rest - 1);
    depth--;
}

int main(void)
{
    descend(__VERIFIER_nondet_int());
    assert(depth == 0); // proved
    return 0;
}
