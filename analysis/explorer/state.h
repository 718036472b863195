/* A symbolic state: a call stack, regions of memory, and guards on the variables of their terms.
   It stands for every concrete state that some solution of the guards gives. Which region a pointer
   points into is always known; offsets, sizes and data are terms. Copies share regions until one of
   them writes. */
#ifndef VOUCH_EXPLORER_STATE_H
#define VOUCH_EXPLORER_STATE_H

#include "analysis/cfa/unit.h"
#include "analysis/term/walk.h"

typedef uint32_t region_id;
typedef uint32_t grammar_id;

enum {
    NO_REGION,
    /* Anywhere that code outside the unit can reach, or null. The term is the address. */
    FOREIGN_REGION,
    /* Some dead region, after an abstraction forgot which. */
    DANGLING_REGION,
    FIRST_STATIC_REGION
};

/* The address of `region` plus `term`, or a plain number. Integers can be addresses too. */
struct scalar {
    term_id term;
    region_id region;
};

struct cell {
    uint64_t offset;
    struct scalar value; /* `size` bytes wide */
    term_id written;     /* whether these bytes are initialised */
    uint32_t size;
};

enum region_kind {
    REGION_LIVE,
    REGION_DEAD,    /* or a function: it has an address and no bytes */
    REGION_SUMMARY, /* one or more heap blocks (see grammar.h); pointers to it mean the first */
    REGION_LAST     /* stands for the block of the summary `parent` that holds its exit */
};

/* What a region holds where it has no cell. */
enum backdrop {
    BACKDROP_ARBITRARY, /* bytes that nothing has read yet */
    BACKDROP_ZERO,
    BACKDROP_INITIAL, /* the initial contents of its static object */
    BACKDROP_ARRAY    /* `bytes` */
};

struct region {
    uint32_t references;
    uint8_t kind, backdrop;
    bool is_escaped; /* outside code can reach it, so writable contents are no longer tracked */
    object_id site;
    type_id type;    /* a guess that only steers abstraction */
    uint32_t serial; /* how many allocations came before it */
    term_id size;
    term_id address; /* only once the program has computed with it */
    term_id bytes;
    term_id written; /* for the backdrop: one truth value, or an array of them */
    uint32_t cell_count, cell_capacity;
    struct cell *cells; /* sorted and disjoint */

    grammar_id grammar;
    region_id parent, last, shared;
    struct scalar exit;
};

struct activation {
    function_id function;
    location_id call;
    uint32_t first_value, first_local;
};

struct state {
    location_id location;
    GArray *stack;   /* of struct activation */
    GArray *values;  /* of struct scalar: the globals, then each activation's variables */
    GArray *regions; /* of struct region *, by region_id; NULL where there is none */
    GArray *locals;  /* of region_id: what ends with an activation */
    GArray *guards;  /* of term_id */
    region_id first_vacancy;
    uint32_t allocations;
    uint32_t trail;   /* the latest event on the way here */
    check_id unfreed; /* a clean-up check whose block is lost, so it fails if the program ends */
    bool has_foreign; /* outside code has had a hand in it */
    bool is_unlucky;  /* an allocation has failed; only an exact search cares */
    bool is_over;

    uint32_t forks;      /* since it was last compared with earlier states */
    uint32_t loop_forks; /* since the last loop head */
    uint64_t streak;     /* loop heads passed without a fork */
    bool is_resumed;     /* its location has already been treated as a meeting point */
};

struct state *state_new(void);
struct state *state_copy(const struct state *state);
void state_free(struct state *state);

/* A live region without cells. */
region_id state_add_region(struct state *state, struct region model);
void state_drop_region(struct state *state, region_id id);
/* The region, made private to this state so that it can be written. */
struct region *state_change(struct state *state, region_id id);
/* Replaces the region's record, and drops its cells. */
struct region *state_reset_region(struct state *state, region_id id, struct region model);
void state_end_life(struct state *state, region_id id);

/* Replaces `count` cells from `index` on with room for `room` others. */
struct cell *region_splice(struct region *region, uint32_t index, uint32_t count, uint32_t room);

static inline const struct region *state_region(const struct state *state, region_id id)
{
    return g_array_index(state->regions, struct region *, id);
}

static inline struct activation *state_top(const struct state *state)
{
    return &g_array_index(state->stack, struct activation, state->stack->len - 1);
}

static inline struct scalar plain(term_id term)
{
    return (struct scalar){term, NO_REGION};
}

#define FOR_EACH_CELL(item, region)                                                                \
    for (struct cell *item = (region)->cells;                                                      \
         item && item < (region)->cells + (region)->cell_count; item++)

#endif
