/* What the parts of the walk share. */
#ifndef VOUCH_MODULES_WALKER_H
#define VOUCH_MODULES_WALKER_H

#include "analysis/cfa/liveness.h"
#include "analysis/modules/census.h"
#include "analysis/modules/course.h"

struct growing_range {
    struct range range;
    uint32_t changes;
};

/* A chain of calls. */
struct context {
    const struct context *caller;
    location_id call;
    function_id function;
};

/* A location in a context: the activation that a call there starts, and the paths that met there.
 */
struct spot {
    const struct context *context;
    location_id location;
    struct context callee;
    uint32_t visits;
    GArray *merged; /* what is known of them once they are merged, or NULL */
};

struct walker {
    const struct unit *unit;
    struct census census;
    struct course course;
    struct growing_range *invariant; /* by cell */
    bool has_grown;
    GArray *roots;              /* of function_id */
    bool *is_root, *is_skipped; /* by function */
    struct liveness **liveness; /* by function, made when needed */
    GHashTable *spots;          /* of the current walk */
    GArray *facts;              /* of struct range_fact */
    uint32_t *first_fact;       /* by location, and then by function: its index, plus 1 */
};

/* junctions.c. Makes `known` cover `added`, and says whether it had to change. */
bool walker_grow(const struct walker *walker, struct growing_range *known,
                 const struct range *added);
GHashTable *walker_new_spots(void);
struct spot *walker_spot_at(struct walker *walker, const struct context *context,
                            location_id location);
/* False when the paths that have gone on from here cover this one. */
bool walker_pass_junction(struct walker *walker, struct spot *spot);

#endif
