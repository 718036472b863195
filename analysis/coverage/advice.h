/* What would close a study's gaps, and evidence that they are real. A clause is proposed as text,
   and it is that text which is read back and checked. */
#ifndef VOUCH_COVERAGE_ADVICE_H
#define VOUCH_COVERAGE_ADVICE_H

#include "analysis/coverage/study.h"

/* advice.c. Gives the facts their clauses or advice. Other studies follow, so it ends this one. */
void advise_and_end(struct study *study);

/* bounds.c and histories.c. Each adds guesses, as struct addition, that no written invariant
 * plainly implies. */
void propose_bounds(const struct study *study, GPtrArray *additions);
void propose_histories(const struct study *study, GPtrArray *additions);

/* summary.c. What holds at that return, as the text of a claim. */
const char *summary_of(const struct effect *effect);

/* postconditions.c */
/* An `ensures` that holds and covers the fact, or NULL. `known` serves the facts of one study. */
struct addition *propose_ensures(const struct program_fact *fact, GHashTable *known);
/* A guess, or NULL. */
struct addition *propose_assigns(const struct study *study);

struct mutant {
    uint32_t line; /* 0 if none was found */
    const char *before, *after, *difference;
};

/* mutation.c. A change of one line that keeps every proof and yet alters what the function does. */
struct mutant find_mutant(const struct study *study, const char *source);

/* difference.c */
/* The function's short runs, exactly. */
const struct execution *short_runs(const struct study *study);
/* Inputs on which the two end differently, as a sentence; or NULL. */
const char *find_difference(const struct study *study, const struct execution *original,
                            const struct execution *changed);

#endif
