/* Follows a job array from its submission to the end of its last task. */
#ifndef VOUCH_EXECUTOR_QUEUE_H
#define VOUCH_EXECUTOR_QUEUE_H

#include "driver/executor/assignment.h"
#include "driver/executor/spool.h"

struct array {
    const struct execution *execution;
    struct assignment **assignments;
    guint count;
    struct spool spool;
    char *number;             /* of the job */
    void (*tick)(void *data); /* or NULL */
    void *data;
};

/* The file of that task, which the caller frees. */
char *array_path(const struct array *array, guint index, const char *extension);

/* Each assignment hears of its answer or its loss. Returns whether every task answered. */
bool array_await(const struct array *array);

#endif
