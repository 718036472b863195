/* A hazard that has been pulled back to the start, inputs and all, is a lead on a failing run. It
   names one round of each loop and the inputs of that round; all other inputs are taken as 0. So a
   failure after a million rounds costs one question to the solver, and one replay. */
#ifndef VOUCH_ARRAYS_LEAD_H
#define VOUCH_ARRAYS_LEAD_H

#include "analysis/arrays/hazard.h"
#include "analysis/engine/task.h"

/* Replays a run that satisfies `cube`, a term about the first block, the other blocks' inputs and
   rules->round_numbers. False when the solver knows of no short one. */
bool lead_follow(struct task *task, const struct rules *rules, const struct loop *loops,
                 term_id cube);

#endif
