/* Ranges of terms under assumptions. What an assumption says of a term is pushed down to its
   operands, and is remembered of the term itself. An array's range holds all its elements.

   Law: for any values of the variables that lie in their ranges and satisfy the assumptions, each
   term's value lies in its range. */
#ifndef VOUCH_DOMAIN_EVALUATOR_H
#define VOUCH_DOMAIN_EVALUATOR_H

#include "analysis/domain/range.h"
#include "analysis/smt/budget.h"

/* A variable's range before any assumption, or NULL for anything. */
typedef const struct range *range_lookup(void *context, term_id variable);

/* It charges its work to the budget, but always finishes. */
struct evaluator *evaluator_new(struct terms *terms, struct budget *budget);
void evaluator_free(struct evaluator *evaluator);

/* Forgets all assumptions. */
void evaluator_reset(struct evaluator *evaluator, range_lookup *lookup, void *context);

/* Empty only when the assumptions contradict each other. */
struct range evaluator_range(struct evaluator *evaluator, term_id term);

/* These add an assumption, and return false when it is found to contradict the others. */
bool evaluator_restrict(struct evaluator *evaluator, term_id term, const struct range *allowed);
bool evaluator_assume(struct evaluator *evaluator, term_id condition, bool value);

/* A state to which evaluator_undo can return, until the next reset or an undo to an earlier one. */
uint32_t evaluator_mark(struct evaluator *evaluator);
void evaluator_undo(struct evaluator *evaluator, uint32_t mark);

/* False when the condition follows from the assumptions. */
bool evaluator_may_fail(struct evaluator *evaluator, term_id condition);

#endif
