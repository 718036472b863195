/* Invariants that nobody wrote: guessed or taken from an engine, and kept only if inductive. */
#ifndef VOUCH_SEQUENT_INFER_H
#define VOUCH_SEQUENT_INFER_H

#include "analysis/sequent/paths.h"

/* Fills visit->inferred, once, with simple bounds on what the loop changes and with the conjuncts
   of `hints`, an array of C expressions that may be NULL. Whether it found any. */
bool loop_infer(const struct execution *execution, struct loop_visit *visit,
                const GPtrArray *hints);

/* An ACSL term as a formula, if it could stand in the function's `requires`, or with a visit in
   that loop's invariant; else NULL. It sees no macros and no names of types. */
const struct formula *clause_parse(const struct execution *execution,
                                   const struct loop_visit *visit, const char *text);
/* Likewise clauses of the function's contract, as a contract of their own; or NULL. They may follow
   a `logic` definition, which later clauses then see. */
struct contract *contract_parse(const struct execution *execution, const char *text);

#endif
