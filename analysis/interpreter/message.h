/* Puts values and failures into the user's words. Every result is a new string. */
#ifndef VOUCH_INTERPRETER_MESSAGE_H
#define VOUCH_INTERPRETER_MESSAGE_H

#include "analysis/interpreter/machine.h"

/* A number as a reader expects it. */
char *message_number(const struct type *type, wide_bits bits);
/* A C constant expression with exactly that value. */
char *message_constant(const struct type *type, wide_bits bits);
char *message_type(const struct unit *unit, const struct type *type);
/* Such as "'buffer'" or "the block allocated at line 4". */
char *message_instance(const struct interpreter *machine, const struct instance *instance);

/* What went wrong in the run that has just failed. */
char *message_failure(const struct interpreter *machine);
/* The instance that this failure is about, or none. */
instance_id message_concerned(const struct interpreter *machine);

#endif
