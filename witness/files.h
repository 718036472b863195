/* The names of a source file's witnesses: ring.c has ring.vouch.graphml when it is proved, and
   ring.vouch-N.graphml for its Nth violation. */
#ifndef VOUCH_WITNESS_FILES_H
#define VOUCH_WITNESS_FILES_H

#include <glib.h>

G_BEGIN_DECLS

/* The file's name without its folder and its last extension. The caller frees it. */
char *source_stem(const char *source);

/* `number` is 0 for the correctness witness. The caller frees the path. */
char *witness_path(const char *folder, const char *source, unsigned number, const char *extension);

/* Removes what an earlier run wrote for that source, and nothing else. */
void witness_remove_files(const char *folder, const char *source);

G_END_DECLS

#endif
