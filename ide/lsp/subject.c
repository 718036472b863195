#include "ide/lsp/subject.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "analysis/options/settings.h"
#include "driver/compilations.h"
#include "driver/installation.h"
#include "ide/lsp/stand_in.h"

static bool refuse_setting(const char *key, const char *expected, GError **error)
{
    g_set_error(error, LSP_ERROR, LSP_FAILED, "the setting '%s' must be %s", key, expected);
    return false;
}

static bool set_option(struct options *options, const char *key, const json_t *value,
                       GError **error)
{
    if (!setting_is_set(value) || json_is_false(value))
        return true;
    if (!json_is_true(value) && !json_is_string(value) && !json_is_integer(value))
        return refuse_setting(key, "a string, a whole number or a boolean", error);
    g_autofree char *number = json_is_integer(value) ? json_dumps(value, JSON_ENCODE_ANY) : NULL;
    return options_set(options, SCOPE_COMPILE, key, number ?: json_string_value(value), error);
}

static bool set_options(struct options *options, json_t *given, GError **error)
{
    /* Lua cannot tell an empty object from an empty list. */
    if (setting_is_set(given) && !json_is_object(given) &&
        (!json_is_array(given) || json_array_size(given)))
        return refuse_setting("options", "an object", error);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(given, key, value)
        if (!set_option(options, key, value, error))
            return false;
    return true;
}

static bool read_options(struct subject *subject, GError **error)
{
    const struct document *document = subject->document;
    subject->options = &document->server->arguments->options;
    return set_options(subject->options, member(document->server->settings, "options"), error) &&
           set_options(subject->options, member(document->settings, "options"), error) &&
           options_configure(subject->options, document->path, error);
}

static bool add_build_flags(struct subject *subject, GStrvBuilder *flags, GError **error)
{
    const struct document *document = subject->document;
    const json_t *chosen = document_setting(document, "compileCommands");
    if (chosen && !json_is_string(chosen))
        return refuse_setting("compileCommands", "a path", error);
    const char *database = subject->database =
        chosen ? g_canonicalize_filename(json_string_value(chosen), document->server->root)
               : compilations_nearest(document->path);
    g_autoptr(GPtrArray) compilations = database ? compilations_read(database, error) : NULL;
    if (!compilations)
        return !database;
    const struct compilation *own = compilations_find(compilations, document->path);
    const struct compilation *used = own ?: compilations_closest(compilations, document->path);
    if (used) {
        g_strv_builder_addv(flags, (const char **)used->flags);
        subject->directory = g_strdup(used->directory);
    }
    subject->output = own ? g_strdup(own->output) : NULL;
    subject->has_build_flags = own;
    return true;
}

static bool add_set_flags(const struct document *document, GStrvBuilder *flags, GError **error)
{
    const json_t *list = document_setting(document, "flags");
    bool is_list = !list || json_is_array(list);
    for (size_t index = 0; is_list && index < json_array_size(list); index++) {
        const char *flag = json_string_value(json_array_get(list, index));
        is_list = flag;
        if (flag)
            g_strv_builder_add(flags, flag);
    }
    return is_list || refuse_setting("flags", "a list of strings", error);
}

static bool read_flags(struct subject *subject, GError **error)
{
    const struct document *document = subject->document;
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    if (!add_build_flags(subject, flags, error))
        return false;
    g_strv_builder_addv(flags, (const char **)document->server->arguments->flags);
    if (!add_set_flags(document, flags, error))
        return false;
    subject->flags = g_strv_builder_end(flags);
    if (!subject->directory)
        subject->directory = g_strdup(document->server->root) ?: g_get_current_dir();
    if (chdir(subject->directory) == 0)
        return true;
    g_set_error(error, LSP_ERROR, LSP_FAILED, "cannot enter '%s', where the file is compiled: %s",
                subject->directory, g_strerror(errno));
    return false;
}

static bool read_text(struct subject *subject, bool needs_copy, GError **error)
{
    const struct document *document = subject->document;
    g_autoptr(GBytes) bytes = stand_in_bytes(document, &subject->is_saved);
    subject->path = subject->is_saved && !needs_copy
                        ? g_strdup(document->path)
                        : stand_in_write(document, "text", bytes, error);
    if (!subject->path)
        return false;
    const char *edited = json_string_value(document->text);
    subject->text = text_new(subject->path, document->uri, bytes);
    subject->text->editor_has_mark = g_str_has_prefix(edited, BYTE_ORDER_MARK);
    subject->text->newline = strstr(edited, "\r\n") ? "\r\n" : "\n";
    return true;
}

static bool check_trigger(const struct document *document, GError **error)
{
    const json_t *trigger = document_setting(document, "trigger");
    return !trigger ||
           g_strv_contains((const char *[]){"change", "save", "command", NULL},
                           json_string_value(trigger) ?: "") ||
           refuse_setting("trigger", "'change', 'save' or 'command'", error);
}

struct subject *subject_new(const struct document *document, GError **error)
{
    if (!document->path) {
        g_set_error(error, LSP_ERROR, LSP_FAILED, "only a file with a path can be verified");
        return NULL;
    }
    struct subject *subject = g_new(struct subject, 1);
    *subject = (struct subject){document, g_get_real_time(),
                                .other_texts = g_hash_table_new(g_str_hash, g_str_equal)};
    /* What a killed compiler leaves behind goes with the document's folder. */
    g_mkdir_with_parents(document->folder, 0700);
    g_setenv("TMPDIR", document->folder, TRUE);
    if (check_trigger(document, error) && read_options(subject, error) &&
        read_flags(subject, error) && read_text(subject, false, error))
        return subject;
    g_free(subject);
    return NULL;
}

bool subject_keep_to(struct subject *subject, const char *path, GError **error)
{
    if (g_strcmp0(path, subject->path) == 0)
        return true;
    if (subject->is_saved)
        return read_text(subject, true, error);
    g_set_error(error, LSP_ERROR, LSP_FAILED,
                "the file has changed outside the editor; verify it again");
    return false;
}

char **subject_flags(const struct subject *subject, const char *path)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    g_autofree char *folder = g_path_get_dirname(subject->document->path);
    g_strv_builder_addv(flags, (const char **)subject->flags);
    g_strv_builder_add_many(flags, "-fdiagnostics-plain-output", "-fdiagnostics-column-unit=byte",
                            NULL);
    /* A copy's path ends in the file's, which is what __FILE__ should be. Its folder cannot pass on
       an include whose name a macro gives. */
    int prefix = (int)(strlen(path) - strlen(subject->document->path));
    g_autofree char *renaming = g_strdup_printf("-fmacro-prefix-map=%.*s=", prefix, path);
    if (prefix)
        g_strv_builder_add_many(flags, renaming, "-idirafter", folder, NULL);
    return g_strv_builder_end(flags);
}

char **subject_compiler(const struct subject *subject, const char *path)
{
    g_auto(GStrv) flags = subject_flags(subject, path);
    return compiler_command_for(subject->options, flags, path);
}

json_t *subject_range(const struct subject *subject, const struct place *place)
{
    return text_range_of_place(subject->text, place);
}

static const struct text *other_text(const struct subject *subject, const char *name)
{
    struct text *text = g_hash_table_lookup(subject->other_texts, name);
    char *contents = NULL;
    size_t size = 0;
    if (text || !g_file_test(name, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(name, &contents, &size, NULL))
        return text;
    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
    text = text_new(name, uri, bytes);
    g_hash_table_insert(subject->other_texts, text->source->path, text);
    return text;
}

json_t *subject_location(const struct subject *subject, const struct place *place)
{
    const struct text *text = subject->text;
    json_t *range = text_range_of_place(text, place);
    if (!range && place->file && !g_str_equal(place->file, subject->path) &&
        (text = other_text(subject, place->file)))
        range = text_range_of_place(text, place);
    if (!range) {
        text = subject->text;
        range = range_new(position_new(0, 0), text_line_end(text, 1));
    }
    return json_pack("{ssso}", "uri", text->uri, "range", range);
}
