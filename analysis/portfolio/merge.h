/* Makes one program's results of its shares'. A worker's proof is trusted. Its violation counts
   only once it has been replayed here, and is unknown otherwise. */
#ifndef VOUCH_PORTFOLIO_MERGE_H
#define VOUCH_PORTFOLIO_MERGE_H

#include "analysis/sharing/dossier.h"

/* `dossiers` holds at least one struct dossier, and is fit only to be freed afterwards. `stop` ends
   the replays. `is_repeatable` is cleared unless the same would come of another run. */
struct results *merge_dossiers(const struct program *program, const struct options *options,
                               const GPtrArray *dossiers, const gint *stop, bool *is_repeatable);

#endif
