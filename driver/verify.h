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

#endif
