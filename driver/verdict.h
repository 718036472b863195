/* The last line and the exit status of `vouch check` and `vouch link`. */
#ifndef VOUCH_DRIVER_VERDICT_H
#define VOUCH_DRIVER_VERDICT_H

#include "analysis/results/results.h"
#include "driver/arguments.h"

enum exit_status status_of(const struct results *results);
enum exit_status worse_status(enum exit_status first, enum exit_status second);
/* Returns the status. A wrong call has no verdict. */
enum exit_status print_verdict(enum exit_status status);

#endif
