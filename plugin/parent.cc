/* When the compile has succeeded, and the cache does not know it, `vouch worker` gets the
   compiler's command line. It runs the shadow compile and the analyses under the limits, and prints
   a parcel. Whatever happens to it, the compile goes on. */
#include "plugin/parent.h"

#include "analysis/options/settings.h"
#include "analysis/system/process.h"
#include "analysis/triage/warnings.h"
#include "plugin/ccache.h"
#include "plugin/diagnostics.h"
#include "plugin/embed.h"
#include "plugin/invocation.h"
#include "plugin/pragma.h"
#include "plugin/probes.h"
#include "plugin/recording.h"
#include "plugin/shortcut.h"
#include "plugin/compiler/trace.h"
#include "witness/files.h"
#include "witness/parcel.h"

#include "gcc-plugin.h"
#include "diagnostic.h"
#include "options.h"

struct parent {
    const plugin_name_args *plugin;
    struct options options;
    invocation compile;
    int input_copy; /* of standard input, when that is the source; otherwise -1 */
};

static bool read_options(parent *self)
{
    for (int index = 0; index < self->plugin->argc; index++) {
        const plugin_argument &argument = self->plugin->argv[index];
        g_autoptr(GError) problem = NULL;
        if (!options_set(&self->options, SCOPE_COMPILE, argument.key, argument.value, &problem)) {
            error("vouch: %s", problem->message);
            return false;
        }
    }
    return true;
}

static bool read_settings(parent *self)
{
    g_autoptr(GError) problem = NULL;
    if (!options_configure(&self->options, invocation_source(self->compile), &problem))
        error_at(UNKNOWN_LOCATION, "vouch: %s", problem->message);
    return !problem;
}

/* The command lies beside the plugin, perhaps as a link. */
static char *installation_of(const parent *self)
{
    g_autofree char *plugin = realpath(self->plugin->full_name, NULL);
    return g_path_get_dirname(plugin ?: self->plugin->full_name);
}

static char **worker_command(const parent *self, const char *witness_folder)
{
    GPtrArray *command = g_ptr_array_new();
    g_autofree char *installation = installation_of(self);
    g_ptr_array_add(command, g_build_filename(installation, "vouch", NULL));
    g_ptr_array_add(command, g_strdup("worker"));
    for (int index = 0; index < self->plugin->argc; index++) {
        const plugin_argument &argument = self->plugin->argv[index];
        g_ptr_array_add(command, g_strconcat("--", argument.key, argument.value ? "=" : NULL,
                                             argument.value, NULL));
    }
    if (witness_folder)
        g_ptr_array_add(command, g_strconcat("--witness-dir=", witness_folder, NULL));
    g_ptr_array_add(command, g_strdup(invocation_source(self->compile)));
    g_ptr_array_add(command, g_strdup("--"));
    for (unsigned index = 0; index < self->compile.command->len; index++)
        g_ptr_array_add(command, g_strdup((const char *)self->compile.command->pdata[index]));
    g_ptr_array_add(command, NULL);
    return (char **)g_ptr_array_free(command, FALSE);
}

/* Returns its reply. */
static GBytes *run_worker(const parent *self, const char *witness_folder, GError **error)
{
    if (self->input_copy < 0 && !g_file_test(self->compile.input, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "'%s' cannot be read a second time",
                    self->compile.input);
        return NULL;
    }
    g_auto(GStrv) command = worker_command(self, witness_folder);
    struct process worker = {};
    worker.command = command;
    worker.input = MAX(self->input_copy, 0);
    worker.output_file = memory_file_new(error);
    if (worker.output_file < 0)
        return NULL;
    bool ran = process_run(&worker, error);
    GBytes *reply = ran && process_succeeded(&worker) ? memory_file_map(worker.output_file) : NULL;
    if (ran && !reply) {
        g_autofree char *ending = process_ending(&worker);
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "the worker %s", ending);
    }
    close(worker.output_file);
    process_clear(&worker);
    return reply;
}

static struct results *ask_worker(const parent *self, const shortcut *way,
                                  const char *witness_folder, GError **error)
{
    g_autoptr(GBytes) bytes = run_worker(self, witness_folder, error);
    if (!bytes)
        return NULL;
    g_autoptr(GVariant) reply = g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE(WORKER_REPLY_TYPE), bytes, FALSE));
    const char *view = NULL, *key = NULL;
    g_autoptr(GVariant) contents = NULL;
    g_variant_get(reply, "(&s&s@ay)", &view, &key, &contents);
    g_autoptr(GBytes) parcel = g_variant_get_data_as_bytes(contents);
    struct results *results = parcel_open(parcel, invocation_source(self->compile), witness_folder);
    if (!results)
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED,
                    "internal error: the worker's reply is malformed");
    else if (way)
        shortcut_record(way, view, key);
    return results;
}

static struct results *find_results(const parent *self, const char *witness_folder, GError **error)
{
    double start = cpu_seconds_used();
    g_autofree char *installation = installation_of(self);
    g_autoptr(shortcut) way =
        shortcut_new(self->compile, installation, &self->options, witness_folder != NULL);
    g_autoptr(GBytes) parcel = way ? shortcut_follow(way) : NULL;
    struct results *results =
        parcel ? parcel_open(parcel, invocation_source(self->compile), witness_folder) : NULL;
    if (!results)
        return ask_worker(self, way, witness_folder, error);
    results_mark_recalled(results, "cache (same files)", cpu_seconds_used() - start);
    return results;
}

static char *choose_witness_folder(const parent *self)
{
    if (self->options.witness_folder)
        return g_strdup(self->options.witness_folder);
    if (self->input_copy >= 0 || !aux_base_name || !invocation_has_output())
        return NULL;
    return g_path_get_dirname(aux_base_name);
}

static bool is_probe(const parent *self)
{
    return is_configure_probe(invocation_source(self->compile), aux_base_name);
}

static void start_unit(void *, void *)
{
    trace_start();
}

static void finish(void *, void *context)
{
    parent *self = (parent *)context;
    if (!main_input_filename || is_probe(self) || !read_settings(self))
        return;
    g_autofree char *witness_folder = choose_witness_folder(self);
    if (witness_folder)
        witness_remove_files(witness_folder, invocation_source(self->compile));
    struct record *record = recording_start(self->compile, &self->options);
    if (seen_error() || werrorcount)
        return;

    g_autoptr(GError) problem = NULL;
    struct results *results =
        self->options.skip ? results_new() : find_results(self, witness_folder, &problem);
    if (!results) {
        results = results_new();
        results_add_note(results, "vouch-worker", "this file is not verified: %s",
                         problem->message);
    }
    recording_finish(record, results);
    results_waive(results, &self->options, NULL);
    diagnostics_show(results, &self->options);
    results_free(results);
}

/* The assembly is still open here. A mistake in the settings is reported later, once. */
static void finish_unit(void *, void *context)
{
    const parent *self = (const parent *)context;
    struct options options;
    if (options_for_source(&options, &self->options, invocation_source(self->compile), NULL) &&
        options.embed && !options.skip && !seen_error() && invocation_has_output() &&
        !is_probe(self)) {
        g_auto(GStrv) command = worker_command(self, NULL);
        embed_unit(command, MAX(self->input_copy, 0));
    }
    options_clear(&options);
}

void parent_start(const plugin_name_args *plugin)
{
    parent *self = g_new0(parent, 1);
    self->plugin = plugin;
    self->options = options_default(SCOPE_COMPILE);
    self->compile = invocation_take(plugin->base_name, plugin->full_name);
    self->input_copy = -1;
    if (!read_options(self))
        return;
    if (self->compile.preprocesses_only)
        return ccache_inform(plugin, &self->compile, &self->options);
    if (names_standard_input(self->compile.input))
        self->input_copy = copy_standard_input();
    register_callback(plugin->base_name, PLUGIN_FINISH_UNIT, finish_unit, self);
    register_callback(plugin->base_name, PLUGIN_START_UNIT, start_unit, NULL);
    pragma_accept(plugin->base_name);
    register_callback(plugin->base_name, PLUGIN_FINISH, finish, self);
}
