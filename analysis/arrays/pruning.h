/* Keeps the hazards few and short, by what the pool already knows. */
#ifndef VOUCH_ARRAYS_PRUNING_H
#define VOUCH_ARRAYS_PRUNING_H

#include "analysis/arrays/hazard.h"
#include "analysis/engine/task.h"

struct pruner *pruner_new(struct task *task);
void pruner_free(struct pruner *pruner);

/* False when the block's facts leave no room for the hazard. */
bool pruner_allows(struct pruner *pruner, uint32_t block, struct hazard hazard);

/* The cube without the literals that the facts imply, or that only say an earlier check passed. */
term_id pruner_essentials(struct pruner *pruner, const struct loop *loop, term_id cube);

#endif
