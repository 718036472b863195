/* Runs blocks symbolically one after another, and turns a model of the result into a scenario. */
#ifndef VOUCH_ENGINE_UNROLL_H
#define VOUCH_ENGINE_UNROLL_H

#include "analysis/engine/task.h"

/* The executions of blocks so far, in an order that every run among them keeps. */
struct unrolling;

struct unrolling *unrolling_new(struct terms *terms, const struct blocks *blocks);
void unrolling_free(struct unrolling *unrolling);

/* Starts one more execution of a block, with fresh inputs. It happens when `reached` holds.
   `values` are those of the variables live at its node, in order; NULL leaves them as they are. */
void unrolling_enter(struct unrolling *unrolling, uint32_t block, term_id reached,
                     const term_id *values);

/* One of that block's terms, as it is in the latest execution. */
term_id unrolling_instantiate(struct unrolling *unrolling, term_id term);

/* The values that the latest execution gives the variables at one of its exits: a new array. */
term_id *unrolling_exit_values(struct unrolling *unrolling, const struct block_exit *exit);

/* Whether some execution takes a liberty: see struct transition. */
term_id unrolling_liberty(const struct unrolling *unrolling);

/* The inputs of the run that the solver's model describes, which begins with the first block. */
struct scenario *unrolling_scenario(struct unrolling *unrolling, struct solver *solver,
                                    function_id harness);

#endif
