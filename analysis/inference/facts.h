/* What is known on a path, and what follows from it by linear arithmetic.

   Facts form a list that only grows at its head, so the paths through a branch share what came
   before it. A search of the list sees its first and its latest facts only, or the time for a long
   function would grow with the square of its length. The prover eliminates atoms as Fourier and
   Motzkin do, depth first and newest first, within a fixed number of steps. */
#ifndef VOUCH_INFERENCE_FACTS_H
#define VOUCH_INFERENCE_FACTS_H

#include "analysis/inference/form.h"

enum fact_kind {
    FACT_START,
    FACT_AT_MOST, /* `form` is not positive */
    FACT_HOLDS,   /* the truth `form` holds */
    FACT_PASSED,  /* the path went through `join` */
    FACT_CHOSEN,  /* it came there by the way numbered `way` */
};

struct fact {
    const struct fact *older;
    uint64_t signature;
    uint32_t depth;
    uint32_t number; /* counts the store's facts from 1; 0 at the start of a list */
    const struct form *form;
    enum fact_kind kind;
    check_id check; /* that it comes from, if any */
    bool is_branch; /* it is the condition of a branch in the source */
    uint32_t way;
    const struct join *join;
    const struct fact *early; /* the latest of the list's first facts */
};

enum {
    FIRST_FACTS = 64,
    LATEST_FACTS = 320,
    MOST_JOINED = 8
};

static inline const struct fact *facts_next(const struct fact *facts, const struct fact *fact)
{
    return facts->depth - fact->depth == LATEST_FACTS ? fact->older->early : fact->older;
}

/* The cost of a search. */
static inline uint32_t facts_work(const struct fact *facts)
{
    return MIN(facts->depth, FIRST_FACTS + LATEST_FACTS) / 16;
}

/* Goes through those that were made after the store's first `count`, the latest first. */
#define FOR_EACH_FACT_AFTER(item, facts, count)                                                    \
    for (const struct fact *item = (facts); item->number > (count); item = facts_next(facts, item))
#define FOR_EACH_FACT(item, facts) FOR_EACH_FACT_AFTER(item, facts, 0)

/* A place where paths meet, other than the head of a loop. */
struct join {
    uint32_t site, time, count;
    const struct fact **ways; /* what was known on each */
    const struct fact *common;
    uint32_t atom_count;
    struct atom *atoms[MOST_JOINED]; /* the first of its ATOM_JOINED */
    bool is_ever_chosen;
};

const struct fact *facts_new(struct store *store);
/* Nothing is added for a fact that is there already, or for a bound that ranges imply. */
const struct fact *facts_add(struct store *store, const struct fact *facts, struct fact fact);
const struct fact *facts_add_bound(struct store *store, const struct fact *facts,
                                   struct form at_most_zero);
const struct fact *facts_find(const struct fact *facts, enum fact_kind kind,
                              const struct form *form);
/* Sets the join's common tail, and gives what holds on every way. */
const struct fact *facts_intersect(struct store *store, struct join *join);

/* Whether the form is not positive. */
bool facts_prove(struct store *store, const struct fact *facts, struct form form);
/* The same without the facts that come from checks. */
bool facts_prove_unaided(struct store *store, const struct fact *facts, struct form form);
bool facts_prove_within(struct store *store, const struct fact *facts, const struct form *form,
                        struct interval range);
struct interval facts_range(struct store *store, const struct fact *facts, const struct form *form);

/* scale * the original form <= `form` */
struct estimate {
    struct form form;
    int64_t scale;
};

typedef bool atom_test(void *data, struct atom *atom);

/* Looks for an upper bound in which only atoms that may stay are left. It uses no bound as loose as
   a wide type's. With `must_divide`, the scale is 1. */
bool facts_estimate(struct store *store, const struct fact *facts, struct form form,
                    atom_test *may_stay, void *data, bool must_divide, struct estimate *estimate);

#endif
