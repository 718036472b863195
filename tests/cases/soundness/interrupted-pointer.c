// options: property=assert entry=main
// A pointer that a handler may change may also be what it was.
#include <assert.h>
#include <signal.h>

static int *target;

static void handle(int number)
{
    (void)number;
    target = 0;
}

int main(void)
{
    int number = 0;
    signal(SIGINT, handle);
    target = &number;
    int *seen = target;
    if (seen)
        *seen = 1;
    assert(number == 0); // unproved
}
