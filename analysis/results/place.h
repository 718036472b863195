#ifndef VOUCH_RESULTS_PLACE_H
#define VOUCH_RESULTS_PLACE_H

#include "analysis/cfa/unit.h"
#include "analysis/results/results.h"

/* It owns its file's name. */
static inline struct place place_of(const struct unit *unit, struct position position)
{
    return (struct place){g_strdup(unit_string(unit, position.file)), position.line,
                          position.column};
}

#endif
