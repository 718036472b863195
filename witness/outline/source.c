#include "witness/outline/source.h"

#include <string.h>

/* Reads `#line 12 "file"` or `# 12 "file"` into the place of the following line. */
static bool read_marker(struct source *source, const char *text, struct place *following)
{
    const char *blanks = " \t";
    text += strspn(text, blanks);
    if (*text++ != '#')
        return false;
    text += strspn(text, blanks);
    if (g_str_has_prefix(text, "line"))
        text += strlen("line");
    text += strspn(text, blanks);
    if (!g_ascii_isdigit(*text))
        return false;
    following->line = (uint32_t)g_ascii_strtoull(text, NULL, 10);
    const char *opening = strchr(text, '"');
    const char *closing = strrchr(text, '"');
    if (opening != closing) {
        g_autofree char *quoted = g_strndup(opening + 1, (size_t)(closing - opening - 1));
        g_autofree char *file = g_strcompress(quoted);
        following->file = g_string_chunk_insert_const(source->strings, file);
    }
    return true;
}

static void add_line(struct source *source, const char *text, size_t length, struct place *next)
{
    struct source_line line = {g_string_chunk_insert_len(source->strings, text, (gssize)length),
                               *next};
    next->line++;
    if (read_marker(source, line.text, next)) {
        source->is_renumbered = true;
        line.place.line = 0;
    }
    g_array_append_val(source->lines, line);
}

struct source *source_new(const char *path, GBytes *bytes)
{
    struct source *source = g_new(struct source, 1);
    *source = (struct source){.path = g_strdup(path),
                              .bytes = g_bytes_ref(bytes),
                              .lines = g_array_new(FALSE, FALSE, sizeof(struct source_line)),
                              .strings = g_string_chunk_new(1 << 16)};
    struct place next = {source->path, 1, 0};
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        while (end < size && text[end] != '\n' && text[end] != '\r')
            end++;
        add_line(source, text + start, end - start, &next);
        end += end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
    }
    return source;
}

struct source *source_read(const char *path, GError **error)
{
    char *text = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, length);
    return source_new(path, bytes);
}

void source_free(struct source *source)
{
    if (!source)
        return;
    g_free(source->path);
    g_bytes_unref(source->bytes);
    g_array_unref(source->lines);
    g_string_chunk_free(source->strings);
    g_free(source);
}

struct source_line source_line(const struct source *source, uint32_t physical_line)
{
    if (physical_line == 0 || physical_line > source->lines->len)
        return (struct source_line){.text = ""};
    return g_array_index(source->lines, struct source_line, physical_line - 1);
}

static bool stands_at(const struct source *source, uint32_t line, const struct place *place)
{
    struct place own = source_line(source, line).place;
    return own.line && own.line == place->line && g_strcmp0(own.file, place->file) == 0;
}

/* 0 when there is none, or more than one. */
static uint32_t only_line(const struct source *source, const struct place *place, const char *hint)
{
    uint32_t found = 0;
    for (uint32_t line = 1; line <= source->lines->len; line++) {
        const char *text = source_line(source, line).text;
        if (!stands_at(source, line, place) || !*text || !strstr(text, hint))
            continue;
        if (found)
            return 0;
        found = line;
    }
    return found;
}

uint32_t source_physical_line(const struct source *source, const struct place *place,
                              const char *hint)
{
    if (!source->is_renumbered)
        return stands_at(source, place->line, place) ? place->line : 0;
    return only_line(source, place, "") ?: only_line(source, place, hint ?: "");
}

bool source_names_agree(const char *left, const char *right)
{
    g_autofree char *left_name = g_path_get_basename(left);
    g_autofree char *right_name = g_path_get_basename(right);
    return g_str_equal(left_name, right_name);
}
