/* Finds failures in states that a module's own functions produce, by concrete runs of call
   sequences. docs/internals/modules.md gives the rule and the method. */
#ifndef VOUCH_MODULES_SEQUENCES_H
#define VOUCH_MODULES_SEQUENCES_H

#include "analysis/engine/ledger.h"
#include "analysis/modules/habits.h"
#include "analysis/smt/budget.h"

/* Records the violations, whatever the ledger says of their checks so far, and returns their
   number. */
uint32_t find_failing_sequences(const struct program *program, struct habits *habits,
                                struct ledger *ledger, struct budget *budget);

/* Records the violation in which a scenario of that search ends. It comes from another process, and
   so may hold anything. */
void replay_failing_sequence(const struct program *program, struct ledger *ledger,
                             const struct scenario *scenario);

#endif
