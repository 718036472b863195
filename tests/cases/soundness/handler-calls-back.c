// options: property=assert entry=main
// A handler calls outside code, which may call back at any moment.
#include <assert.h>
#include <signal.h>

void outside(void);
static int flag, flags[1];

void raise_flags(void)
{
    flag = flags[0] = 1;
}

static void handle(int number)
{
    (void)number;
    outside();
}

int main(int count, char **words)
{
    signal(SIGINT, handle);
    flag = flags[0] = 0;
    if (count > 1)
        assert(flag == 0); // unproved
    else
        assert(flags[0] == 0); // unproved
}
