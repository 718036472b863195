/* `vouch check`: each file is verified as a unit of its own, and the worst verdict is the last
   line. */
#include <stdio.h>
#include <unistd.h>

#include "analysis/options/settings.h"
#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "driver/commands.h"
#include "driver/dump.h"
#include "driver/installation.h"
#include "driver/terminal.h"
#include "driver/verify.h"
#include "driver/whole.h"
#include "witness/files.h"

static enum exit_status run_job(const struct job *job, const char *file)
{
    g_autoptr(GError) error = NULL;
    if (job->options->dump_cfa)
        return dump_automata(job, &error) ? STATUS_YES : refuse_call("%s", error->message);
    if (job->witness_folder && job->source)
        witness_remove_files(job->witness_folder, job->source);
    struct results *results = verify(job, &error);
    if (!results)
        return refuse_call("%s", error->message);
    terminal_show(file, results, job->options);
    enum exit_status status = status_of(results);
    results_free(results);
    return status;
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

static enum exit_status check_under(const struct options *options,
                                    const struct arguments *arguments, unsigned index)
{
    const char *file = arguments->files->pdata[index];
    if (options->skip) {
        printf("%s: skipped, as the option 'skip' asks\n", file);
        return STATUS_UNKNOWN;
    }
    g_auto(GStrv) compiler = compiler_command_for(options, arguments->flags, file);
    double seconds = seconds_for(options, arguments->files->len - index);
    bool is_piped = names_standard_input(file);
    struct job job = {.options = options,
                      .source = is_piped ? NULL : file,
                      .witness_folder = witness_folder(options),
                      .compiler = compiler,
                      .input = is_piped ? MAX(copy_standard_input(), 0) : 0,
                      .deadline = cpu_seconds_used() + seconds,
                      .shows_progress = isatty(STDERR_FILENO)};
    return run_job(&job, file);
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

    enum exit_status worst = STATUS_YES;
    for (unsigned index = 0; index < arguments->files->len && worst != STATUS_WRONG_CALL; index++)
        worst = worse_status(worst, check_file(arguments, index));
    return arguments->options.dump_cfa ? worst : print_verdict(worst);
}
