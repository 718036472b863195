/* Guesses the inputs of runs that look for failures.

   The first attempts give every input the same simple value. Later ones give each location a style
   for the length of the run, so that a filter in a loop is passed every time or a loop on an input
   runs long. Every other attempt instead varies an earlier run that reached new code. */
#ifndef VOUCH_INTERPRETER_GUESS_H
#define VOUCH_INTERPRETER_GUESS_H

#include "analysis/interpreter/interpreter.h"

struct guesser *guess_new(const struct unit *unit);
void guess_free(struct guesser *guesser);

/* Starts a run. The caller adds each guessed value to `record` before asking for the next. */
void guess_begin(struct guesser *guesser, const struct scenario *record, uint64_t attempt);
wide_bits guess_value(struct guesser *guesser, location_id location, const struct type *type);
/* An uninitialised byte. */
uint8_t guess_byte(struct guesser *guesser, uint64_t offset);
/* Keeps the run that just ended as one worth varying. */
void guess_remember(struct guesser *guesser);

#endif
