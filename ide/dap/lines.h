/* Where in a program a debugger stops: at the operations with which the lines of the user's code
   begin. */
#ifndef VOUCH_DAP_LINES_H
#define VOUCH_DAP_LINES_H

#include "analysis/cfa/unit.h"

static inline bool function_is_users(const struct unit *unit, function_id function)
{
    return !(unit_function(unit, function)->flags & FUNCTION_SYNTHETIC);
}

/* Whether it is a place in a source file, rather than in a witness or nowhere. */
bool position_is_in_source(const struct unit *unit, struct position position);

/* The operation's position; for a return that is not written out, the function's closing brace. */
struct position lines_position(const struct unit *unit, function_id function, location_id location);

/* One bool for each location. The caller frees them. */
bool *lines_find_starts(const struct unit *unit);

#endif
