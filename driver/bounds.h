/* Invariants of the loops for which a run has left none, as its proofs needed no engine. They are
   the bounds that the verification conditions take as given. */
#ifndef VOUCH_DRIVER_BOUNDS_H
#define VOUCH_DRIVER_BOUNDS_H

#include <jansson.h>

#include "analysis/prepare/program.h"

/* For the function's loops up to that line: an object that has, by line, an array of ACSL
   predicates. The program is one from outlined_program. */
json_t *loop_bounds(const struct program *program, const char *function, uint32_t last_line,
                    uint64_t work);

#endif
