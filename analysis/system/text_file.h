/* Files that people write or keep by hand. The messages do not name the file. */
#ifndef VOUCH_SYSTEM_TEXT_FILE_H
#define VOUCH_SYSTEM_TEXT_FILE_H

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

/* Whether it is a regular file of at most that size. It is not opened. */
bool file_is_within(const char *path, unsigned mebibytes, GError **error);

/* The text of such a file, without a byte order mark. The caller frees it. */
char *text_file_read(const char *path, unsigned mebibytes, GError **error);

G_END_DECLS

#endif
