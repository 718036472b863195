/* Runs a function for each of several numbers, each time in a child process, a few at once. A child
   dies with this process, and starts with no CPU time used. */
#ifndef VOUCH_EXECUTOR_CHORES_H
#define VOUCH_EXECUTOR_CHORES_H

#include "driver/job.h"

struct chores {
    guint count, width;
    void *data;
    /* In the child. NULL with a JOB_ERROR for a failure. */
    GBytes *(*work)(void *data, guint index, GError **error);
    /* In this process, as each child ends. It borrows a value, or else a JOB_ERROR. False ends the
       chores that are left. */
    bool (*finish)(void *data, guint index, GBytes *value, const GError *error);
    void (*tick)(void *data); /* optional: called at least once a second */
};

void chores_run(const struct chores *chores);

#endif
