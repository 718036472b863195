/* `vouch validate`: supplies the judge with a compiler and a verifier. */
#include "driver/validate.h"

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "driver/commands.h"
#include "driver/installation.h"
#include "driver/verify.h"
#include "witness/read.h"
#include "witness/validate/expression.h"

struct bench {
    struct laboratory laboratory;
    const struct arguments *arguments;
    const struct verifier *verifier;
};

/* The text comes on standard input, and finds the headers beside the file that it stands for. */
static char **command_for(const struct arguments *arguments, const char *stage)
{
    const char *file = arguments->files->pdata[0];
    g_autofree char *folder = g_path_get_dirname(file);
    g_autoptr(GStrvBuilder) command = compiler_command(&arguments->options, arguments->flags);
    g_strv_builder_add_many(command, stage, "-w", "-iquote", folder, "-x",
                            g_str_has_suffix(file, ".i") ? "cpp-output" : "c", "-", NULL);
    return g_strv_builder_end(command);
}

static int file_holding(const GString *text, GError **error)
{
    int file = memory_file_new(error);
    if (file < 0 || write(file, text->str, text->len) == (ssize_t)text->len)
        return file;
    g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "there is no memory for the program's text");
    close(file);
    return -1;
}

static struct process compiler_process(const struct options *options, char **command)
{
    return (struct process){.command = command,
                            .cpu_seconds =
                                (uint32_t)MAX(1, options->timeout_seconds - cpu_seconds_used()),
                            .data_mebibytes = options->memory_mebibytes};
}

static char *complaints(const struct laboratory *laboratory, const GString *text)
{
    const struct arguments *arguments = ((const struct bench *)laboratory)->arguments;
    g_auto(GStrv) command = command_for(arguments, "-fsyntax-only");
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    struct process compiler = compiler_process(&arguments->options, command);
    compiler.environment = environment;
    compiler.input = file_holding(text, NULL);
    if (compiler.input < 0)
        return NULL;
    char *errors = process_run(&compiler, NULL) && !process_succeeded(&compiler)
                       ? g_strdup(compiler.errors)
                       : NULL;
    close(compiler.input);
    process_clear(&compiler);
    return errors;
}

static struct results *verify_text(const struct laboratory *laboratory, const GString *text,
                                   const struct options *options, double share)
{
    g_autoptr(GError) error = NULL;
    const struct bench *bench = (const struct bench *)laboratory;
    g_auto(GStrv) command = command_for(bench->arguments, "-S");
    double used = cpu_seconds_used();
    struct job job = {.options = options,
                      .compiler = command,
                      .input = file_holding(text, &error),
                      .deadline = used + (options->timeout_seconds - used) * share};
    struct results *results =
        job.input < 0 ? NULL : bench->verifier->verify(bench->verifier->data, &job, &error);
    if (job.input >= 0)
        close(job.input);
    if (!results) {
        results = results_new();
        results->incomplete =
            g_strdup_printf("with the witness written into it, %s", error->message);
    }
    return results;
}

/* Runs the compiler on the file itself, and returns its output. */
static char *compile_original(const struct arguments *arguments, const char *stage, GError **error)
{
    g_autoptr(GStrvBuilder) builder = compiler_command(&arguments->options, arguments->flags);
    g_strv_builder_add_many(builder, stage, "-dD", "-w", NULL);
    compiler_add_source(builder, arguments->files->pdata[0]);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    struct process compiler = compiler_process(&arguments->options, command);
    char *output = NULL;
    if (!process_run(&compiler, error))
        g_prefix_error(error, "cannot run the compiler: ");
    else if (process_succeeded(&compiler))
        output = g_strdup(compiler.output ?: "");
    else
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "the source does not compile:\n%s",
                    g_strchomp(compiler.errors));
    process_clear(&compiler);
    return output;
}

static enum exit_status announce(struct judgement judgement)
{
    static const char *const words[] = {"confirmed", "rejected", "unknown"};
    static const enum exit_status statuses[] = {STATUS_YES, STATUS_NO, STATUS_UNKNOWN};
    g_autofree char *reason = printable_line(judgement.reason);
    printf("%s\nwitness: %s\n", reason, words[judgement.validity]);
    g_free(judgement.reason);
    return statuses[judgement.validity];
}

bool validate_witness(const struct witness *witness, const struct source *source,
                      const struct arguments *arguments, const struct verifier *verifier,
                      struct judgement *judgement, GError **error)
{
    g_autofree char *silence = compile_original(arguments, "-fsyntax-only", error);
    g_autofree char *preprocessed = silence ? compile_original(arguments, "-E", error) : NULL;
    if (!preprocessed)
        return false;
    witness_note_stale_hash(witness, source);
    g_autoptr(GHashTable) macros = macros_from_definitions(preprocessed);
    g_autoptr(GHashTable) uncompilable =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct outline *outline = outline_new(source);
    struct submission submission = {witness, outline,      &arguments->options,
                                    macros,  uncompilable, witness_fits_source(witness, source)};
    struct bench bench = {{complaints, verify_text}, arguments, verifier};
    *judgement = judge(&submission, &bench.laboratory);
    outline_free(outline);
    return true;
}

static struct results *verify_job(G_GNUC_UNUSED void *data, const struct job *job, GError **error)
{
    return verify(job, error);
}

static void give_up(G_GNUC_UNUSED int signal_number)
{
    static const char answer[] =
        "the time limit was reached while reading the witness\nwitness: unknown\n";
    _exit(write(STDOUT_FILENO, answer, sizeof answer - 1) < 0 ? STATUS_WRONG_CALL : STATUS_UNKNOWN);
}

/* The analyses have limits of their own. This one is for the work between them. */
static void limit_own_time(const struct options *options)
{
    signal(SIGPROF, give_up);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = options->timeout_seconds}, NULL);
}

enum exit_status command_validate(struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    struct options *options = &arguments->options;
    if (!options->witness_file || arguments->files->len != 1)
        return refuse_call("'vouch validate' needs --witness WITNESS and one C file");
    const char *file = arguments->files->pdata[0];
    if (!require_readable(options->witness_file, &error) || !require_readable(file, &error))
        return refuse_call("%s", error->message);
    limit_own_time(options);
    struct witness *witness = witness_read(options->witness_file, &error);
    struct source *source = witness && witness_adopt_settings(witness, options, &error)
                                ? source_read(file, &error)
                                : NULL;
    struct judgement judgement;
    bool is_judged =
        source && validate_witness(witness, source, arguments, &(struct verifier){verify_job, NULL},
                                   &judgement, &error);
    enum exit_status status = is_judged ? announce(judgement) : refuse_call("%s", error->message);
    source_free(source);
    witness_free(witness);
    return status;
}
