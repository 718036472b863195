#include "driver/arguments.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "analysis/options/settings.h"

/* Reads "--KEY", "--KEY=VALUE" or "--KEY VALUE", and leaves `cursor` on the last word used. */
static bool read_option(struct options *options, enum option_scope scope, char ***cursor,
                        GError **error)
{
    g_auto(GStrv) parts = g_strsplit(**cursor + strlen("--"), "=", 2);
    const struct option_row *row = options_find(scope, parts[0], error);
    if (!row)
        return false;
    const char *value = parts[1];
    const char *following = (*cursor)[1];
    if (!value && row->values && following && !g_str_has_prefix(following, "--"))
        value = *++*cursor;
    return options_set(options, scope, row->key, value, error);
}

/* The file may be followed by a line, as in "ring.c:12". */
static bool configure(struct options *options, const char *file, GError **error)
{
    g_autofree char *source = g_strdup(file);
    if (!g_file_test(source, G_FILE_TEST_EXISTS))
        source[strcspn(source, ":")] = '\0';
    return options_configure(options, source, error);
}

bool arguments_parse(struct arguments *arguments, enum option_scope scope, char **words,
                     GError **error)
{
    *arguments = (struct arguments){.options = options_default(scope), .files = g_ptr_array_new()};
    for (; *words && !g_str_equal(*words, "--"); words++) {
        if (g_str_has_prefix(*words, "--")) {
            if (!read_option(&arguments->options, scope, &words, error))
                return false;
        } else if (scope == SCOPE_CHECK && g_str_equal(*words, "-p")) {
            arguments->build_folder = *++words;
            if (!*words) {
                g_set_error(error, OPTIONS_ERROR, 0, "'-p' needs a build folder");
                return false;
            }
        } else if (**words == '-' && (*words)[1]) {
            g_set_error(error, OPTIONS_ERROR, 0,
                        "unknown option '%s'; flags for the compiler go after '--'", *words);
            return false;
        } else {
            g_ptr_array_add(arguments->files, *words);
        }
    }
    arguments->flags = *words ? words + 1 : words;
    if (arguments->build_folder && !arguments->files->len)
        return options_configure(&arguments->options, arguments->build_folder, error);
    return !arguments->files->len ||
           configure(&arguments->options, arguments->files->pdata[0], error);
}

void arguments_clear(struct arguments *arguments)
{
    options_clear(&arguments->options);
    g_ptr_array_unref(arguments->files);
}

bool require_readable(const char *path, GError **error)
{
    const char *problem = NULL;
    if (access(path, R_OK) != 0)
        problem = g_strerror(errno);
    else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        problem = "it is not a regular file";
    if (problem)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot read '%s': %s", path,
                    problem);
    return !problem;
}

enum exit_status refuse_call(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *message = g_strdup_vprintf(format, values);
    va_end(values);
    fprintf(stderr, "vouch: error: %s\n", message);
    return STATUS_WRONG_CALL;
}
