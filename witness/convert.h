/* Between a witness's two forms: the automaton, and the waypoints or invariants at locations. */
#ifndef VOUCH_WITNESS_CONVERT_H
#define VOUCH_WITNESS_CONVERT_H

#include "witness/outline/outline.h"
#include "witness/witness.h"

/* Adds a node for the invariant, between edges from and to node 0. False when GraphML cannot name
   its place: a contract, a do loop, or a statement that several operations lead to. */
bool automaton_add_invariant(struct witness *witness, const struct outline *outline,
                             const struct witness_invariant *invariant);

/* Adds the automaton's invariants that stand at a loop or before a statement to
   witness->invariants. Those of one place are joined by ||, since each may hold on some paths only.
 */
void invariants_from_automaton(struct witness *witness, const struct outline *outline);

/* Makes a chain of the values that the waypoints state, which is all that a replay can use. */
void automaton_from_waypoints(struct witness *witness, const struct source *source);

#endif
