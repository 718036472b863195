#include "ide/dap/launch.h"

#include <errno.h>
#include <unistd.h>

#include "analysis/options/settings.h"
#include "driver/compilations.h"
#include "witness/read.h"

static bool add_flags(GStrvBuilder *builder, const json_t *flags, GError **error)
{
    bool is_list = !flags || json_is_array(flags);
    for (size_t index = 0; is_list && index < json_array_size(flags); index++) {
        const char *flag = json_string_value(json_array_get(flags, index));
        is_list = flag != NULL;
        if (flag)
            g_strv_builder_add(builder, flag);
    }
    if (!is_list)
        g_set_error(error, DAP_ERROR, 0, "'flags' must be a list of strings");
    return is_list;
}

static bool change_folder(const char *folder, GError **error)
{
    if (chdir(folder) == 0)
        return true;
    g_set_error(error, DAP_ERROR, 0, "cannot enter '%s': %s", folder, g_strerror(errno));
    return false;
}

static bool adopt_compilation(GStrvBuilder *flags, const char *program, const char *named,
                              GError **error)
{
    g_autofree char *database = named && *named ? g_strdup(named) : compilations_nearest(program);
    g_autoptr(GPtrArray) compilations = database ? compilations_read(database, error) : NULL;
    if (!compilations)
        return !database;
    const struct compilation *compilation =
        compilations_find(compilations, program) ?: compilations_closest(compilations, program);
    if (compilation)
        g_strv_builder_addv(flags, (const char **)compilation->flags);
    return !compilation || change_folder(compilation->directory, error);
}

static bool set_options(struct options *options, json_t *given, GError **error)
{
    if (given && !json_is_object(given)) {
        g_set_error(error, DAP_ERROR, 0, "'options' must be an object");
        return false;
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(given, key, value) {
        g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
                                                      : json_dumps(value, JSON_ENCODE_ANY);
        /* An editor passes on its settings for a compile, of which a witness needs only some. */
        bool is_needless = !options_find(options->scope, key, NULL) || g_str_equal(key, "witness");
        if (json_is_false(value) || json_is_null(value) || !*text ||
            (is_needless && options_find(SCOPE_COMPILE, key, NULL)))
            continue;
        if (!options_set(options, options->scope, key, json_is_true(value) ? NULL : text, error))
            return false;
    }
    return true;
}

static char *absolute(const char *path)
{
    return path && *path ? g_canonicalize_filename(path, NULL) : NULL;
}

static uint32_t target_line(const struct witness *witness)
{
    g_autoptr(GPtrArray) path = witness->nodes->len ? witness_violation_path(witness) : NULL;
    if (path && path->len)
        return ((const struct witness_edge *)path->pdata[path->len - 1])->start_line;
    uint32_t line = 0;
    FOR_EACH(const struct waypoint, waypoint, witness->waypoints)
        line = waypoint->location.line;
    return line;
}

/* Neither format can describe a library's caller: its memory, or the order of its calls. Vouch
   lists those apart, where a validation does not read them, so that run is sought again. */
static void adopt_caller(struct launch *launch)
{
    struct witness *witness = launch->witness ? witness_read(launch->witness, NULL) : NULL;
    if (!witness)
        return;
    const char *values = witness->initial_values;
    FOR_EACH(struct witness_node, node, witness->nodes)
        values = values ?: node->initial_values;
    if (values &&
        g_regex_match_simple(": __(calls|blocks|earlier_\\w+) = {", values, G_REGEX_RAW, 0)) {
        launch->caller = g_strdup(values);
        launch->line = target_line(witness);
        g_clear_pointer(&launch->witness, g_free);
    }
    witness_free(witness);
}

static bool read_request(struct launch *launch, json_t *request, GError **error)
{
    const char *program = NULL, *witness = NULL, *file = NULL, *folder = NULL, *database = NULL;
    json_t *flags = NULL, *options = NULL;
    int line = 0, stops_on_entry = false;
    json_error_t problem;
    if (json_unpack_ex(request, &problem, 0, "{s?s s?s s?s s?s s?s s?i s?b s?o s?o}", "program",
                       &program, "witness", &witness, "file", &file, "cwd", &folder,
                       "compileCommands", &database, "line", &line, "stopOnEntry", &stops_on_entry,
                       "flags", &flags, "options", &options) != 0) {
        g_set_error(error, DAP_ERROR, 0,
                    "the launch configuration has a value of the wrong type: %s", problem.text);
        return false;
    }
    if (!program || !*program) {
        g_set_error(error, DAP_ERROR, 0, "the launch configuration needs 'program', a C file");
        return false;
    }
    if (folder && *folder && !change_folder(folder, error))
        return false;
    launch->program = absolute(program);
    launch->witness = absolute(witness);
    launch->file = absolute(file) ?: absolute(program);
    launch->line = (uint32_t)MAX(line, 0);
    adopt_caller(launch);
    launch->stops_on_entry = stops_on_entry;
    launch->arguments.options = options_default(launch->witness ? SCOPE_VALIDATE : SCOPE_COMPILE);
    g_ptr_array_add(launch->arguments.files, launch->program);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool is_read = require_readable(launch->program, error) &&
                   (!launch->witness || require_readable(launch->witness, error)) &&
                   set_options(&launch->arguments.options, options, error) &&
                   options_configure(&launch->arguments.options, launch->program, error) &&
                   adopt_compilation(builder, launch->program, database, error) &&
                   add_flags(builder, flags, error);
    launch->arguments.flags = g_strv_builder_end(builder);
    return is_read;
}

struct launch *launch_new(json_t *request, GError **error)
{
    struct launch *launch = g_new0(struct launch, 1);
    launch->arguments.files = g_ptr_array_new();
    if (read_request(launch, request, error))
        return launch;
    launch_free(launch);
    return NULL;
}

void launch_free(struct launch *launch)
{
    g_strfreev(launch->arguments.flags);
    arguments_clear(&launch->arguments);
    g_free(launch->program);
    g_free(launch->witness);
    g_free(launch->file);
    g_free(launch->caller);
    g_free(launch);
}
