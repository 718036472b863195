/* Tells what a run takes from its caller: as events for the reader, and as inputs from which a
   replay can build that caller. docs/formats.md lists those. */
#ifndef VOUCH_INTERPRETER_TESTIMONY_H
#define VOUCH_INTERPRETER_TESTIMONY_H

#include "analysis/interpreter/machine.h"

/* For one run of the machine, which has a caller. */
struct testimony *testimony_new(const struct interpreter *machine);
/* Frees it, after appending to `inputs` what a replay needs. */
void testimony_finish(struct testimony *testimony, function_id entry, GArray *inputs);

/* That function is about to be called, before the entry point. */
void testimony_hear_earlier_call(struct testimony *testimony, function_id function);
/* Hears the choice at the run's location, made on that line of the user's code. True when it was
   the result of a call through one of the caller's function pointers. */
bool testimony_hear_choice(struct testimony *testimony, wide_bits bits, uint32_t line);
/* Before a step of the user's code: new words for a value that it is the first to read, or NULL. */
char *testimony_hear_step(struct testimony *testimony);

#endif
