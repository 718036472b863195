/* The compilation database of a build: compile_commands.json, as CMake, Meson and Bear write it. */
#ifndef VOUCH_DRIVER_COMPILATIONS_H
#define VOUCH_DRIVER_COMPILATIONS_H

#include <glib.h>

struct compilation {
    char *directory; /* where the compiler ran; relative paths among the flags start there */
    char *file;      /* absolute */
    char *output;    /* the object, absolute; or NULL when the entry does not name it */
    char *compiler;  /* as the build names it, without a launcher such as ccache */
    /* NULL-terminated. What decides the meaning of the source, and nothing that names it, writes a
       file or loads Vouch. */
    char **flags;
};

/* `path` is the database or the folder that holds it. Returns the struct compilation of each C
   file, in order, in an array that owns them; or NULL with a message for the user. */
GPtrArray *compilations_read(const char *path, GError **error);

/* The first compilation of that file, by whatever path it is named; or NULL. */
const struct compilation *compilations_find(const GPtrArray *compilations, const char *file);

/* The one whose path is most like this absolute one: a header, or a file that is new, most likely
   needs the flags of its neighbours. NULL when there are none. */
const struct compilation *compilations_closest(const GPtrArray *compilations, const char *path);

/* The nearest database above an absolute path, or in a `build` folder there; or NULL. The caller
   frees it. */
char *compilations_nearest(const char *path);

#endif
