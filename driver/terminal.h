/* Results as the command prints them: diagnostics in the compiler's form on standard error, and a
   summary on standard output. */
#ifndef VOUCH_DRIVER_TERMINAL_H
#define VOUCH_DRIVER_TERMINAL_H

#include "analysis/options/options.h"
#include "analysis/results/results.h"

void terminal_show(const char *file, const struct results *results, const struct options *options);

#endif
