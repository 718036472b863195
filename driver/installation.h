/* The files that lie beside the command, and the compiler that it runs. */
#ifndef VOUCH_DRIVER_INSTALLATION_H
#define VOUCH_DRIVER_INSTALLATION_H

#include "analysis/cfa/unit.h"
#include "analysis/options/options.h"

/* The caller frees the path. Without a name, it is the folder's. */
char *installed_path(const char *name);

/* The library models for that unit's target. */
struct unit *installed_library(const struct unit *unit, GError **error);
GBytes *installed_library_bytes(const struct unit *unit, GError **error);
/* Takes over the models that came with a request: the worker's own may be for another target. */
void installation_replace_library(GBytes *library);

/* The compiler ($VOUCH_CC, or the one that Vouch was built for), the flags that select the options'
 * data model, and those of the user's flags that decide the program. */
GStrvBuilder *compiler_command(const struct options *options, char **flags);

/* Adds a file that is to be read as C, whatever its name. */
void compiler_add_source(GStrvBuilder *command, const char *path);

/* The command for a job on that file. */
char **compiler_command_for(const struct options *options, char **flags, const char *path);

#endif
