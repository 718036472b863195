/* The interval analysis: a configurable program analysis that gives each variable live at a node
   one range, with widening by thresholds at loop heads and then narrowing. */
#ifndef VOUCH_DOMAIN_INTERVALS_H
#define VOUCH_DOMAIN_INTERVALS_H

#include "analysis/domain/range.h"
#include "analysis/model/model.h"

struct intervals *intervals_new(const struct model *model, struct budget *budget);
void intervals_free(struct intervals *intervals);

/* True at the fixpoint, and false when the budget ran out first. */
bool intervals_advance(struct intervals *intervals);

/* Sets the flag, by check_id, of each check that the fixpoint does not prove; one that is set
   already saves work. It trusts nothing about the iteration: the result is false unless the ranges
   are inductive. */
bool intervals_check(struct intervals *intervals, bool *may_fail);

/* For a cut point. */
bool intervals_reach(const struct intervals *intervals, node_id node);
/* For a variable that is live at a cut point that is reached. */
const struct range *intervals_range(const struct intervals *intervals, node_id node,
                                    term_id variable);

#endif
