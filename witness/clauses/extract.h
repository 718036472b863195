/* Turns a unit's ACSL into a witness's invariants. A contract is split: what it requires holds
   before the function's first statement, and what it ensures before each return. */
#ifndef VOUCH_CLAUSES_EXTRACT_H
#define VOUCH_CLAUSES_EXTRACT_H

#include "analysis/cfa/unit.h"
#include "witness/outline/outline.h"
#include "witness/witness.h"

/* Adds the invariants to the witness, to its automaton if `is_graphml`. Returns a diagnostic for
   each clause that is left out, as an array that owns its strings. */
GPtrArray *extract_invariants(struct witness *witness, const struct unit *unit,
                              const struct outline *outline, bool is_graphml);

#endif
