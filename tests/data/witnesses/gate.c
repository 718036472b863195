// A wrong guard counts even if another function has to be called first.
#include <stdbool.h>

static int table[8];
static bool is_ready, is_never_set;
static struct {
    int mode;
} settings;

void start(void)
{
    is_ready = true;
}

int configure(const int *mode, int version)
{
    if (version != 3)
        return -1;
    settings.mode = *mode;
    return 0;
}

int once_ready(unsigned slot)
{
    return is_ready && slot <= 8 ? table[slot] : 0; // violated
}

int in_one_mode(const int *value, unsigned *misses)
{
    if (settings.mode != 77)
        return 0;
    if (!value)
        ++*misses;
    return *value; // violated
}

int never(unsigned slot)
{
    return is_never_set && slot <= 8 ? table[slot] : 0;
}
