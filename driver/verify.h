/* From a source file to its results. The analyses run in a child process, so that neither a crash
   nor a limit keeps the caller from reporting. */
#ifndef VOUCH_DRIVER_VERIFY_H
#define VOUCH_DRIVER_VERIFY_H

#include "analysis/results/results.h"
#include "driver/job.h"

/* NULL, with a message for the user, when the call or the source is wrong. Any other trouble gives
   incomplete results with a note. */
struct results *verify(const struct job *job, GError **error);
/* Likewise for a unit that is already made. The job needs no compiler. */
struct results *verify_stored(const struct job *job, GBytes *unit, GError **error);

/* The same as a parcel, with no witness written yet. `key` is set when the cache may hold it. */
GBytes *verify_to_parcel(const struct job *job, char **key, GError **error);

/* What the shadow compile gave. */
struct translation {
    GBytes *unit;
    bool lost_asserts;
    double cpu_seconds;
};

/* The steps after it, for whoever takes them apart. The first gives NULL unless the cache has the
   parcel. The last takes over the JOB_ERROR with which a step ended. */
GBytes *verify_recalled(const struct job *job, const struct translation *translation);
GBytes *verify_translated(const struct job *job, const struct translation *translation,
                          GError **error);
GBytes *verify_failed(GError *problem, GError **error);

#endif
