/* What a set of functions does to the unit's state, whatever the order of their operations. */
#ifndef VOUCH_PREPARE_EFFECTS_H
#define VOUCH_PREPARE_EFFECTS_H

#include "analysis/cfa/unit.h"

enum effect {
    EFFECT_WRITTEN = 1 << 0,
    EFFECT_ESCAPES = 1 << 1, /* the address goes into memory, a global, an integer or outside */
};

struct effects {
    bool *assigned;   /* by variable */
    uint8_t *through; /* by variable: enum effect, on whatever it points to */
    uint8_t *objects; /* by object: enum effect, through its address constants */
    bool writes_memory, frees, calls_outside;
    bool changes_everything; /* by a construct that is not modelled */
};

/* `functions` has one bool for each function, and is closed under calls. */
struct effects effects_of(const struct unit *unit, const bool *functions);
void effects_clear(struct effects *effects);

#endif
