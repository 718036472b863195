/* What a debugger knows about a run's call stack beyond what the machine keeps: how deep it is in
   the user's code, and which local variables have yet to be given a value. */
#ifndef VOUCH_DAP_STACK_H
#define VOUCH_DAP_STACK_H

#include "analysis/interpreter/machine.h"

struct stack;

struct stack *stack_new(struct interpreter *machine);
void stack_free(struct stack *stack);

/* To be called when the machine has moved by other means. Every variable then counts as written. */
void stack_rebuild(struct stack *stack);

/* Runs one operation. */
void stack_step(struct stack *stack);

/* How many of the frames are of the user's functions. */
uint32_t stack_level(const struct stack *stack);
bool stack_is_in_users_code(const struct stack *stack);

/* These take the index of one of the machine's frames, and a named variable of its function. */
bool stack_is_unwritten(const struct stack *stack, uint32_t frame, variable_id variable);
struct value stack_value(const struct stack *stack, uint32_t frame, variable_id variable);

#endif
