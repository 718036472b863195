/* What a harness cannot do from outside is done in a preprocessed copy of the program: giving
   uninitialised variables their values, noticing a label or an error function that has a body, and
   exporting a static entry function. */
#ifndef VOUCH_REPLAY_PATCH_H
#define VOUCH_REPLAY_PATCH_H

#include "witness/replay/plan.h"

bool patch_is_needed(const struct plan *plan);

/* Every line keeps its number. The caller frees the text. */
char *patch_program(const struct plan *plan, const char *preprocessed);

#endif
