/* Moves global variables into static objects, so that pointers can reach them. */
#ifndef VOUCH_PREPARE_MOVES_H
#define VOUCH_PREPARE_MOVES_H

#include "analysis/prepare/emit.h"

/* A static object with the global's name, linkage and initial value. */
object_id add_object_for(struct unit *unit, struct variable variable);

/* Turns the uses of variables into loads and stores. `addresses` has a pointer constant, or none,
   for each of the first `count` variables. */
void move_into_memory(const struct emitter *base, const variable_id *addresses, variable_id count);

#endif
