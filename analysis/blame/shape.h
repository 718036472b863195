/* The basic blocks of each function, with their dominators and loops. Blocks are numbered in
   reverse postorder, so block 0 is the entry and only a loop's back edge leads to a smaller number.
 */
#ifndef VOUCH_BLAME_SHAPE_H
#define VOUCH_BLAME_SHAPE_H

#include "analysis/cfa/unit.h"

#define NO_BLOCK G_MAXUINT32
#define NO_DISTANCE G_MAXUINT32

enum effect {
    EFFECT_READS = 1 << 0,  /* memory or a global */
    EFFECT_WRITES = 1 << 1, /* likewise */
    EFFECT_CALLS = 1 << 2,  /* a body */
    EFFECT_LEAVES = 1 << 3, /* the user's code calls a function without one */
};

struct block {
    location_id first, last;
    uint32_t successors[2];
    uint32_t dominator;
    uint32_t loop;  /* the head of the innermost loop around it, itself included */
    uint32_t outer; /* for a head: the next head outwards */
    uint32_t end;   /* for a head: no block from this one on is in its loop */
    uint32_t length, effects;
    bool tests_flag; /* paths meet there only to branch or return, as after `a && b` */
};

struct shape {
    uint32_t count, length; /* of blocks and of operations */
    struct block *blocks;
    uint32_t exit_dominator; /* the last block on every way to a return */
    uint32_t *exit_distances;
};

struct shapes {
    const struct unit *unit;
    struct shape **of_function;
    uint32_t *block_of;       /* by location, in the functions that have a shape */
    function_id *function_of; /* likewise */
    uint8_t *arrivals;        /* likewise: how many edges lead there, up to 2 */
};

struct shapes *shapes_new(const struct unit *unit);
void shapes_free(struct shapes *shapes);
/* The function has a body. Its shape is made when first asked for. */
const struct shape *shape_of(struct shapes *shapes, function_id function);

bool shape_dominates(const struct shape *shape, uint32_t dominator, uint32_t block);
bool shape_is_in_loop(const struct shape *shape, uint32_t block, uint32_t head);
/* By block, what it costs to get from there to `target`, or with NO_BLOCK to a return. The caller
   frees the array. */
uint32_t *shape_distances(const struct shape *shape, const struct unit *unit, uint32_t target);

/* Whether a run that does not take this test of a switch has missed every case. */
bool is_last_case(const struct unit *unit, const struct operation *branch);
/* Whether the operation, which stands in `function`, may never return. */
bool is_outside_call(const struct unit *unit, function_id function,
                     const struct operation *operation);

static inline bool is_synthetic(const struct unit *unit, function_id function)
{
    return unit_function(unit, function)->flags & FUNCTION_SYNTHETIC;
}

/* Whether outside code runs before that harness calls its entry point, as none does before main. */
static inline bool has_caller(const struct unit *unit, function_id harness)
{
    return unit_operation(unit, unit_function(unit, harness)->entry)->opcode == OP_OUTSIDE;
}

/* Visits the locations of a block. */
#define FOR_EACH_LOCATION(location, unit, block)                                                   \
    for (location_id location = (block)->first; location;                                          \
         location = location == (block)->last ? 0 : unit_operation(unit, location)->next)

#endif
