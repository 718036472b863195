// options: engine=bmc property=assert
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

static int calls;

static int depth(int count, int *deepest)
{
    int mine = count;
    calls++;
    if (count > 0)
        depth(count - 1, &mine);
    *deepest = mine;
    return count;
}

int main(void)
{
    int count = ANY & 3, result = -1;
    assert(depth(count, &result) == count); // proved
    assert(result == 0 && calls == count + 1); // proved
    assert(calls != 4); // violated
    return 0;
}
