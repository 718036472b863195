/* Asks Spacer for predicates, with the blocks as Horn clauses. Its answers decide nothing. */
#ifndef VOUCH_PREDICATE_SUGGESTION_H
#define VOUCH_PREDICATE_SUGGESTION_H

#include "analysis/engine/task.h"
#include "analysis/smt/horn.h"

/* Satisfiable when Spacer believes that the `checks`, of check_id, hold. Then it appends to
   `predicates`, as struct candidate, the lemmas that this belief rests on. */
enum answer suggest_predicates(struct task *task, const GArray *checks,
                               struct horn_settings settings, GArray *predicates);

#endif
