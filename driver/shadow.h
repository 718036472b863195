/* Starts the shadow compile, which turns a job's source into a unit. */
#ifndef VOUCH_DRIVER_SHADOW_H
#define VOUCH_DRIVER_SHADOW_H

#include "analysis/cfa/unit.h"
#include "driver/job.h"

/* The stored unit, or NULL with a JOB_ERROR. `lost_asserts` is set when the source compiles only
   without the asserts that NDEBUG removes. */
GBytes *shadow_compile(const struct job *job, bool *lost_asserts, GError **error);

/* The unit that a compiler command yields within the options' limits, or NULL. */
struct unit *shadow_unit(const struct options *options, char **compiler, GError **error);

#endif
