// A signal handler sees the state in the middle of a function.
#include <signal.h>

static int table[4], next;

static void handle(int number)
{
    table[next] = number; // unproved
}

void start(void)
{
    signal(SIGINT, handle);
}

void advance(void)
{
    if (++next == 4)
        next = 0;
}
