/* Where a run's arbitrary values come from: a scenario, or guesses that are written down. */
#ifndef VOUCH_INTERPRETER_CHOICES_H
#define VOUCH_INTERPRETER_CHOICES_H

#include "analysis/interpreter/machine.h"

struct choices *choices_new(const struct unit *unit);
void choices_free(struct choices *choices);

/* The next run follows the scenario, which must outlive it. */
void choices_follow(struct interpreter *machine, const struct scenario *scenario);
/* The next run asks the guesser, and adds its answers to `record`. */
void choices_guess(struct interpreter *machine, struct scenario *record);

/* The next value for the operation at the run's location. */
struct value choices_take(struct interpreter *machine, const struct type *type);

/* Whether a given scenario sets the bit at the run's location. It is never guessed. */
bool choices_insist(struct interpreter *machine);

#endif
