/* Abstract states: what is known at a cut point, as a conjunction of literals. */
#ifndef VOUCH_PREDICATE_STATE_H
#define VOUCH_PREDICATE_STATE_H

#include "analysis/term/walk.h"

/* `rank` is a variable's position among those live at the cut point, and then `holds` says that it
   is `value`. Higher ranks are the cut point's predicates, and have no `value`. */
struct literal {
    uint32_t rank;
    term_id holds, value;
};

/* Counted references; a state keeps its ancestors alive. */
struct abstract_state {
    uint32_t references;
    uint32_t block;
    struct abstract_state *parent;
    uint32_t exit;          /* of the parent's block */
    uint32_t precision;     /* how many predicates its block had */
    struct cpa_state *node; /* once it is among the reached states */
    uint64_t signature;     /* a bit for each literal, to rule out covering quickly */
    uint32_t count;
    struct literal literals[]; /* by rank */
};

/* `literals` holds struct literal, by rank. */
struct abstract_state *abstract_state_new(uint32_t block, struct abstract_state *parent,
                                          uint32_t exit, const GArray *literals);
struct abstract_state *state_ref(struct abstract_state *state);
void state_unref(void *state);

/* Whether all of `big`'s literals are among `small`'s. */
bool state_covers(const struct abstract_state *big, const struct abstract_state *small);

/* Keeps in `literals` only those that the state has too. */
void state_intersect(const struct abstract_state *state, GArray *literals);

/* The conjunction of the state's predicates, without its values. */
term_id state_predicates(struct terms *terms, const struct abstract_state *state);

/* Appends facts whose conjunction holds exactly where one of the states does: the literals that all
   of them share, and a decision tree over the others. */
void states_describe(struct terms *terms, const GPtrArray *states, GArray *facts);

#endif
