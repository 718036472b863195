/* Makes the witnesses of one source. */
#ifndef VOUCH_WITNESS_PUBLISH_H
#define VOUCH_WITNESS_PUBLISH_H

#include "analysis/options/options.h"
#include "analysis/results/results.h"

/* One for each violation, or one for the proof of the whole, as a floating WITNESS_LIST_TYPE. NULL
   when the source cannot be read. */
GVariant *witness_publish(const struct results *results, const char *source_path,
                          const struct options *options, GError **error);

#endif
