/* Runs operations on symbolic states. */
#ifndef VOUCH_EXPLORER_EXECUTE_H
#define VOUCH_EXPLORER_EXECUTE_H

#include "analysis/explorer/search.h"

/* The state at the start of the task's harness. */
struct state *execute_start(struct search *search);

/* Runs the operation at the state's location. */
void execute_step(struct search *search, struct state *state);

#endif
