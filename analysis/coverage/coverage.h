/* How much of what a function does its written specification says, after Steinhöfel, "Assessing the
   Coverage of Formal Specifications". docs/coverage.md describes the measure and its JSON. */
#ifndef VOUCH_COVERAGE_COVERAGE_H
#define VOUCH_COVERAGE_COVERAGE_H

#include <jansson.h>

#include "analysis/prepare/program.h"
#include "analysis/results/results.h"

struct coverage_request {
    const char *function; /* or NULL for all that the main file defines */
    bool only_contracts;
    bool gives_advice;  /* look for clauses that cover, and for a mutant */
    const char *source; /* the main file's text, for mutants; or NULL */
    uint64_t work, work_per_function;
    const gint *stop; /* as in struct budget */
};

/* coverage.c. The program needs `contracts`, and its specification is changed. */
json_t *coverage_measure(const struct program *program, const struct coverage_request *request);

/* score.c */
/* Whether a clause was not proved, so that it is worth asking whether the code breaks it. */
bool coverage_has_doubts(const json_t *coverage);
/* Sets every strength. `results` may be NULL; a clause that they show violated gives its function
   none. */
void coverage_score(json_t *coverage, const struct results *results);
/* -1 where there is none. It takes the whole, or one function. */
int coverage_strength(const json_t *measured);

/* text.c */
void coverage_print(GString *out, const char *file, const json_t *coverage);
void coverage_print_comparison(GString *out, const json_t *first, const json_t *second);

#endif
