#ifndef VOUCH_SYSTEM_CLOCK_H
#define VOUCH_SYSTEM_CLOCK_H

#include <time.h>

/* The CPU time of the calling thread, for statistics. Budgets count work instead. */
static inline double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
