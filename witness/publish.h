/* Writes the witness files of one source. */
#ifndef VOUCH_WITNESS_PUBLISH_H
#define VOUCH_WITNESS_PUBLISH_H

#include "analysis/options/options.h"
#include "analysis/results/results.h"

/* One for each violation, or one for the proof of the whole. Creates the folder if need be, and
   stops at the first failure. */
bool witness_publish(const struct results *results, const char *source_path, const char *folder,
                     const struct options *options, GError **error);

#endif
