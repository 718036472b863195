/* Leaves a compile's results with its auxiliary files. */
#ifndef VOUCH_PLUGIN_RECORDING_H
#define VOUCH_PLUGIN_RECORDING_H

#include "analysis/results/record.h"
#include "plugin/invocation.h"

/* Removes the older record. NULL if this compile is to leave none. */
struct record *recording_start(const invocation &compile, const struct options *options);

/* Writes and frees the record, which may be NULL. A failure becomes a note in the results. */
void recording_finish(struct record *record, struct results *results);

#endif
