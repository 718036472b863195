#include "driver/compilations.h"

#include <jansson.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/system/text_file.h"

#define COMPILATIONS_ERROR g_quark_from_static_string("vouch-compilations")

static void compilation_free(void *pointer)
{
    struct compilation *compilation = pointer;
    g_free(compilation->directory);
    g_free(compilation->file);
    g_free(compilation->output);
    g_free(compilation->compiler);
    g_strfreev(compilation->flags);
    g_free(compilation);
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat one;
    struct stat other;
    return g_str_equal(first, second) || (stat(first, &one) == 0 && stat(second, &other) == 0 &&
                                          one.st_dev == other.st_dev && one.st_ino == other.st_ino);
}

static const char *string_at(const json_t *entry, const char *key)
{
    return json_string_value(json_object_get(entry, key));
}

/* NULL unless the entry has a command with at least one word. */
static char **words_of(const json_t *entry)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    char **words = NULL;
    if (!json_array_size(arguments)) {
        const char *command = string_at(entry, "command");
        return command && g_shell_parse_argv(command, NULL, &words, NULL) ? words : NULL;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t index = 0; index < json_array_size(arguments); index++) {
        const char *word = json_string_value(json_array_get(arguments, index));
        if (!word)
            return NULL;
        g_strv_builder_add(builder, word);
    }
    return g_strv_builder_end(builder);
}

static bool is_launcher(const char *word)
{
    static const char *const launchers[] = {"ccache", "sccache", "distcc", "icecc", NULL};
    g_autofree char *name = g_path_get_basename(word);
    return g_strv_contains(launchers, name);
}

/* How many words, from this one on, ask for an output or for Vouch. */
static unsigned words_to_drop(char **word)
{
    static const char *const with_value[] = {"-o",        "-MF",      "-MT",       "-MQ", "-MJ",
                                             "-aux-info", "-dumpdir", "-dumpbase", NULL};
    static const char *const alone[] = {"-c",         "-S", "-E", "-v", "-fsyntax-only",
                                        "--coverage", NULL};
    static const char *const prefixes[] = {"-o",
                                           "-M",
                                           "-Wp,-M",
                                           "-fplugin",
                                           "-save-temps",
                                           "-fdump-",
                                           "-fopt-info",
                                           "-fstack-usage",
                                           "-ftest-coverage",
                                           "-fcallgraph-info",
                                           "-gsplit-dwarf",
                                           "-fanalyzer",
                                           "-fdiagnostics-"};
    if (g_strv_contains(with_value, *word))
        return word[1] ? 2 : 1;
    for (size_t index = 0; index < G_N_ELEMENTS(prefixes); index++)
        if (g_str_has_prefix(*word, prefixes[index]))
            return 1;
    return g_strv_contains(alone, *word);
}

static bool names_source(const struct compilation *compilation, const char *word)
{
    g_autofree char *path = g_canonicalize_filename(word, compilation->directory);
    return *word != '-' && is_same_file(path, compilation->file);
}

static void take_command(struct compilation *compilation, char **words)
{
    while (words[1] && is_launcher(*words))
        words++;
    compilation->compiler = g_strdup(*words++);
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    while (*words) {
        unsigned dropped = words_to_drop(words);
        if (dropped == 2 && g_str_equal(*words, "-o") && !compilation->output)
            compilation->output = g_canonicalize_filename(words[1], compilation->directory);
        if (!dropped && !names_source(compilation, *words))
            g_strv_builder_add(flags, *words);
        words += MAX(dropped, 1);
    }
    compilation->flags = g_strv_builder_end(flags);
}

static bool compiles_c(const struct compilation *compilation)
{
    for (char **flag = compilation->flags; *flag; flag++)
        if (g_str_has_prefix(*flag, "-x"))
            return g_strcmp0((*flag)[2] ? *flag + 2 : flag[1], "c") == 0;
    return g_str_has_suffix(compilation->file, ".c") &&
           !g_str_has_suffix(compilation->compiler, "++");
}

/* Returns what is wrong with the entry, or NULL. */
static const char *add_entry(GPtrArray *compilations, const json_t *entry, const char *folder)
{
    if (!string_at(entry, "file"))
        return "has no \"file\"";
    if (!string_at(entry, "directory"))
        return "has no \"directory\"";
    g_auto(GStrv) words = words_of(entry);
    if (!words)
        return "has neither a well-formed \"command\" nor a list of \"arguments\"";
    struct compilation *compilation = g_new0(struct compilation, 1);
    compilation->directory = g_canonicalize_filename(string_at(entry, "directory"), folder);
    compilation->file = g_canonicalize_filename(string_at(entry, "file"), compilation->directory);
    take_command(compilation, words);
    if (compiles_c(compilation))
        g_ptr_array_add(compilations, compilation);
    else
        compilation_free(compilation);
    return NULL;
}

static json_t *load_entries(const char *path, GError **error)
{
    const unsigned largest_mebibytes = 256;
    g_autofree char *text = text_file_read(path, largest_mebibytes, error);
    if (!text) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    json_error_t problem;
    json_t *entries = json_loads(text, 0, &problem);
    if (json_is_array(entries))
        return entries;
    if (entries)
        g_set_error(error, COMPILATIONS_ERROR, 0, "%s: this is not a list of compile commands",
                    path);
    else
        g_set_error(error, COMPILATIONS_ERROR, 0, "%s:%d: %s", path, problem.line, problem.text);
    json_decref(entries);
    return NULL;
}

GPtrArray *compilations_read(const char *path, GError **error)
{
    g_autofree char *database = g_file_test(path, G_FILE_TEST_IS_DIR)
                                    ? g_build_filename(path, "compile_commands.json", NULL)
                                    : g_strdup(path);
    if (!g_file_test(database, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, COMPILATIONS_ERROR, 0,
                    "there is no file '%s'; CMake writes it with "
                    "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and 'bear -- make' for a Makefile",
                    database);
        return NULL;
    }
    json_t *entries = load_entries(database, error);
    if (!entries)
        return NULL;
    g_autofree char *absolute = g_canonicalize_filename(database, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    GPtrArray *compilations = g_ptr_array_new_with_free_func(compilation_free);
    for (size_t index = 0; compilations && index < json_array_size(entries); index++) {
        const char *problem = add_entry(compilations, json_array_get(entries, index), folder);
        if (!problem)
            continue;
        g_set_error(error, COMPILATIONS_ERROR, 0, "%s: entry %zu %s", database, index + 1, problem);
        g_clear_pointer(&compilations, g_ptr_array_unref);
    }
    json_decref(entries);
    return compilations;
}

const struct compilation *compilations_find(const GPtrArray *compilations, const char *file)
{
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    for (guint index = 0; index < compilations->len; index++) {
        const struct compilation *compilation = compilations->pdata[index];
        if (is_same_file(compilation->file, path))
            return compilation;
    }
    return NULL;
}

char *compilations_nearest(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *beside = g_build_filename(folder, "compile_commands.json", NULL);
    g_autofree char *built = g_build_filename(folder, "build", "compile_commands.json", NULL);
    if (g_file_test(beside, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&beside);
    if (g_file_test(built, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&built);
    return g_str_equal(folder, path) ? NULL : compilations_nearest(folder);
}

static size_t common_length(const char *left, const char *right)
{
    size_t length = 0;
    while (left[length] && left[length] == right[length])
        length++;
    return length;
}

const struct compilation *compilations_closest(const GPtrArray *compilations, const char *path)
{
    const struct compilation *closest = NULL;
    for (unsigned index = 0; index < compilations->len; index++) {
        const struct compilation *other = compilations->pdata[index];
        if (!closest || common_length(other->file, path) > common_length(closest->file, path))
            closest = other;
    }
    return closest;
}
