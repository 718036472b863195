/* Finds out, while a run goes on, whether the order of an expression's operands matters. */
#ifndef VOUCH_INTERPRETER_ORDER_H
#define VOUCH_INTERPRETER_ORDER_H

#include "analysis/interpreter/machine.h"

struct order_watch *order_watch_new(void);
void order_watch_free(struct order_watch *watch);

/* Runs an OP_HAVOC that marks operands. True when the expression is known to be unordered. */
bool order_pass_mark(struct interpreter *machine, const struct operation *mark);

/* To be called before each operation while `is_watching` is set. It may end the run. */
void order_watch_step(struct interpreter *machine, const struct operation *operation);

/* Notes the expressions under way as unordered, and ends the run with `must_restart` set. */
void order_give_up(struct interpreter *machine);
void order_stop_watching(struct interpreter *machine);

#endif
