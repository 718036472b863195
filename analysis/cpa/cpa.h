/* The fixpoint loop of configurable program analysis (Beyer, Henzinger and Théoduloz).

   Vertices are visited in weak topological order, and a component is repeated until its head gains
   nothing. A visit draws in what is new at the sources of the vertex's edges, so nothing leaves a
   loop before the loop is stable.

   Any operator may pause the run, for want of budget or to refine. The next cpa_advance then makes
   the same call again. */
#ifndef VOUCH_CPA_CPA_H
#define VOUCH_CPA_CPA_H

#include "analysis/model/order.h"
#include "analysis/smt/budget.h"

enum cpa_answer {
    CPA_NO,
    CPA_YES,
    CPA_PAUSE
};

struct cpa_state {
    void *value; /* the analysis's own; never NULL */
    uint32_t vertex;
    uint32_t edge;            /* by which it came, */
    struct cpa_state *parent; /* and from where; NULL at the start and with `join` */
    uint32_t round;           /* at a head: the rounds of its loop since that was entered */
    uint64_t stamp;           /* when `value` last changed; 0 while it is only a successor */
};

/* Each operator gets the `analysis` of cpa_new first. Only `release` and `transfer` are required.
 */
struct cpa {
    /* The domain. */
    void (*release)(void *analysis, void *value);
    enum cpa_answer (*covers)(void *analysis, const struct cpa_state *big,
                              const struct cpa_state *small);
    /* Consumes both values. With it, a vertex has one state, and a visit has one successor: the
       join of all that its edges bring now, back edges apart in round 0. `merge` may therefore
       shrink the state, and a vertex that nothing reaches any more loses it. */
    void *(*join)(void *analysis, void *left, void *right);

    /* Appends the values that follow `source` along the edge. False pauses, with none appended. */
    bool (*transfer)(void *analysis, const struct cpa_state *source, uint32_t edge,
                     GPtrArray *successors);

    /* Precision: may replace the successor's value by a coarser one. False pauses. */
    bool (*adjust)(void *analysis, struct cpa_state *successor);

    /* CPA_YES when it changed `reached->value` to take in the successor, which is then dropped.
       NULL keeps states separate. */
    enum cpa_answer (*merge)(void *analysis, struct cpa_state *reached,
                             const struct cpa_state *successor);

    /* Whether the states at the vertex make the successor needless. NULL asks `covers` about each;
       without that, any state does. */
    enum cpa_answer (*stop)(void *analysis, const GPtrArray *reached,
                            const struct cpa_state *successor);

    /* Sees each state once it is added or changed, the first too. False pauses. */
    bool (*inspect)(void *analysis, struct cpa_state *state);
};

struct cpa_run;

/* `edges` holds struct graph_edge, and an edge is known by its index there. Everything must outlive
   the run, but for `start`, the value at vertex 0, which it takes. No edge leads to vertex 0. */
struct cpa_run *cpa_new(const struct cpa *cpa, void *analysis, uint32_t vertex_count,
                        const GArray *edges, const struct order *order, void *start);
void cpa_free(struct cpa_run *run);

/* True at the fixpoint; false when an operator paused or the budget ran out. */
bool cpa_advance(struct cpa_run *run, struct budget *budget);

/* Of struct cpa_state. */
const GPtrArray *cpa_reached(const struct cpa_run *run, uint32_t vertex);

/* The value of the vertex's first state, or NULL. */
void *cpa_value(const struct cpa_run *run, uint32_t vertex);

/* For lazy refinement, between calls of cpa_advance: removes a state other than the start with all
   its descendants. The run then computes them, and whatever they covered, anew. */
void cpa_prune(struct cpa_run *run, struct cpa_state *state);

#endif
