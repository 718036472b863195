#include <assert.h>

static int state;

void set(void)
{
    state = 1;
}

void call(void (*action)(void))
{
    state = 0;
    action();           // conditional
    assert(state == 0); // unproved
}
