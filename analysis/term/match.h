/* Solves linear equations between indices. It reads terms as integers that never overflow, so a
   solution is a good guess and no more: use it only where any term would be sound. */
#ifndef VOUCH_TERM_MATCH_H
#define VOUCH_TERM_MATCH_H

#include "analysis/term/term.h"

struct binding {
    term_id variable, value;
};

/* Gives values to the variables that `pattern` is linear in, so that it equals `target`, and
   NO_TERM to the others. In `target` the same variables are not unknowns. False when there is no
   solution, or nothing to solve for. */
bool term_match(struct terms *terms, term_id pattern, term_id target, struct binding *bindings,
                uint32_t count);

/* The factor of `variable` in `term`; 0 unless the term is linear in it. */
int64_t term_coefficient(const struct terms *terms, term_id term, term_id variable);

#endif
