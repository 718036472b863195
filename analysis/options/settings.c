#include "analysis/options/settings.h"

#include <fnmatch.h>
#include <string.h>

#include "analysis/system/text_file.h"

enum {
    LARGEST_MEBIBYTES = 1
};

/* The section of the keys that come before any heading. */
#define EVERY_FILE "vouch"

struct settings {
    GKeyFile *file;
    char *folder;
    char *source;       /* relative to the folder */
    GHashTable *chosen; /* from a struct option_row to its value; NULL for a switch that is on */
};

char *settings_find(const char *source)
{
    g_autofree char *folder = g_canonicalize_filename(source, NULL);
    for (;;) {
        g_autofree char *path = g_build_filename(folder, SETTINGS_NAME, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
        if (g_str_equal(folder, child))
            return NULL;
    }
}

/* GLib's key files have neither ';' comments nor comments after a value. */
static char *without_comments(const char *text)
{
    g_autoptr(GRegex) comment =
        g_regex_new("(^|[ \t])[#;][^\r\n]*|\r(?=\n)", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_strdelimit(g_regex_replace_literal(comment, text, -1, 0, "", 0, NULL), "\r", '\n');
}

static bool load(GKeyFile *file, const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, LARGEST_MEBIBYTES, error);
    if (!text)
        return false;
    g_autoptr(GString) spaced = g_string_new(text);
    g_string_replace(spaced, "\u00A0", " ", 0); /* as pasted from a web page */
    g_autofree char *plain = without_comments(spaced->str);
    g_autofree char *headed = g_strconcat("[" EVERY_FILE "]\n", plain, NULL);
    return g_key_file_load_from_data(file, headed, (gsize)-1, G_KEY_FILE_KEEP_TRANSLATIONS, error);
}

/* A pattern without an inner slash may match at any depth. One that matches a folder matches all
   that is in it. */
static bool pattern_matches(char *pattern, const char *path)
{
    if (g_str_has_suffix(pattern, "/"))
        pattern[strlen(pattern) - 1] = '\0';
    g_autoptr(GString) rooted = g_string_new(strchr(pattern, '/') ? NULL : "**/");
    g_string_append(rooted, pattern + (g_str_has_prefix(pattern, "./") ? 2 : *pattern == '/'));
    if (fnmatch(rooted->str, path, FNM_LEADING_DIR) == 0)
        return true;
    return g_string_replace(rooted, "**/", "", 0) &&
           fnmatch(rooted->str, path, FNM_LEADING_DIR) == 0;
}

static bool section_matches(const char *section, const char *path)
{
    g_auto(GStrv) patterns = g_strsplit(section, ",", -1);
    for (char **pattern = patterns; *pattern; pattern++)
        if (g_str_equal(g_strstrip(*pattern), EVERY_FILE) || pattern_matches(*pattern, path))
            return true;
    return false;
}

static bool names_path(const struct option_row *row, const char *value)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    if (strstr(row->values, "FILE.prp"))
        return g_str_has_suffix(lower, ".prp");
    return (strstr(row->values, "FILE") || strstr(row->values, "FOLDER")) && *value &&
           !(g_str_equal(value, "off") && strstr(row->values, "off"));
}

static char *without_quotes(char *value)
{
    size_t length = strlen(g_strstrip(value));
    if (length < 2 || !strchr("\"'", *value) || value[length - 1] != *value)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

static bool is_one_of(const char *word, const char *const *words)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    return g_strv_contains(words, lower);
}

/* These two contradict each other, so the one that counts more removes the other. */
static const char *opposite_key(const char *key)
{
    if (g_str_equal(key, "error"))
        return "no-error";
    return g_str_equal(key, "no-error") ? "error" : key;
}

static bool read_switch(GHashTable *chosen, const struct option_row *row, const char *value,
                        GError **error)
{
    bool is_on = is_one_of(value, (const char *const[]){"true", "yes", "on", "1", NULL});
    if (!is_on && !is_one_of(value, (const char *const[]){"false", "no", "off", "0", NULL})) {
        g_set_error(error, OPTIONS_ERROR, 0, "'%s' takes true or false, not '%s'", row->key, value);
        return false;
    }
    g_hash_table_remove(chosen, row);
    if (is_on) {
        g_hash_table_remove(chosen, options_find(SCOPE_COMPILE, opposite_key(row->key), NULL));
        g_hash_table_insert(chosen, (void *)row, NULL);
    }
    return true;
}

static bool read_value(GHashTable *chosen, const struct option_row *row, const char *value,
                       const char *folder, GError **error)
{
    char *resolved =
        names_path(row, value) ? g_canonicalize_filename(value, folder) : g_strdup(value);
    g_hash_table_insert(chosen, (void *)row, resolved);
    struct options trial = options_default(SCOPE_CHECK);
    bool is_valid = options_set(&trial, row->scopes, row->key, resolved, error);
    options_clear(&trial);
    return is_valid;
}

static const struct option_row *find_setting(const char *key, GError **error)
{
    const struct option_row *row = options_find(SCOPE_COMPILE | SCOPE_CHECK, key, error);
    if (!row || (row->scopes & SCOPE_COMPILE) || g_str_equal(key, "data-model"))
        return row;
    g_set_error(error, OPTIONS_ERROR, 0, "option '%s' belongs on the command line", key);
    return NULL;
}

/* A section for other files is read too, so that a mistake in it shows at once. */
static bool read_section(const struct settings *settings, const char *section, GError **error)
{
    g_autoptr(GHashTable) unused = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GHashTable *chosen = section_matches(section, settings->source) ? settings->chosen : unused;
    g_auto(GStrv) keys = g_key_file_get_keys(settings->file, section, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *name = g_strdelimit(g_ascii_strdown(*key, -1), "_", '-');
        const struct option_row *row = find_setting(name, error);
        if (!row)
            return false;
        g_autofree char *text = g_key_file_get_value(settings->file, section, *key, NULL);
        const char *value = without_quotes(text);
        if (!(row->values ? read_value(chosen, row, value, settings->folder, error)
                          : read_switch(chosen, row, value, error)))
            return false;
    }
    return true;
}

static bool read_sections(const struct settings *settings, GError **error)
{
    g_auto(GStrv) sections = g_key_file_get_groups(settings->file, NULL);
    for (char **section = sections; *section; section++) {
        if (read_section(settings, *section, error))
            continue;
        if (!g_str_equal(*section, EVERY_FILE))
            g_prefix_error(error, "in [%s]: ", *section);
        return false;
    }
    return true;
}

bool options_were_given(const struct options *options, const char *key)
{
    for (unsigned index = 0; options->given && index < options->given->len; index += 2)
        if (g_str_equal(options->given->pdata[index], key))
            return true;
    return false;
}

static bool is_overruled(const struct option_row *row, const struct options *given)
{
    static const char *const in_witness[] = {"property", "entry", "data-model", NULL};
    return options_were_given(given, row->key) ||
           options_were_given(given, opposite_key(row->key)) ||
           ((given->scope & (SCOPE_REPLAY | SCOPE_VALIDATE)) &&
            g_strv_contains(in_witness, row->key));
}

static bool apply_chosen(struct options *options, const struct options *given, GHashTable *chosen,
                         GError **error)
{
    for (const struct option_row *row = option_table; row->key; row++) {
        void *value = NULL;
        if ((row->scopes & given->scope) && !is_overruled(row, given) &&
            g_hash_table_lookup_extended(chosen, row, NULL, &value) &&
            !row->set(options, row, value, error))
            return false;
    }
    /* A project's choice of formats does not ask `vouch check` to write witnesses. */
    options->witnesses_chosen = false;
    return true;
}

static bool apply_file(struct options *options, const struct options *given, const char *path,
                       const char *source, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GHashTable) chosen = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *absolute = g_canonicalize_filename(source, NULL);
    char *below = absolute + strlen(folder);
    struct settings settings = {file, folder, below + (*below == '/'), chosen};
    if (load(file, path, error) && read_sections(&settings, error) &&
        apply_chosen(options, given, chosen, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

bool options_for_source(struct options *options, const struct options *given, const char *source,
                        GError **error)
{
    *options = options_default(given->scope);
    g_autofree char *path = given->ignores_settings ? NULL : settings_find(source);
    if (path && !apply_file(options, given, path, source, error))
        return false;
    for (unsigned index = 0; given->given && index < given->given->len; index += 2)
        if (!options_set(options, given->scope, given->given->pdata[index],
                         given->given->pdata[index + 1], error))
            return false;
    return true;
}

bool options_configure(struct options *options, const char *source, GError **error)
{
    struct options configured;
    bool is_valid = options_for_source(&configured, options, source, error);
    options_clear(is_valid ? options : &configured);
    if (is_valid)
        *options = configured;
    return is_valid;
}
