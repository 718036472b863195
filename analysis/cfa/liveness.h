/* Which local variables of one function may still be read before they are written again.

   Operands and arguments are reads, except the arguments of OP_LOOP. Global variables and constants
   are never listed. Each variable is traced back from its reads through basic blocks, so the cost
   follows the length of the live ranges rather than variables times locations. */
#ifndef VOUCH_CFA_LIVENESS_H
#define VOUCH_CFA_LIVENESS_H

#include "analysis/cfa/unit.h"

G_BEGIN_DECLS

/* Describes the function as it was when this was made. */
struct liveness;

struct liveness *liveness_new(const struct unit *unit, function_id function);
void liveness_free(struct liveness *liveness);

/* Whether `variable` is live just before the operation at `location` runs. Nothing is live at a
   location that the function's entry does not reach. */
bool liveness_is_live(const struct liveness *liveness, location_id location, variable_id variable);

/* The variables live just before `location`, in ascending order: a new array of variable_id. */
GArray *liveness_list(const struct liveness *liveness, location_id location);

G_END_DECLS

#endif
