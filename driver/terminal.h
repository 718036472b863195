/* Results as the command prints them: diagnostics in the compiler's form on standard error, and a
   summary on standard output. */
#ifndef VOUCH_DRIVER_TERMINAL_H
#define VOUCH_DRIVER_TERMINAL_H

#include "analysis/options/options.h"
#include "analysis/results/results.h"

/* Applies the suppressions and the baseline first. */
void terminal_show(const char *file, struct results *results, const struct options *options);

#endif
