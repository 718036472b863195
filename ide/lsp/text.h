/* One file's bytes, as the compiler reads them, and the editor's positions in them. The compiler
   counts bytes from 1; the editor counts UTF-16 code units from 0. */
#ifndef VOUCH_LSP_TEXT_H
#define VOUCH_LSP_TEXT_H

#include <jansson.h>

#include "witness/outline/outline.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct text {
    char *uri;
    struct source *source; /* without a byte order mark */
    struct outline *outline;
    bool is_latin1;       /* every byte is a character */
    bool editor_has_mark; /* the byte order mark is a character of the editor's first line */
    const char *newline;  /* the editor's */
};

/* `name` is the file as the compiler names it. */
struct text *text_new(const char *name, const char *uri, GBytes *bytes);
void text_free(struct text *text);

/* A column past the line's end stands for that end. */
json_t *text_position(const struct text *text, uint32_t line, uint32_t byte_column);
json_t *text_line_end(const struct text *text, uint32_t line);
json_t *text_tokens_range(const struct text *text, uint32_t first, uint32_t last);

/* The expression whose operator is at the place, or the ACSL clause that starts there. NULL when
   the place is not in this text. */
json_t *text_range_of_place(const struct text *text, const struct place *place);

/* A TextEdit that puts the lines above `line`, indented like it. */
json_t *text_edit_above(const struct text *text, uint32_t line, const char *lines);

/* A TextEdit that puts the bytes at that offset, with the editor's line endings. */
json_t *text_insertion(const struct text *text, size_t offset, const char *bytes);

/* A TextEdit that makes this text the other, or NULL when they have the same lines. */
json_t *text_edit_towards(const struct text *text, GBytes *other);

#endif
