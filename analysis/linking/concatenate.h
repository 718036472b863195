/* The first step of joining units: their tables, one after another, with nothing shared yet. */
#ifndef VOUCH_LINKING_CONCATENATE_H
#define VOUCH_LINKING_CONCATENATE_H

#include "analysis/cfa/unit.h"

/* Appends every record of `source`, in order, but not its header. */
void unit_concatenate(struct unit *target, const struct unit *source);

#endif
