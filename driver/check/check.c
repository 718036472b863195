/* `vouch check`: each file is verified as a unit of its own, and the worst verdict is the last
   line. */
#include <stdio.h>
#include <unistd.h>

#include "analysis/options/settings.h"
#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "driver/commands.h"
#include "driver/dump.h"
#include "driver/executor/batch.h"
#include "driver/installation.h"
#include "driver/terminal.h"
#include "driver/verify.h"
#include "driver/check/whole.h"
#include "witness/files.h"

/* Takes over the results. */
static enum exit_status show(const char *file, struct results *results,
                             const struct options *options, const GError *refusal)
{
    if (!results)
        return refuse_call("%s", refusal->message);
    terminal_show(file, results, options);
    enum exit_status status = status_of(results);
    results_free(results);
    return status;
}

static void remove_witnesses(const struct job *job)
{
    if (job->witness_folder && job->source)
        witness_remove_files(job->witness_folder, job->source);
}

static enum exit_status run_job(const struct job *job, const char *file)
{
    g_autoptr(GError) error = NULL;
    if (job->options->dump_cfa)
        return dump_automata(job, &error) ? STATUS_YES : refuse_call("%s", error->message);
    remove_witnesses(job);
    struct results *results = verify(job, &error);
    return show(file, results, job->options, error);
}

/* The command makes no object, so it leaves witnesses only when it is asked to. */
static const char *witness_folder(const struct options *options)
{
    if (options->witness_folder)
        return options->witness_folder;
    return options->witnesses_chosen && options->witness_formats ? "." : NULL;
}

/* The files that are left share the time that is left, unless the settings give one its own. */
static double seconds_for(const struct options *options, unsigned files_left)
{
    bool is_shared = options_were_given(options, "timeout") ||
                     options->timeout_seconds == options_default(SCOPE_CHECK).timeout_seconds;
    return is_shared ? (options->timeout_seconds - cpu_seconds_used()) / files_left
                     : options->timeout_seconds;
}

static enum exit_status skip(const char *file)
{
    printf("%s: skipped, as the option 'skip' asks\n", file);
    return STATUS_UNKNOWN;
}

/* The caller frees its compiler. */
static struct job job_for(const struct options *options, char **flags, const char *file)
{
    bool is_piped = names_standard_input(file);
    return (struct job){.options = options,
                        .source = is_piped ? NULL : file,
                        .witness_folder = witness_folder(options),
                        .compiler = compiler_command_for(options, flags, file),
                        .input = is_piped ? MAX(copy_standard_input(), 0) : 0,
                        .shows_progress = isatty(STDERR_FILENO)};
}

static enum exit_status check_under(const struct options *options,
                                    const struct arguments *arguments, unsigned index)
{
    const char *file = arguments->files->pdata[index];
    if (options->skip)
        return skip(file);
    struct job job = job_for(options, arguments->flags, file);
    job.deadline = cpu_seconds_used() + seconds_for(options, arguments->files->len - index);
    enum exit_status status = run_job(&job, file);
    g_strfreev(job.compiler);
    return status;
}

static enum exit_status check_file(const struct arguments *arguments, unsigned index)
{
    g_autoptr(GError) error = NULL;
    struct options options;
    enum exit_status status =
        options_for_source(&options, &arguments->options, arguments->files->pdata[index], &error)
            ? check_under(&options, arguments, index)
            : refuse_call("%s", error->message);
    options_clear(&options);
    return status;
}

struct together {
    GArray *items;    /* of struct batch_item */
    GPtrArray *files; /* one for each */
    enum exit_status worst;
};

static void show_item(void *data, guint index, struct results *results, const GError *error)
{
    struct together *together = data;
    const struct job *job = &g_array_index(together->items, struct batch_item, index).job;
    together->worst = worse_status(
        together->worst, show(together->files->pdata[index], results, job->options, error));
}

static void add_item(struct together *together, struct options *options,
                     const struct arguments *arguments, char *file)
{
    g_autoptr(GError) error = NULL;
    if (!options_for_source(options, &arguments->options, file, &error)) {
        together->worst = refuse_call("%s", error->message);
    } else if (options->skip) {
        together->worst = skip(file);
    } else {
        struct batch_item item = {job_for(options, arguments->flags, file), NULL};
        remove_witnesses(&item.job);
        g_array_append_val(together->items, item);
        g_ptr_array_add(together->files, file);
    }
}

/* Each file has its whole timeout, since what the others leave would depend on the jobs. */
static enum exit_status check_together(const struct arguments *arguments,
                                       const struct execution *execution)
{
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    struct together together = {items, files, STATUS_YES};
    guint count = arguments->files->len;
    g_autofree struct options *options = g_new0(struct options, count);
    for (guint index = 0; index < count && together.worst != STATUS_WRONG_CALL; index++)
        add_item(&together, &options[index], arguments, arguments->files->pdata[index]);
    if (together.worst != STATUS_WRONG_CALL)
        batch_verify(execution, items, show_item, &together);
    FOR_EACH(struct batch_item, item, items)
        g_strfreev(item->job.compiler);
    for (guint index = 0; index < count; index++)
        options_clear(&options[index]);
    return together.worst;
}

static bool are_readable(const GPtrArray *files, GError **error)
{
    for (unsigned index = 0; index < files->len; index++)
        if (!names_standard_input(files->pdata[index]) &&
            !require_readable(files->pdata[index], error))
            return false;
    return true;
}

static bool have_distinct_witnesses(const GPtrArray *files, GError **error)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned index = 0; index < files->len; index++) {
        const char *file = files->pdata[index];
        g_autofree char *stem = source_stem(file);
        const char *owner = g_hash_table_lookup(owners, stem);
        if (owner) {
            g_set_error(error, JOB_ERROR, JOB_REFUSED,
                        "the witnesses of '%s' would replace those of '%s'; check them into "
                        "separate folders",
                        file, owner);
            return false;
        }
        g_hash_table_insert(owners, g_steal_pointer(&stem), (void *)file);
    }
    return true;
}

enum exit_status command_check(struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    if (arguments->build_folder)
        return print_verdict(check_build(arguments));
    if (!arguments->files->len)
        return refuse_call("'vouch check' needs a C file");
    if (!are_readable(arguments->files, &error) ||
        (witness_folder(&arguments->options) && !have_distinct_witnesses(arguments->files, &error)))
        return refuse_call("%s", error->message);

    struct execution execution = execution_of(&arguments->options);
    if (execution.shares)
        return refuse_call("'--shares' cuts up a joined program, so it needs '-p' or 'vouch link'");
    if (execution.is_chosen && !arguments->options.dump_cfa)
        return print_verdict(check_together(arguments, &execution));
    enum exit_status worst = STATUS_YES;
    for (unsigned index = 0; index < arguments->files->len && worst != STATUS_WRONG_CALL; index++)
        worst = worse_status(worst, check_file(arguments, index));
    return arguments->options.dump_cfa ? worst : print_verdict(worst);
}
