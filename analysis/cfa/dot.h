/* A unit's CFAs as a Graphviz drawing. */
#ifndef VOUCH_CFA_DOT_H
#define VOUCH_CFA_DOT_H

#include "analysis/cfa/unit.h"

G_BEGIN_DECLS

/* One cluster for each function with a body. A node is a location, and an edge is a straight run of
   operations, with temporaries folded into expressions. The result is UTF-8; the caller frees it.
 */
char *unit_to_dot(const struct unit *unit);

G_END_DECLS

#endif
