#include "driver/trial.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "analysis/system/scratch.h"
#include "driver/installation.h"
#include "driver/job.h"
#include "witness/files.h"
#include "witness/replay/evidence.h"
#include "witness/replay/harness.h"
#include "witness/replay/patch.h"

enum {
    STACK_BYTES = 256 << 20,
    WALL_SECONDS_PER_CPU_SECOND = 3,
    COMPILER_SECONDS = 120
};

struct trial {
    const struct plan *plan;
    const struct arguments *arguments;
    const char *source;
    char *folder; /* temporary: the program runs there */
    char *harness, *patched, *program;
};

static GStrvBuilder *start_command(const struct trial *trial)
{
    GStrvBuilder *command = compiler_command(trial->plan->options, trial->arguments->flags);
    g_strv_builder_add_many(command, "-w", "-O0", NULL);
    return command;
}

/* Returns its standard output. If it is killed, its temporary files go with ours. */
static char *run_compiler(const struct trial *trial, char **command, GError **error)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", trial->folder, TRUE);
    struct process compiler = {
        .command = command, .environment = environment, .cpu_seconds = COMPILER_SECONDS};
    if (process_run(&compiler, error) && !process_succeeded(&compiler))
        g_set_error(error, JOB_ERROR, JOB_REFUSED,
                    "the program cannot be built with its harness:\n%s",
                    g_strchomp(compiler.errors));
    char *output = process_succeeded(&compiler) ? g_steal_pointer(&compiler.output) : NULL;
    process_clear(&compiler);
    return output;
}

static bool write_patched(const struct trial *trial, GError **error)
{
    g_autoptr(GStrvBuilder) builder = start_command(trial);
    g_strv_builder_add_many(builder, "-E", "-x", "c", trial->source, NULL);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *preprocessed = run_compiler(trial, command, error);
    g_autofree char *text = preprocessed ? patch_program(trial->plan, preprocessed) : NULL;
    return text && g_file_set_contents(trial->patched, text, -1, error);
}

static char **build_command(const struct trial *trial, const char *extra_flag)
{
    g_autoptr(GStrvBuilder) command = start_command(trial);
    g_strv_builder_add_many(command, "-g", "-fno-builtin", "-fno-stack-protector",
                            "-ftrivial-auto-var-init=zero", extra_flag, NULL);
    evidence_add_flags(command, trial->plan->options->properties);
    compiler_add_source(command, trial->patched ?: trial->source);
    compiler_add_source(command, trial->harness);
    harness_add_link_flags(command, trial->plan);
    g_strv_builder_add_many(command, "-o", trial->program, NULL);
    return g_strv_builder_end(command);
}

static void print_command(char **command)
{
    fputs("Build the harness again with:\n   ", stdout);
    for (; *command; command++) {
        g_autofree char *quoted = g_shell_quote(*command);
        printf(" %s",
               g_regex_match_simple("^[-\\w=,./]+$", *command, G_REGEX_RAW, 0) ? *command : quoted);
    }
    putchar('\n');
}

static bool build_with(const struct trial *trial, const char *extra_flag, GError **error)
{
    g_auto(GStrv) command = build_command(trial, extra_flag);
    g_autofree char *output = run_compiler(trial, command, error);
    if (output && trial->plan->options->keep)
        print_command(command);
    return output != NULL;
}

static bool build(const struct trial *trial, GError **error)
{
    g_autofree char *harness = harness_text(trial->plan);
    if (!g_file_set_contents(trial->harness, harness, -1, error) ||
        (trial->patched && !write_patched(trial, error)))
        return false;
    /* The second attempt emits the inline functions that have no external definition. */
    return build_with(trial, NULL, NULL) || build_with(trial, "-fgnu89-inline", error);
}

static char *describe_ending(const struct trial *trial, const struct process *run)
{
    int signal_number = WIFSIGNALED(run->status) ? WTERMSIG(run->status) : 0;
    if (signal_number == SIGXCPU || signal_number == SIGALRM || signal_number == SIGKILL)
        return g_strdup_printf("was stopped at the limit of %u s",
                               trial->plan->options->timeout_seconds);
    struct process silent = {.status = run->status};
    return process_ending(&silent);
}

static bool judge(const struct trial *trial, const struct process *run)
{
    struct evidence evidence = evidence_find(trial->plan, run->errors);
    g_autofree char *expected = evidence.expected;
    g_autofree char *other = evidence.other;
    g_autofree char *ending = describe_ending(trial, run);
    g_autofree char *failure = printable_line(expected ?: other);
    if (expected)
        printf("the run failed as the witness says: %s\n", failure);
    else if (other)
        printf("the run failed in another way: %s\n", failure);
    else
        printf("the run showed no failure, and %s\n", ending);
    return expected != NULL;
}

static bool run_program(const struct trial *trial, bool *reproduced, GError **error)
{
    const struct options *options = trial->plan->options;
    g_autofree char *program = g_canonicalize_filename(trial->program, NULL);
    g_autofree char *limit = g_strdup_printf("hard_rss_limit_mb=%u", options->memory_mebibytes);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "ASAN_OPTIONS", limit, TRUE);
    environment =
        g_environ_unsetenv(g_environ_unsetenv(environment, "UBSAN_OPTIONS"), "LSAN_OPTIONS");
    struct process run = {.command = (char *[]){program, NULL},
                          .environment = environment,
                          .folder = trial->folder,
                          .cpu_seconds = options->timeout_seconds,
                          .wall_seconds = options->timeout_seconds * WALL_SECONDS_PER_CPU_SECOND,
                          .stack_bytes = STACK_BYTES,
                          .discards_output = true};
    if (!process_run(&run, error))
        return false;
    *reproduced = judge(trial, &run);
    process_clear(&run);
    return true;
}

bool trial_run(const struct plan *plan, const struct arguments *arguments, bool *reproduced,
               GError **error)
{
    struct scratch *scratch = scratch_new("vouch-replay-XXXXXX", error);
    if (!scratch)
        return false;
    char *folder = scratch->folder;
    g_autofree char *stem = source_stem(plan->options->witness_file);
    g_autofree char *base = g_build_filename(plan->options->keep ? "." : folder, stem, NULL);
    g_autofree char *harness = g_strconcat(base, ".harness.c", NULL);
    g_autofree char *patched = patch_is_needed(plan) ? g_strconcat(base, ".program.i", NULL) : NULL;
    g_autofree char *program = g_strconcat(base, ".replay", NULL);
    struct trial trial = {plan,    arguments, arguments->files->pdata[0], folder, harness,
                          patched, program};
    bool ran = build(&trial, error) && run_program(&trial, reproduced, error);
    scratch_free(scratch);
    return ran;
}
