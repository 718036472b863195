#include "analysis/triage/listing.h"

#include <stdbool.h>
#include <string.h>

#include "analysis/system/paths.h"

struct listings {
    char *folder;
    GHashTable *by_path;
};

struct scanner {
    enum {
        IN_CODE,
        IN_QUOTES,
        IN_LINE_COMMENT,
        IN_BLOCK_COMMENT
    } state;
    char quote;
    GString *code, *comment;
};

/* Each of these three returns how many bytes it took. */
static size_t scan_code(struct scanner *scanner, const char *text)
{
    if (text[0] == '/' && (text[1] == '/' || text[1] == '*')) {
        scanner->state = text[1] == '/' ? IN_LINE_COMMENT : IN_BLOCK_COMMENT;
        g_string_append_c(scanner->comment, ' ');
        return 2;
    }
    if (*text == '"' || *text == '\'') {
        scanner->state = IN_QUOTES;
        scanner->quote = *text;
    }
    if (!g_ascii_isspace(*text))
        g_string_append_c(scanner->code, *text);
    return 1;
}

static size_t scan_quotes(struct scanner *scanner, const char *text)
{
    size_t length = text[0] == '\\' && text[1] ? 2 : 1;
    if (*text == scanner->quote)
        scanner->state = IN_CODE;
    g_string_append_len(scanner->code, text, (gssize)length);
    return length;
}

static size_t scan_comment(struct scanner *scanner, const char *text)
{
    if (scanner->state == IN_BLOCK_COMMENT && text[0] == '*' && text[1] == '/') {
        scanner->state = IN_CODE;
        return 2;
    }
    g_string_append_c(scanner->comment, *text);
    return 1;
}

static void add_line(struct listing *listing, struct scanner *scanner, const char *text)
{
    g_string_truncate(scanner->code, 0);
    g_string_truncate(scanner->comment, 0);
    for (const char *cursor = text; *cursor;) {
        if (scanner->state == IN_CODE)
            cursor += scan_code(scanner, cursor);
        else if (scanner->state == IN_QUOTES)
            cursor += scan_quotes(scanner, cursor);
        else
            cursor += scan_comment(scanner, cursor);
    }
    if (scanner->state != IN_BLOCK_COMMENT && !g_str_has_suffix(text, "\\"))
        scanner->state = IN_CODE;
    struct listed_line line = {text, g_string_chunk_insert(listing->strings, scanner->code->str),
                               g_string_chunk_insert(listing->strings, scanner->comment->str)};
    g_array_append_val(listing->lines, line);
}

static struct listing *listing_new(const char *text, size_t size)
{
    static const char mark[] = "\xEF\xBB\xBF";
    struct listing *listing = g_new(struct listing, 1);
    listing->lines = g_array_new(FALSE, FALSE, sizeof(struct listed_line));
    listing->strings = g_string_chunk_new(1 << 16);
    g_autoptr(GString) code = g_string_new(NULL);
    g_autoptr(GString) comment = g_string_new(NULL);
    struct scanner scanner = {.code = code, .comment = comment};
    size_t first = size >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    for (size_t start = first, end = first; start < size; start = ++end) {
        while (end < size && text[end] != '\n' && text[end] != '\r')
            end++;
        add_line(listing, &scanner,
                 g_string_chunk_insert_len(listing->strings, text + start, (gssize)(end - start)));
        end += end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
    }
    return listing;
}

static void listing_free(void *element)
{
    struct listing *listing = element;
    g_array_unref(listing->lines);
    g_string_chunk_free(listing->strings);
    g_free(listing);
}

struct listed_line listing_line(const struct listing *listing, uint32_t line)
{
    if (line == 0 || line > listing->lines->len)
        return (struct listed_line){"", "", ""};
    return g_array_index(listing->lines, struct listed_line, line - 1);
}

struct listings *listings_new(const char *folder)
{
    struct listings *listings = g_new(struct listings, 1);
    listings->folder = g_canonicalize_filename(folder ?: ".", NULL);
    listings->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, listing_free);
    return listings;
}

void listings_free(struct listings *listings)
{
    g_free(listings->folder);
    g_hash_table_unref(listings->by_path);
    g_free(listings);
}

char *listings_path(const struct listings *listings, const char *file)
{
    return path_resolve(file ?: "", listings->folder);
}

void listings_put(struct listings *listings, const char *file, const char *text, size_t size)
{
    g_hash_table_insert(listings->by_path, listings_path(listings, file), listing_new(text, size));
}

const struct listing *listings_get(struct listings *listings, const char *file)
{
    g_autofree char *path = listings_path(listings, file);
    if (!g_hash_table_contains(listings->by_path, path)) {
        g_autofree char *text = NULL;
        gsize size = 0;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_file_get_contents(path, &text, &size, NULL);
        listings_put(listings, file, text ?: "", size);
    }
    return g_hash_table_lookup(listings->by_path, path);
}
