/* The files that Vouch leaves beside a build: witnesses, records and cache entries. The build can
   do without them, so writing one must never harm it. */
#ifndef VOUCH_SYSTEM_SIDE_FILE_H
#define VOUCH_SYSTEM_SIDE_FILE_H

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

/* Replaces any file of that name. The new one appears whole or not at all, and a kill leaves no
   temporary file. It is refused if it would take the disk's last 16 MiB, or the last quarter of a
   smaller disk, which the assembler and the linker are about to need. */
bool side_file_write(const char *path, const char *contents, size_t size, GError **error);

G_END_DECLS

#endif
