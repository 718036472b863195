/* Turns a unit into a program, by the steps of analysis/prepare, contracts and modules in order. */
#ifndef VOUCH_PIPELINE_PREPARE_H
#define VOUCH_PIPELINE_PREPARE_H

#include "analysis/prepare/program.h"

/* Takes over `unit`. `library` is the unit of library models for its target, or NULL. Fails, with a
   message for the user, when the options name an entry point that the unit does not define. */
struct program *prepare(struct unit *unit, const struct unit *library,
                        const struct options *options, GError **error);

#endif
