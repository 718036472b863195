// Outside code may call back in, so the state must be in order whenever it has control.
#include <stdlib.h>

void notify(void);
static int table[4];

static int tidy;
void tidy_step(void)
{
    tidy = (tidy + 1) % 4;
    notify();
    table[tidy] = 1; // proved
}

static int midway;
void midway_step(void)
{
    if (++midway == 4) {
        notify();
        midway = 0;
    }
}
int midway_read(void)
{
    return table[midway]; // unproved
}

static int tested;
void tested_push(void)
{
    if (tested < 3) {
        notify();
        tested++;
    }
}
int tested_read(void)
{
    return table[tested]; // unproved
}

static int leaving;
void leave(void)
{
    leaving = 9;
    exit(0);
}
int leaving_read(void)
{
    return table[leaving]; // unproved
}

static int hooked;
static void hook(void)
{
    hooked = 4;
}
void (*hook_of(void))(void)
{
    return hook;
}
int hooked_read(void)
{
    notify();
    return table[hooked]; // unproved
}

static int deep;
static void descend(int levels)
{
    if (levels) {
        deep++;
        notify();
        descend(levels - 1);
        deep--;
    }
}
void dive(int levels)
{
    descend(levels);
}
int deep_read(void)
{
    return table[deep]; // unproved
}
