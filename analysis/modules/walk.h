/* Infers a range for each cell that holds whenever outside code has control: between calls, and
   while the unit calls out, since that code may call back in. Each entry point is walked from this
   invariant, until no walk widens it. Paths are followed one by one, and are merged where too many
   meet. */
#ifndef VOUCH_MODULES_WALK_H
#define VOUCH_MODULES_WALK_H

#include "analysis/modules/cells.h"
#include "analysis/prepare/program.h"

/* In every run, `variable` lies in `range` just after the operation at `location`; or, without a
   location, as `function` is entered. */
struct range_fact {
    function_id function;
    location_id location;
    variable_id variable;
    struct range range;
};

/* A new array of struct range_fact. It is empty when the work does not suffice. `entries` is an
   array of function_id, and no run starts anywhere else. */
GArray *walk_module(const struct cells *cells, const GArray *entries, uint64_t work);

#endif
