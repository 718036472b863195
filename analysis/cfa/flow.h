/* Facts about the shape of one function's CFA. */
#ifndef VOUCH_CFA_FLOW_H
#define VOUCH_CFA_FLOW_H

#include "analysis/cfa/unit.h"

G_BEGIN_DECLS

/* The locations that the function's entry reaches, in reverse postorder: a new array of
   location_id. An edge to a location no later in this order closes a cycle. */
GArray *flow_locations(const struct unit *unit, function_id function);

/* Whether the next decision from there on is the test of a `case`. */
bool flow_leads_to_case(const struct unit *unit, location_id location);

G_END_DECLS

#endif
