// options: entry=main
#include <assert.h>
#include <signal.h>

static int interrupted, calm, counts[2];

static void on_signal(int number)
{
    interrupted = 1;
    counts[1] = 100 / (number - SIGINT); // unproved
}

int main(void)
{
    signal(SIGINT, on_signal);
    interrupted = 0;
    counts[1] = 0;
    assert(calm == 0);        // proved
    assert(interrupted == 0); // unknown
    assert(counts[1] == 0);   // unknown
}
