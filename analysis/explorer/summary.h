/* Folds heap blocks into summaries at loop heads, and takes them out again when a pointer to one is
   read. Folding only adds concrete states, and unfolding splits a state without losing any. */
#ifndef VOUCH_EXPLORER_SUMMARY_H
#define VOUCH_EXPLORER_SUMMARY_H

#include "analysis/explorer/search.h"

/* Folds the blocks that only one other block holds. The state must just have been surveyed. */
void summary_fold(struct search *search, struct state *state);

/* Makes a block of what a REGION_SUMMARY or REGION_LAST stands for; forks take the other cases. */
void summary_unfold(struct search *search, struct state *state, region_id id);

#endif
