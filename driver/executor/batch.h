/* Verifies several files or programs at once, here or on an executor's workers. Sources are
   compiled here, and so are counterexamples replayed and witnesses made. What each item gives
   depends neither on the executor nor on the number of jobs. */
#ifndef VOUCH_EXECUTOR_BATCH_H
#define VOUCH_EXECUTOR_BATCH_H

#include "analysis/options/execution.h"
#include "analysis/results/results.h"
#include "driver/job.h"

struct batch_item {
    struct job job; /* it gets the whole of its options' timeout, and `deadline` is not read */
    GBytes *unit;   /* borrowed; NULL when the job's compiler is to make it */
};

/* Hears of each item in order, and takes over its results. An item without any, but with a message
   for the user as verify() gives it, is the last. */
typedef void batch_listener(void *data, guint index, struct results *results, const GError *error);

/* `items` is an array of struct batch_item. */
void batch_verify(const struct execution *execution, const GArray *items, batch_listener *listener,
                  void *data);

/* verify(), on the executor that the job's options name. */
struct results *verify_on_executor(const struct job *job, GError **error);

/* How many processes may compile or replay on this machine at once. */
guint local_width(const struct execution *execution);

#endif
