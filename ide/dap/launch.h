/* The arguments of a `launch` request: which failing run is wanted. */
#ifndef VOUCH_DAP_LAUNCH_H
#define VOUCH_DAP_LAUNCH_H

#include <jansson.h>

#include "driver/arguments.h"

#define DAP_ERROR g_quark_from_static_string("vouch-dap")

struct launch {
    char *program;              /* absolute, as are the next two */
    char *witness;              /* or NULL */
    char *file;                 /* in which the violation stands */
    char *caller;               /* what a witness, which is then not set, lists of one; or NULL */
    uint32_t line;              /* of the violation, or 0 for any */
    struct arguments arguments; /* as a command would have them */
    bool stops_on_entry;
};

/* Also changes to the folder in which the compiler is to run. NULL, with a message for the user, if
   anything is wrong. */
struct launch *launch_new(json_t *request, GError **error);
void launch_free(struct launch *launch);

#endif
