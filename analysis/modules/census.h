/* What each function has to do with the cells and with outside code, its callees included. */
#ifndef VOUCH_MODULES_CENSUS_H
#define VOUCH_MODULES_CENSUS_H

#include "analysis/modules/cells.h"

struct profile {
    GArray *locations;  /* of location_id */
    GArray *callees;    /* of function_id */
    GArray *cells_read; /* of variable_id: those that the function itself reads */
    bool touches_cells;
    bool yields; /* outside code may get control before it returns */
};

struct census {
    struct profile *profiles; /* by function */
    uint32_t function_count;
    bool *is_junction;  /* by location: several paths may meet there */
    GArray *thresholds; /* for range_widen: the constants near which a cell's bound may lie */
};

struct census census_new(const struct cells *cells);
void census_clear(struct census *census);

/* Whether outside code may get control at this operation, and call into the unit. */
bool operation_yields(const struct operation *operation);

#endif
