/* Explanations of a program's checks, in the JSON form of docs/explain.md. The verdicts are those
   of the results: a condition never counts as proved against them. */
#ifndef VOUCH_EXPLAIN_EXPLAIN_H
#define VOUCH_EXPLAIN_EXPLAIN_H

#include <jansson.h>

#include "analysis/prepare/program.h"
#include "analysis/results/results.h"

#define EXPLANATION_BUDGET_SPENT "the budget for explanations ran out"

struct inquiry {
    /* Which checks to explain. */
    bool (*is_wanted)(const struct finding *finding, const void *data);
    const void *data;
    uint64_t work, work_per_check;
    bool all_givens, derivation, smt;
    bool steps; /* the user picks the rules, on standard input and output */
};

/* An array of checks; each has the index of its finding as "finding". The program must have been
   prepared as for the results, but with the option `keeps_outline`. */
json_t *explain_checks(const struct program *program, const struct results *results,
                       const struct inquiry *inquiry);

/* text.c */
void explanation_print(GString *out, const char *file, const json_t *check);
/* The closing line that says how to read all of them. */
void explanation_print_key(GString *out, const json_t *checks);
void explanation_print_scripts(GString *out, const char *file, const json_t *check);
/* The short form: a few notes, each on a line; or NULL. The caller frees them. */
char *explanation_notes(const json_t *check);

#endif
