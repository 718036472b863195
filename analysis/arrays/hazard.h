/* A hazard is a set of states at a block from which a check may fail; its negation is a candidate
   invariant. The rules here restate a hazard at a loop's head so that this negation has a chance of
   being inductive. None needs to be exact, for the pool judges the result. */
#ifndef VOUCH_ARRAYS_HAZARD_H
#define VOUCH_ARRAYS_HAZARD_H

#include "analysis/arrays/loops.h"
#include "analysis/engine/quantifiers.h"

/* The states that satisfy `cube` at some universal indices, and `remedy` at no existential ones.
   For example, "some k below n has a[k] != 0", or "no e from p to the end has s[e] == 0". */
struct hazard {
    term_id cube;
    term_id remedy; /* TERM_FALSE for none */
};

enum {
    ROUND_NUMBER_BITS = 32
};

struct rules {
    struct terms *terms;
    struct quantifiers *quantifiers;
    struct term_map map;
    /* NULL, or a variable for each block: a hazard in a coming round then says how far off it is.
     */
    term_id *round_numbers;
};

static inline term_id hazard_negation(struct terms *terms, struct hazard hazard)
{
    return term_implies(terms, hazard.cube, hazard.remedy);
}

/* These apply the substitution in rules->map. */
static inline term_id rules_substitute(struct rules *rules, term_id term)
{
    return term_substitute(rules->terms, term, &rules->map);
}
struct hazard hazard_substitute(struct rules *rules, struct hazard hazard);

/* After loop_move into rules->map: the leader gets there, and no counter in `term` wraps around. */
term_id rules_round_comes(struct rules *rules, const struct loop *loop, struct counter leader,
                          term_id term);

/* Likewise: the loop's round number says how far off that round is. */
term_id rules_round_number(struct rules *rules, const struct loop *loop, struct counter leader);

/* The rest append what they find to an array of struct hazard. */

void hazard_add_where(struct rules *rules, struct hazard hazard, term_id condition, GArray *found);

/* The same in this or any later round: a counter becomes a universal index. */
void hazard_in_any_round(struct rules *rules, const struct loop *loop, struct hazard hazard,
                         GArray *found);

/* For a loop that scans for some element: none that stops it comes before the hazard does. */
void hazard_unless_stopped(struct rules *rules, const struct loop *loop, struct hazard hazard,
                           GArray *found);

/* For such a loop: in any round, the element lets it go on and the next round is hazardous. */
void hazard_past_a_test(struct rules *rules, const struct loop *loop, struct hazard hazard,
                        GArray *found);

/* With likely indices in place of existential ones, whose elements the loop might overwrite. */
void hazard_at_witnesses(struct rules *rules, const struct loop *loop, struct hazard hazard,
                         GArray *found);

/* A hazard about a variable that the loop sets becomes one about the elements that set it. */
void hazard_a_round_earlier(struct rules *rules, const struct loop *loop, struct hazard hazard,
                            GArray *found);

/* With the counters at the values that they have when `exit_literal` ends the loop. */
void hazard_at_limit(struct rules *rules, const struct loop *loop, struct hazard hazard,
                     term_id exit_literal, GArray *found);

/* Splits a hazard by where its elements lie: already passed by the loop, yet to be overwritten, or
   out of its reach. True when those cases leave no need for the hazard itself. */
bool hazard_by_progress(struct rules *rules, const struct loop *loop, struct hazard hazard,
                        GArray *found);

#endif
