#include "plugin/compiler/trace.h"

#include "analysis/cache/key.h"
#include "plugin/compiler/reader.h"
#include "plugin/compiler/versions.h"

#include "c-family/c-pragma.h"

static GChecksum *digest;
static cpp_callbacks original;
static expanded_location latest;
static bool is_void;

/* Macros that GCC or the command line defines have no line. */
static void note_line(location_t location)
{
    expanded_location place = expand_location(location);
    if (!place.file || place.line <= 0 || (place.file == latest.file && place.line == latest.line))
        return;
    if (place.file != latest.file && g_strcmp0(place.file, latest.file) != 0) {
        key_add_number(digest, 0);
        key_add_text(digest, place.file);
    }
    /* The environment can make a header a system one, which gives its functions their models. */
    key_add_number(digest, 2 * (uint64_t)place.line + place.sysp);
    latest = place;
}

static void on_line(cpp_reader *reader, const cpp_token *token, int is_in_arguments)
{
    note_line(token->src_loc);
    if (original.line_change)
        original.line_change(reader, token, is_in_arguments);
}

static void on_define(cpp_reader *reader, location_t location, cpp_hashnode *macro)
{
    note_line(location);
    if (original.define)
        original.define(reader, location, macro);
}

static void on_undefine(cpp_reader *reader, location_t location, cpp_hashnode *macro)
{
    note_line(location);
    if (original.undef)
        original.undef(reader, location, macro);
}

/* An annotation may be all that a conditional group holds. */
static void on_comment(cpp_reader *reader, location_t location, const unsigned char *text,
                       size_t length)
{
    if (length > 2 && text[2] == '@' && !state_of(reader).skipping)
        note_line(location);
    if (original.comment)
        original.comment(reader, location, text, length);
}

void trace_start()
{
    cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
    digest = g_checksum_new(G_CHECKSUM_SHA256);
    original = *callbacks;
    callbacks->line_change = on_line;
    callbacks->define = on_define;
    callbacks->undef = on_undefine;
    callbacks->comment = on_comment;
}

static bool on_diagnostic(cpp_reader *reader, cpp_diagnostic_level level, cpp_warning_reason reason,
                          rich_location *location, const char *format, va_list *arguments)
{
    is_void |= reason == CPP_W_DATE_TIME;
    return reason != CPP_W_DATE_TIME &&
           original.diagnostic(reader, level, reason, location, format, arguments);
}

void trace_watch_time()
{
    cpp_get_options(parse_in)->warn_date_time = true;
    cpp_get_callbacks(parse_in)->diagnostic = on_diagnostic;
}

GPtrArray *trace_files()
{
    GPtrArray *files = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t index = 0; index < LINEMAPS_ORDINARY_USED(line_table); index++) {
        void *name = (void *)g_intern_string(LINEMAPS_ORDINARY_MAP_AT(line_table, index)->to_file);
        if (name && g_hash_table_add(seen, name))
            g_ptr_array_add(files, name);
    }
    return files;
}

/* #embed, new in GCC 15, reads a file that gets no position. */
static bool may_embed(const char *file)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    return has_embed_directive && g_file_test(file, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(file, &text, &size, NULL) &&
           g_regex_match_simple("(#|%:)\\s*embed\\b", text, G_REGEX_RAW, G_REGEX_MATCH_DEFAULT);
}

const char *trace_finish()
{
    g_autoptr(GPtrArray) files = trace_files();
    for (guint index = 0; index < files->len; index++) {
        key_add_text(digest, (const char *)files->pdata[index]);
        is_void |= may_embed((const char *)files->pdata[index]);
    }
    return is_void ? "" : g_checksum_get_string(digest);
}
