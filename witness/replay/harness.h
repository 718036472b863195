/* The C file that is linked with a program to replay a witness. It supplies what the program leaves
   undefined, and calls the entry function. */
#ifndef VOUCH_REPLAY_HARNESS_H
#define VOUCH_REPLAY_HARNESS_H

#include "witness/replay/plan.h"

/* The caller frees the text. */
char *harness_text(const struct plan *plan);

/* A scalar type as the harness writes it. */
const char *harness_spelling(const struct type *type);

/* Makes the program call the harness in place of main and of some library functions. */
void harness_add_link_flags(GStrvBuilder *command, const struct plan *plan);

#endif
