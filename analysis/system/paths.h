/* Paths that compare equal when they name the same file. The caller frees each result. */
#ifndef VOUCH_SYSTEM_PATHS_H
#define VOUCH_SYSTEM_PATHS_H

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

/* Absolute, and without links if the file exists. A relative `path` starts at `folder`, which is
   absolute, or NULL for the current one. */
char *path_resolve(const char *path, const char *folder);

/* These take resolved paths. */
char *path_relative(const char *path, const char *folder);
bool path_is_inside(const char *path, const char *folder);

G_END_DECLS

#endif
