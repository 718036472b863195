/* What the JSON files that users keep have in common. */
#ifndef VOUCH_RESULTS_STORED_H
#define VOUCH_RESULTS_STORED_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_BEGIN_DECLS

#define STORED_ERROR g_quark_from_static_string("vouch-stored")

/* The file's object, if its members "format" and "version" are these. Otherwise NULL, with a
   message that does not name the file. */
json_t *stored_read(const char *path, const char *format, int version, GError **error);

/* JSON strings are Unicode, but paths and source text are bytes: other text becomes
   {"base64": ...}. Reading gives NULL for a value of neither form; the caller frees the text. */
json_t *stored_from_text(const char *text);
char *stored_text(const json_t *json);
/* The same for arrays of strings. Reading appends to `texts`. */
json_t *stored_from_texts(const GPtrArray *texts);
bool stored_texts(const json_t *json, GPtrArray *texts);

/* A string for people, in which bytes that are not UTF-8 are replaced. NULL gives NULL. */
json_t *readable_json(const char *text);

G_END_DECLS

#endif
