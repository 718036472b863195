/* One harness's CFAs with their calls inlined: a graph of points, each a location in a context.

   A function that is too large, or that is already active too often, gets one shared context
   instead, which every such call enters and none returns from. */
#ifndef VOUCH_POINTERS_EXPANSION_H
#define VOUCH_POINTERS_EXPANSION_H

#include "analysis/cfa/unit.h"
#include "analysis/smt/budget.h"

typedef uint32_t point_id;

enum {
    END_POINT, /* where runs end */
    FIRST_POINT
};

/* Context 0 holds the globals, and context 1 is the harness. */
struct context {
    function_id function;
    point_id call;   /* the point that it is inlined at; none for the harness and shared ones */
    uint32_t shared; /* the shared context that it is, or is inlined into; or 0 */
    point_id entry;
    point_id exit; /* of a shared context: where its returns go */
    uint32_t first_slot;
};

struct point {
    uint32_t context;
    location_id location; /* none at an exit */
    point_id next;        /* for an inlined call, the callee's entry */
    point_id otherwise;   /* a branch's other side, or the entry of a shared callee */
    uint32_t callee;      /* a call's context */
    bool is_reached, in_cycle;
};

struct expansion {
    const struct unit *unit;
    GArray *contexts, *points;
    GArray *sequence;       /* of point_id: those that are reached, in weak topological order */
    uint32_t slot_count;    /* a slot is one variable in one context */
    uint32_t *slot_offsets; /* by variable */
    GArray *globals;        /* of variable_id: those that have slots */
    struct body *bodies;
};

/* NULL when the budget does not suffice. */
struct expansion *expansion_new(const struct unit *unit, function_id harness,
                                uint32_t recursion_depth, struct budget *budget);
void expansion_free(struct expansion *expansion);

/* The variables, as variable_id, that the function's operations and parameters use. */
const GArray *expansion_locals(const struct expansion *expansion, function_id function);

static inline struct context *expansion_context(const struct expansion *expansion, uint32_t index)
{
    return &g_array_index(expansion->contexts, struct context, index);
}

static inline struct point *expansion_point(const struct expansion *expansion, point_id point)
{
    return &g_array_index(expansion->points, struct point, point);
}

static inline const struct operation *expansion_operation(const struct expansion *expansion,
                                                          point_id point)
{
    return unit_operation(expansion->unit, expansion_point(expansion, point)->location);
}

/* The slot of a variable that the context's operations use. Constants have none. */
static inline uint32_t expansion_slot(const struct expansion *expansion, uint32_t context,
                                      variable_id variable)
{
    if (unit_variable(expansion->unit, variable)->storage == STORAGE_GLOBAL)
        context = 0;
    return expansion_context(expansion, context)->first_slot + expansion->slot_offsets[variable] -
           1;
}

#endif
