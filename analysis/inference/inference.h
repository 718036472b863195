/* The first look at a program: each function once, callees first, without a solver. It proves most
   checks that are easy, and gives many of the rest a condition in ACSL. docs/inference.md has the
   method. */
#ifndef VOUCH_INFERENCE_INFERENCE_H
#define VOUCH_INFERENCE_INFERENCE_H

#include "analysis/prepare/program.h"
#include "analysis/results/results.h"

enum outcome {
    OUTCOME_UNSEEN, /* it is of a kind, or in a function, that inference does not handle */
    OUTCOME_UNDECIDED,
    OUTCOME_CONDITIONAL,
    OUTCOME_PROVED,
};

/* What an open check rests on. The later it is, the less a solver can do for it. */
enum footing {
    FOOTING_OWN,         /* the file's own values, and scalar arguments */
    FOOTING_OUTSIDE,     /* a caller's memory, or a function without a body */
    FOOTING_VALID_MEMORY /* that memory from outside is valid */
};

struct inferred {
    enum outcome outcome;
    check_id given; /* a check that the proof leans on, or none */
    enum footing footing;
    GArray *clauses; /* of struct inferred_clause, for OUTCOME_CONDITIONAL */
};

struct inferences {
    struct inferred *checks; /* by check */
    uint32_t count;
    GArray *clauses; /* of struct inferred_clause: every function's, merged, by function */
    uint64_t work;
};

struct inferences inferences_find(const struct program *program, const gint *stop);
void inferences_clear(struct inferences *inferences);

#endif
