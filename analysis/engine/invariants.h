/* The pool's facts, in the words of the source. Facts that C cannot state at a loop are left out.
 */
#ifndef VOUCH_ENGINE_INVARIANTS_H
#define VOUCH_ENGINE_INVARIANTS_H

#include "analysis/engine/task.h"

/* The newest facts at the loops from which the check is reached, or NULL. The caller frees it. */
char *invariant_of_check(const struct task *task, check_id check);

/* What holds at the OP_LOOP whenever this task's runs reach it, or NULL. The caller frees it. */
char *invariant_of_loop(const struct task *task, location_id loop);

#endif
