// A thread may write between two reads by one operation.
#include <assert.h>
#include <pthread.h>

static unsigned ticks;

static void *tick(void *unused)
{
    ticks++;
    return unused;
}

static void compare(unsigned first, unsigned second)
{
    assert(first == second); // unproved
}

int main(int count, char **arguments)
{
    pthread_t thread;
    pthread_create(&thread, 0, tick, arguments);
    if (count == 1)
        assert(ticks == ticks); // unproved
    if (count == 2)
        assert(ticks - ticks == 0); // unproved
    if (count == 3)
        compare(ticks, ticks);
}
