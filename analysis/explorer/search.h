/* One exploration of all the paths of a harness, and what its parts share.

   An exact search follows each path with the machine's own meaning, and drops a state only when it
   has met the same one before. An abstract search also generalises states at loop heads. Either way
   the states that it follows include every run, so once none is left, each check that none of them
   could fail is proved.

   An operation that splits a state does so before it changes anything that matters: the other part
   runs the same operation again. */
#ifndef VOUCH_EXPLORER_SEARCH_H
#define VOUCH_EXPLORER_SEARCH_H

#include "analysis/engine/task.h"
#include "analysis/explorer/chart.h"

/* How much an abstract search keeps apart. No choice here affects soundness. */
struct precision {
    uint32_t constants;    /* the values that one variable or field may take before it is widened */
    uint32_t patience;     /* rounds of a loop without a fork that are simply executed */
    uint32_t length;       /* lists up to this long keep their exact length */
    bool links_start_back; /* a pointer to the parent comes before those to the children */
    bool orders_data;      /* which constants follow which in a list */
    bool relates;          /* guards, and bounds and orderings on widened integers */
    bool keeps_names;      /* all pointers in variables that are never read again */
};

struct search {
    struct task *task;
    struct chart *chart;
    const struct unit *unit;
    struct terms *terms;
    const struct precision *precision; /* NULL in an exact search */
    uint32_t pointer_bits;

    struct oracle *oracle;
    struct trail *trail; /* only in an exact search */
    struct visited *visited;
    struct widening *widening; /* these two only in an abstract search */
    struct grammars *grammars;

    GQueue pending;
    struct term_map scratch[3];
    struct scalar *constants; /* by variable, on demand */
    uint32_t *suspicions;     /* by check: how many states could fail it */
    uint32_t *attempts;       /* by check: how many of those were worth a replay */
    GHashTable *reserve;      /* by check: a failing scenario that is not this code's fault alone */
    bool is_incomplete;       /* some path was given up, so nothing can be proved */
    bool is_unbounded;        /* the reason was a heap that folding did not bound */
    uint64_t ticks;           /* work that is not yet charged to the budget */
    uint64_t bytes;           /* roughly, what it holds on to besides pending states */
};

/* A tick is about as long as copying one variable or cell. */
enum {
    TICKS_PER_WORK = 32
};

struct search *search_new(struct task *task, struct chart *chart,
                          const struct precision *precision);
void search_free(struct search *search);

/* Works until the task's budget has reached `limit`. False once it has nothing more to offer; it
   has then proved what it can. */
bool search_advance(struct search *search, uint64_t limit);

/* Whether it will leave some open check unproved. */
bool search_has_doubts(const struct search *search);

/* A copy of the state that is explored later, and which the caller may still change. */
struct state *search_fork(struct search *search, struct state *state);

/* The state fails the check when `condition`, which its guards allow, holds. */
void search_suspect(struct search *search, const struct state *state, check_id check,
                    term_id condition);
/* Records the failures that were held back because they rest on something out of sight. */
void search_replay_reserve(struct search *search);
/* The check cannot be proved here, although no failure is known. */
void search_doubt(struct search *search, check_id check);
/* Ends a path that cannot be followed. */
void search_abandon(struct search *search, struct state *state);

static inline term_id search_word(const struct search *search, uint64_t value)
{
    return term_constant(search->terms, search->pointer_bits, value);
}

static inline term_id search_any_bit(const struct search *search)
{
    return term_variable(search->terms, 1, false);
}

static inline const struct object *search_site(const struct search *search,
                                               const struct region *region)
{
    return unit_object(search->unit, region->site);
}

#endif
