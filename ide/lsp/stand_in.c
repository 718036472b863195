#include "ide/lsp/stand_in.h"

#include <string.h>

#include "ide/lsp/text.h"

static char *without_trivia(const char *text)
{
    GString *plain = g_string_new(text);
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        g_string_erase(plain, 0, strlen(BYTE_ORDER_MARK));
    size_t kept = 0;
    for (const char *byte = plain->str; *byte; byte++)
        if (byte[0] != '\r' || byte[1] != '\n')
            plain->str[kept++] = *byte;
    g_string_truncate(plain, kept - (kept && plain->str[kept - 1] == '\n'));
    return g_string_free(plain, FALSE);
}

static bool texts_agree(const char *left, const char *right)
{
    g_autofree char *plain_left = without_trivia(left);
    g_autofree char *plain_right = without_trivia(right);
    return g_str_equal(plain_left, plain_right);
}

GBytes *stand_in_bytes(const struct document *document, bool *is_saved)
{
    const char *edited = json_string_value(document->text);
    size_t length = json_string_length(document->text);
    g_autofree char *stored = NULL;
    size_t stored_length = 0;
    if (g_file_test(document->path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(document->path, &stored, &stored_length, NULL);
    /* An editor reads a file that is not UTF-8 as Latin-1, or replaces what it cannot read. */
    g_autofree char *replaced = stored ? g_utf8_make_valid(stored, -1) : NULL;
    g_autofree char *latin1 = stored && !g_str_equal(stored, replaced)
                                  ? g_convert(edited, -1, "ISO-8859-1", "UTF-8", NULL, NULL, NULL)
                                  : NULL;
    bool has_zeros = strlen(edited) < length || (stored && strlen(stored) < stored_length);
    if (has_zeros)
        *is_saved = stored && length == stored_length && memcmp(stored, edited, length) == 0;
    else
        *is_saved = stored && texts_agree(latin1 ? stored : replaced, latin1 ?: edited);
    if (*is_saved)
        return g_bytes_new(stored, stored_length);
    return latin1 && !has_zeros ? g_bytes_new(latin1, strlen(latin1)) : g_bytes_new(edited, length);
}

/* In one step, since two tasks may write the same file. */
static bool write_file(const char *path, const char *bytes, size_t size, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                    error);
}

/* `-iquote` would also change what other headers include. A header that only includes the real one
   changes nothing, and leaves the real name in the results. */
static bool forward_header(const struct document *document, const char *root, const char *name,
                           GError **error)
{
    g_autofree char *folder = g_path_get_dirname(document->path);
    g_autofree char *real = g_build_filename(folder, name, NULL);
    g_autofree char *mirrored = g_strconcat(root, real, NULL);
    g_autofree char *forwarder = g_canonicalize_filename(mirrored, NULL);
    g_autofree char *copy = g_strconcat(root, document->path, NULL);
    bool is_private = g_str_has_prefix(forwarder, root) && forwarder[strlen(root)] == '/';
    if (g_path_is_absolute(name) || !is_private || g_str_equal(forwarder, copy) ||
        !g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autofree char *line =
        g_strdup_printf(strchr(real, '"') ? "#include <%s>\n" : "#include \"%s\"\n", real);
    return write_file(forwarder, line, strlen(line), error);
}

char *stand_in_write(const struct document *document, const char *area, GBytes *bytes,
                     GError **error)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size) ?: "";
    /* The copy is as deep in its tree as the file, so that ".." stays inside. */
    g_autofree char *root = g_build_filename(document->folder, area, NULL);
    g_autofree char *copy = g_strconcat(root, document->path, NULL);
    g_autoptr(GRegex) regex =
        g_regex_new("include[ \\t(]*\"([^\"\\r\\n]+)\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, text, (gssize)size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!forward_header(document, root, name, error))
            return NULL;
    }
    return write_file(copy, text, size, error) ? g_steal_pointer(&copy) : NULL;
}
