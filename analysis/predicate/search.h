/* Lazy abstraction: grows a tree of abstract states, and where a path to a failure is spurious,
   refines the precision and grows only the affected subtree again. The states of a finished tree
   are offered to the pool, which alone proves checks. */
#ifndef VOUCH_PREDICATE_SEARCH_H
#define VOUCH_PREDICATE_SEARCH_H

#include "analysis/engine/task.h"

struct search;

/* Works on those `checks`, of check_id, that stay open. `blocks` are the task's, or finer ones. */
struct search *abstract_search_new(struct task *task, const struct blocks *blocks,
                                   const GArray *checks, bool tracks_values);
void abstract_search_free(struct search *search);

/* Adds predicates, given as struct candidate, before the search begins. */
void search_suggest(struct search *search, const GArray *predicates);

/* The work of the latest turns in which it found no new state. */
uint64_t abstract_search_stalled_work(const struct search *search);

/* Whether only the pool's check is left to do. */
bool abstract_search_has_invariant(const struct search *search);

/* Works until the budget ends. False once more work cannot help. */
bool abstract_search_advance(struct search *search);

#endif
