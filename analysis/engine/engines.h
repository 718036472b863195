/* The engines that the portfolio can run. */
#ifndef VOUCH_ENGINE_ENGINES_H
#define VOUCH_ENGINE_ENGINES_H

#include "analysis/engine/task.h"

extern const struct engine testing_engine;  /* concrete runs on boundary and random inputs */
extern const struct engine explorer_engine; /* symbolic execution, with lists and trees folded */
extern const struct engine interval_engine; /* intervals with congruences */
extern const struct engine interval_fact_engine; /* the same, as facts for the pool */
extern const struct engine lpi_engine;           /* local policy iteration */
extern const struct engine bmc_engine;           /* bounded model checking */
extern const struct engine induction_engine;     /* k-induction */
extern const struct engine predicate_engine;     /* predicate abstraction */
extern const struct engine guess_engine;         /* invariants guessed from sampled states */
extern const struct engine array_engine;         /* invariants over ranges of arrays */

#endif
