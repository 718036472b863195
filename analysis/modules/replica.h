/* A copy of a program to which harnesses can be added without any other analysis seeing them. Its
   checks, locations and variables keep their numbers. */
#ifndef VOUCH_MODULES_REPLICA_H
#define VOUCH_MODULES_REPLICA_H

#include "analysis/interpreter/interpreter.h"

/* In the copy, outside code never calls back: it changes only what it can name or is given.
   Nothing leaks, since a harness drops what calls return. Free it with program_free. */
struct program *replica_new(const struct program *program);
/* Call it once the harnesses are added. */
void replica_complete(struct program *replica);

struct interpreter *replica_interpreter(const struct program *replica, const gint *stop);

#endif
