/* How each loop walks over arrays. Everything here is read off the terms' shapes, and only ever
   leads to candidates. */
#ifndef VOUCH_ARRAYS_LOOPS_H
#define VOUCH_ARRAYS_LOOPS_H

#include "analysis/model/blocks.h"

/* A variable that only moves by constants. */
struct counter {
    term_id variable;
    int64_t stride;
    bool is_signed;
    bool is_steady; /* it moves by `stride` in every round */
};

/* A read or store whose index is linear in a counter. */
struct access {
    term_id array, index;
    struct counter counter;
    bool is_store;
    bool is_tested; /* it decides whether the loop goes on */
};

/* A block that heads no loop has one of these too, with nothing in it. */
struct loop {
    const struct blocks *blocks;
    uint32_t head;
    const struct loop *outer;
    const struct block_exit *round; /* from the head straight back to it, or NULL */
    GArray *counters;               /* of struct counter, the smallest stride first */
    GArray *accesses;               /* of struct access */
    /* These hold term_id. */
    GArray *counted;    /* the counters' variables */
    GArray *changed;    /* every other variable that the loop assigns */
    GArray *conditions; /* the literals under which the head goes on into the loop */
    GArray *range;      /* those of them that speak of counters and of nothing else that changes */
};

/* One for each block. */
struct loop *loops_new(const struct blocks *blocks, struct budget *budget);
void loops_free(struct loop *loops);

bool loop_contains(const struct loop *loop, uint32_t block);

/* Whether the term mentions a scalar that the loop assigns and that is no counter. */
bool loop_sets(const struct loop *loop, term_id term);

/* Whether the term mentions a counter that is not steady. */
bool loop_tallies(const struct loop *loop, term_id term);

bool loop_reads_at_a_counter(const struct loop *loop, term_id term);

/* Whether the counter passes `early` before it reaches `late`. */
term_id counter_precedes(struct terms *terms, struct counter counter, term_id early, term_id late);

/* Whether the counter, as it moves on, is or will be `value`. */
term_id counter_reaches(struct terms *terms, struct counter counter, term_id value);

/* Makes `map` the substitution that moves the steady counters to the round in which `leader` is
   `value`. */
void loop_move(const struct loop *loop, struct counter leader, term_id value, struct term_map *map);

/* The value of the counter that ends the loop by making `condition` false; else NO_TERM. */
term_id counter_limit(struct terms *terms, struct counter counter, term_id condition);

#endif
