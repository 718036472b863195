/* Shows results through GCC's own diagnostic machinery. */
#ifndef VOUCH_PLUGIN_DIAGNOSTICS_H
#define VOUCH_PLUGIN_DIAGNOSTICS_H

#include "analysis/results/wording.h"

/* Only once the compile has finished, since it adds to the compiler's line maps. */
void diagnostics_show(const struct results *results, const struct options *options);

#endif
