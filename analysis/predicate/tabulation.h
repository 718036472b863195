/* Summaries with no abstraction at all: grows the set of states at each cut point by strongest
   postconditions, one path at a time. That ends where recursion has few arguments, and then gives a
   table of results such as no short formula can. */
#ifndef VOUCH_PREDICATE_TABULATION_H
#define VOUCH_PREDICATE_TABULATION_H

#include "analysis/engine/task.h"

struct tabulation;

struct tabulation *tabulation_new(struct task *task);
void tabulation_free(struct tabulation *tabulation);

/* Works until the budget ends, and offers a complete table to the pool. False once more work cannot
   help. */
bool tabulation_advance(struct tabulation *tabulation);

#endif
