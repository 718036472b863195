/* Outside code can call a program's exported functions only if it knows their names, and the C
   library does not. */
#ifndef VOUCH_LINKING_SEAL_H
#define VOUCH_LINKING_SEAL_H

#include "analysis/cfa/unit.h"

/* If the joined unit has `main` and needs nothing but the C library, of which it replaces no part,
   its other functions stop being exported. */
void seal_program(struct unit *unit);

#endif
