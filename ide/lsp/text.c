#include "ide/lsp/text.h"

#include <string.h>

#include "ide/lsp/extent.h"
#include "ide/lsp/protocol.h"
#include "witness/locate.h"

struct text *text_new(const char *name, const char *uri, GBytes *bytes)
{
    size_t size = 0;
    const char *start = g_bytes_get_data(bytes, &size) ?: "";
    size_t mark = strlen(BYTE_ORDER_MARK);
    mark = size >= mark && memcmp(start, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    g_autoptr(GBytes) plain = g_bytes_new_from_bytes(bytes, mark, size - mark);
    struct text *text = g_new(struct text, 1);
    *text = (struct text){.uri = g_strdup(uri),
                          .source = source_new(name, plain),
                          .is_latin1 = !g_utf8_validate_len(start, size, NULL),
                          .newline = "\n"};
    text->outline = outline_new(text->source);
    return text;
}

void text_free(struct text *text)
{
    if (!text)
        return;
    outline_free(text->outline);
    source_free(text->source);
    g_free(text->uri);
    g_free(text);
}

static unsigned utf16_length(const struct text *text, const char *bytes, size_t count)
{
    unsigned units = 0;
    for (size_t index = 0; index < count; index++) {
        guchar byte = (guchar)bytes[index];
        bool continues = (byte & 0xC0) == 0x80;
        bool needs_surrogates = byte >= 0xF0;
        units += text->is_latin1 ? 1 : !continues + needs_surrogates;
    }
    return units;
}

json_t *text_position(const struct text *text, uint32_t line, uint32_t byte_column)
{
    const char *bytes = source_line(text->source, line).text;
    unsigned units = utf16_length(text, bytes, strnlen(bytes, MAX(byte_column, 1) - 1));
    return position_new(MAX(line, 1) - 1, units + (line == 1 && text->editor_has_mark));
}

json_t *text_line_end(const struct text *text, uint32_t line)
{
    return text_position(text, line, G_MAXUINT32);
}

json_t *text_tokens_range(const struct text *text, uint32_t first, uint32_t last)
{
    const struct c_token *start = outline_token(text->outline, first);
    const struct c_token *end = outline_token(text->outline, last);
    return range_new(text_position(text, start->line, start->byte_column),
                     text_position(text, end->line, end->byte_column + end->end - end->offset));
}

/* What is no token lies in a comment or a directive. It ends with its line at the latest. */
static json_t *range_of_clause(const struct text *text, uint32_t line, uint32_t column)
{
    const char *bytes = source_line(text->source, line).text;
    size_t start = strnlen(bytes, MAX(column, 1) - 1);
    start += strspn(bytes + start, " \t");
    g_autofree char *clause = g_strdup(bytes + start);
    g_autoptr(GRegex) regex =
        g_regex_new("^(\\\\(forall|exists|let)[^;]*;|(?!\\*/)[^;])*+;?", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int length = 0;
    if (g_regex_match(regex, clause, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &length);
    return range_new(text_position(text, line, (uint32_t)start + 1),
                     text_position(text, line, (uint32_t)(start + length) + 1));
}

json_t *text_range_of_place(const struct text *text, const struct place *place)
{
    uint32_t line = source_physical_line(text->source, place, NULL);
    if (!line)
        return NULL;
    uint32_t token = token_at_place(text->outline, place, NULL);
    const struct c_token *found = outline_token(text->outline, token);
    if (!token || place->column < found->byte_column ||
        place->column >= found->byte_column + found->end - found->offset)
        return range_of_clause(text, line, place->column);
    struct extent extent = extent_around(text->outline, token);
    return text_tokens_range(text, extent.first, extent.last);
}

static json_t *edit_new(const struct text *text, json_t *range, const char *bytes)
{
    g_autofree char *decoded =
        text->is_latin1 ? g_convert(bytes, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL) : NULL;
    return json_pack("{soso}", "range", range, "newText", json_text(decoded ?: bytes));
}

json_t *text_edit_above(const struct text *text, uint32_t line, const char *lines)
{
    const char *model = source_line(text->source, line).text;
    g_auto(GStrv) parts = g_strsplit(lines, "\n", -1);
    g_autoptr(GString) indented = g_string_new(NULL);
    for (char **part = parts; *part; part++)
        g_string_append_printf(indented, "%.*s%s%s", (int)strspn(model, " \t"), model, *part,
                               text->newline);
    return edit_new(text, range_new(text_position(text, line, 1), text_position(text, line, 1)),
                    indented->str);
}

json_t *text_insertion(const struct text *text, size_t offset, const char *bytes)
{
    const char *old = g_bytes_get_data(text->source->bytes, NULL);
    uint32_t line = 1;
    size_t line_start = 0;
    for (size_t index = 0; index < offset; index++) {
        if (old[index] != '\n' && old[index] != '\r')
            continue;
        line += old[index] == '\r' || !index || old[index - 1] != '\r';
        line_start = index + 1;
    }
    json_t *position = text_position(text, line, (uint32_t)(offset - line_start) + 1);
    g_autoptr(GString) added = g_string_new(bytes);
    g_string_replace(added, "\n", text->newline, 0);
    return edit_new(text, range_new(position, json_deep_copy(position)), added->str);
}

static bool lines_agree(const struct source *left, uint32_t left_line, const struct source *right,
                        uint32_t right_line)
{
    return g_str_equal(source_line(left, left_line).text, source_line(right, right_line).text);
}

json_t *text_edit_towards(const struct text *text, GBytes *other)
{
    const struct source *old = text->source;
    struct source *new = source_new(old->path, other);
    uint32_t first = 1, old_last = old->lines->len, new_last = new->lines->len;
    while (first < MIN(old_last, new_last) && lines_agree(old, first, new, first))
        first++;
    for (; first < MIN(old_last, new_last) && lines_agree(old, old_last, new, new_last); old_last--)
        new_last--;
    bool is_same = old_last == new_last && old_last <= first && lines_agree(old, first, new, first);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (uint32_t line = first; line <= new_last; line++)
        g_string_append_printf(lines, "%s%s", line > first ? text->newline : "",
                               source_line(new, line).text);
    source_free(new);
    if (is_same)
        return NULL;
    return edit_new(text, range_new(text_position(text, first, 1), text_line_end(text, old_last)),
                    lines->str);
}
