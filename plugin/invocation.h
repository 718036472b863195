/* How the running compiler was invoked, and how to invoke it again as the shadow. */
#ifndef VOUCH_PLUGIN_INVOCATION_H
#define VOUCH_PLUGIN_INVOCATION_H

#include <glib.h>

struct invocation {
    GPtrArray *command; /* of strings: the compiler and what decides the program that it sees */
    const char *input;  /* the source file, as given */
    const char *output; /* what -o names, or NULL */
    bool preprocesses_only;
};

/* Also hides the plugin's options from the compiler's records of its command line, which would
   otherwise make the object differ from one compiled without the plugin. */
invocation invocation_take(const char *plugin_name, const char *plugin_path);

/* The file that the user named, which under -save-temps is not the compiler's input. It is known
   only once that input is open. */
const char *invocation_source(const invocation &compile);

/* Whether the compile's output is kept. It is known only once the options are processed. */
bool invocation_has_output();

#endif
