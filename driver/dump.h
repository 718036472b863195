/* The option dump-cfa. */
#ifndef VOUCH_DRIVER_DUMP_H
#define VOUCH_DRIVER_DUMP_H

#include "driver/job.h"

/* Prints the job's control-flow automata on standard output. */
bool dump_automata(const struct job *job, GError **error);

#endif
