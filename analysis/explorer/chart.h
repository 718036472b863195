/* What the explorer works out once about the code that a harness reaches: where each variable is
   kept, which static objects matter, and where paths meet. */
#ifndef VOUCH_EXPLORER_CHART_H
#define VOUCH_EXPLORER_CHART_H

#include "analysis/explorer/state.h"
#include "analysis/prepare/program.h"

enum meeting {
    MEETING_NONE,
    MEETING_JOIN,
    MEETING_LOOP /* every cycle within a function has one */
};

enum need {
    NEED_NONE,
    NEED_NAME, /* never read again, but a pointer in it keeps its block from leaking */
    NEED_VALUE
};

struct chart {
    const struct program *program;
    const struct unit *unit;
    uint32_t *slot;       /* by variable: 1 plus its place among the globals or its function's */
    GArray *globals;      /* of variable_id, by place */
    GArray **variables;   /* by function: likewise */
    GArray *statics;      /* of object_id, from FIRST_STATIC_REGION on */
    GArray *limits;       /* of variable_id: the first few integer constants in orderings */
    region_id *region_of; /* by object */
    uint8_t *meeting;     /* by location */
    uint32_t *rank;       /* by location: its place in reverse postorder */
    type_id first_pointer_type;
    bool has_loop, has_heap, has_leak_checks, has_callbacks, tracks_writes;

    struct liveness **liveness; /* by function, on demand */
    GHashTable *needs;
};

struct chart *chart_new(const struct program *program, function_id harness);
void chart_free(struct chart *chart);

/* An enum need for each variable of the function, just before the operation at `location` runs,
   or, with `is_waiting`, while the call there is under way. */
const uint8_t *chart_needs(struct chart *chart, function_id function, location_id location,
                           bool is_waiting);

static inline region_id chart_first_dynamic(const struct chart *chart)
{
    return FIRST_STATIC_REGION + chart->statics->len;
}

#endif
