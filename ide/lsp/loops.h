/* Invariants of the loops for which a run has left none, as its proofs needed no engine. They are
   the bounds that the verification conditions take as given. */
#ifndef VOUCH_LSP_LOOPS_H
#define VOUCH_LSP_LOOPS_H

#include <jansson.h>

#include "analysis/prepare/program.h"

struct wanted_loop {
    const char *function;
    uint32_t line; /* as the compiler counts */
};

/* A program_question about a struct wanted_loop. Gives an array of ACSL predicates. */
json_t *infer_loop_bounds(const struct program *program, const void *wanted);

#endif
