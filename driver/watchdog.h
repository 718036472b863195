/* Runs the analyses on a thread of their own, and ends them at the job's limits or when they crash.
   What was decided by then is kept. The thread is never joined, so this is for a process that exits
   straight afterwards. */
#ifndef VOUCH_DRIVER_WATCHDOG_H
#define VOUCH_DRIVER_WATCHDOG_H

#include "analysis/results/results.h"
#include "driver/job.h"

/* `seconds` is the CPU time that this process may use. Returns results that no longer change, or
   NULL with a JOB_ERROR. They are repeatable unless a limit, a clock or a fault had a part in them.
 */
struct results *watchdog_analyse(const struct job *job, GBytes *stored_unit, double seconds,
                                 bool *is_repeatable, GError **error);

/* How the process exits when it has too little memory left even to say so. */
enum {
    WATCHDOG_STATUS_NO_MEMORY = 8
};

#endif
