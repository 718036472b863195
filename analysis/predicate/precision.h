/* What abstract states keep: predicates for each cut point, and the values of variables that take
   only a few. */
#ifndef VOUCH_PREDICATE_PRECISION_H
#define VOUCH_PREDICATE_PRECISION_H

#include "analysis/model/blocks.h"

struct precision;

struct precision *precision_new(const struct blocks *blocks, bool tracks_values);
void precision_free(struct precision *precision);

/* Of term_id. They are only appended to, until they are forgotten. */
const GArray *precision_predicates(const struct precision *precision, uint32_t block);

/* Adds the literal's atom, unless the block has it already or has too many. */
void precision_add(struct precision *precision, uint32_t block, term_id literal);

/* Likewise. Where values are tracked, predicates are few and refinements costly, so it also goes to
   the other cut points of the outermost loop around the block. */
void precision_add_around(struct precision *precision, uint32_t block, term_id literal);

/* Removes all predicates. */
void precision_forget(struct precision *precision);

bool precision_tracks(const struct precision *precision, term_id variable);

/* Notes a value of a tracked variable. False once it has taken too many that come from arithmetic,
   as a counter does. */
bool precision_count(struct precision *precision, term_id variable, term_id value);

/* Stops tracking such variables, and forgets the predicates, which were made for their values. When
   refining, a few values are too many: each would need predicates of its own. False if none goes.
 */
bool precision_drop_counters(struct precision *precision, bool is_refining);

#endif
