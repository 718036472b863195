/* Builds a program with its replay harness, and runs it under the options' limits. */
#ifndef VOUCH_DRIVER_TRIAL_H
#define VOUCH_DRIVER_TRIAL_H

#include "driver/arguments.h"
#include "witness/replay/plan.h"

/* Prints what happened, and sets `reproduced`. Fails when the program cannot be built or started.
 */
bool trial_run(const struct plan *plan, const struct arguments *arguments, bool *reproduced,
               GError **error);

#endif
