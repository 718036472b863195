/* A model's transitions, composed across nodes that have only one way in. A test on a temporary
   then speaks of what the temporary was computed from, and fewer nodes need a state. */
#ifndef VOUCH_DOMAIN_PATHS_H
#define VOUCH_DOMAIN_PATHS_H

#include "analysis/model/model.h"

/* Of struct transition, without events. Cut points, and both ends of a skipped call, are never
   inside a path. The result borrows from the model. */
GArray *paths_build(const struct model *model);

#endif
