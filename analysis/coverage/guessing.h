/* What the guesses at one loop's invariants share. */
#ifndef VOUCH_COVERAGE_GUESSING_H
#define VOUCH_COVERAGE_GUESSING_H

#include "analysis/coverage/advice.h"

struct guesser {
    struct symbolic *symbolic;
    const struct loop_visit *visit;
    const GPtrArray *effects;
    const struct effect *first;
    const struct output *leader; /* a counter that moves by 1 or -1 in every iteration, or NULL */
    GPtrArray *additions;
};

/* Calls `guess` once for each loop in the function's own body. */
void guess_at_loops(const struct study *study, GPtrArray *additions,
                    void (*guess)(struct guesser *guesser));
/* Adds a claim about the head, unless it cannot be written or is known. Gives it, or NULL. */
struct addition *guesser_offer(struct guesser *guesser, form claim);
/* The output's value as the loop is entered. */
form guesser_initial(const struct guesser *guesser, const struct output *output);

#endif
