#include "driver/shadow.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/cfa/storage.h"
#include "analysis/system/process.h"
#include "driver/installation.h"
#include "analysis/options/shadow_flags.h"

enum attempt {
    WITH_ASSERTS,
    WITHOUT_ASSERTS,
    WITHOUT_PLUGIN /* tells a wrong source from one that only the shadow compile refuses */
};

static char **command_for(const struct job *job, enum attempt attempt, int unit_file)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)job->compiler);
    g_strv_builder_addv(command, (const char **)shadow_flags);
    g_strv_builder_add_many(command, "-o", "/dev/null", NULL);
    if (attempt == WITHOUT_PLUGIN)
        return g_strv_builder_end(command);

    g_autofree char *plugin = installed_path("vouch.so");
    g_autofree char *load = g_strconcat("-fplugin=", plugin, NULL);
    g_autofree char *write =
        g_strdup_printf("-fplugin-arg-vouch-shadow=/proc/self/fd/%d", unit_file);
    g_autofree char *self = g_file_read_link("/proc/self", NULL);
    g_autofree char *owner =
        g_strdup_printf("-fplugin-arg-vouch-shadow-owner=/proc/%s/root", self ?: "self");
    g_strv_builder_add_many(command, load, write, owner, NULL);
    if (job->trace)
        g_strv_builder_add(command, "-fplugin-arg-vouch-shadow-trace");
    g_autofree char *list = g_strconcat("-fplugin-arg-vouch-shadow-files=", job->file_list, NULL);
    if (job->file_list)
        g_strv_builder_add(command, list);
    /* After one error, the first attempt's others would only take time. */
    g_strv_builder_add(command, attempt == WITHOUT_ASSERTS ? "-fplugin-arg-vouch-shadow-plain"
                                                           : "-Wfatal-errors");
    return g_strv_builder_end(command);
}

static bool mentions(const struct process *compiler, const char *text)
{
    return strstr(compiler->errors, text) != NULL;
}

static char *limit_reached(const struct job *job, const struct process *compiler, double seconds)
{
    const double clock_error = 0.05;
    if (seconds + clock_error >= compiler->cpu_seconds)
        return job_time_reason(job);
    if (mentions(compiler, "out of memory") || mentions(compiler, "memory exhausted") ||
        mentions(compiler, "failed to allocate") || mentions(compiler, "failed to map segment"))
        return job_memory_reason(job);
    return NULL;
}

/* Fails when there is no point in another attempt. */
static bool run_compiler(const struct job *job, enum attempt attempt, int unit_file,
                         struct process *compiler, GError **error)
{
    g_auto(GStrv) command = command_for(job, attempt, unit_file);
    g_autoptr(GError) problem = NULL;
    double start = cpu_seconds_used();
    process_clear(compiler);
    *compiler = (struct process){.command = command,
                                 .input = job->input,
                                 .shared = unit_file,
                                 .cpu_seconds = (uint32_t)MAX(1, job->deadline - start),
                                 .data_mebibytes = job->options->memory_mebibytes};
    bool ran = process_run(compiler, &problem);
    compiler->command = NULL;
    if (!ran) {
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "cannot run the compiler: %s", problem->message);
        return false;
    }
    if (process_succeeded(compiler))
        return true;
    g_autofree char *reason = limit_reached(job, compiler, cpu_seconds_used() - start);
    if (reason)
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "%s while reading the source", reason);
    return !reason;
}

static char *first_error(const struct process *compiler)
{
    g_auto(GStrv) lines = g_strsplit(compiler->errors, "\n", -1);
    for (char **line = lines; *line; line++)
        if (strstr(*line, "error"))
            return g_strdup(*line);
    return process_ending(compiler);
}

/* GCC's driver reports the end of its compiler in words. */
static bool was_killed(const struct process *compiler)
{
    if (WIFSIGNALED(compiler->status))
        return WTERMSIG(compiler->status) == SIGKILL || WTERMSIG(compiler->status) == SIGTERM ||
               WTERMSIG(compiler->status) == SIGINT;
    return mentions(compiler, "fatal error: ") && mentions(compiler, "signal terminated program");
}

static bool has_crashed(const struct process *compiler)
{
    return WIFSIGNALED(compiler->status) || mentions(compiler, "internal compiler error");
}

static void explain_failure(const struct job *job, struct process *compiler, GError **error)
{
    bool crashed = has_crashed(compiler);
    g_autofree char *cause = first_error(compiler);
    if (was_killed(compiler)) {
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "the shadow compile was stopped: %s", cause);
        return;
    }
    if (!run_compiler(job, WITHOUT_PLUGIN, 0, compiler, error))
        return;
    g_autofree char *lack = job_memory_reason(job);
    if (has_crashed(compiler))
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP,
                    "the compiler crashed; perhaps the source nests too deeply, or %s", lack);
    else if (!process_succeeded(compiler))
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "the source does not compile:\n%s",
                    g_strchomp(compiler->errors));
    else
        g_set_error(error, JOB_ERROR, crashed ? JOB_FAULT : JOB_GAVE_UP,
                    "the shadow compile failed: %s", cause);
}

static bool write_unit(const struct job *job, int unit_file, bool *lost_asserts, GError **error)
{
    struct process compiler = {0};
    bool ran = run_compiler(job, WITH_ASSERTS, unit_file, &compiler, error);
    /* Only an error in the source is a reason to do without them, which the cache would remember.
     */
    *lost_asserts =
        ran && !process_succeeded(&compiler) && !has_crashed(&compiler) && !was_killed(&compiler);
    if (*lost_asserts)
        ran = run_compiler(job, WITHOUT_ASSERTS, unit_file, &compiler, error);
    bool written = ran && process_succeeded(&compiler);
    if (written && job->trace)
        *job->trace = g_steal_pointer(&compiler.output);
    if (ran && !written)
        explain_failure(job, &compiler, error);
    process_clear(&compiler);
    return written;
}

GBytes *shadow_compile(const struct job *job, bool *lost_asserts, GError **error)
{
    int unit_file = memory_file_new(error);
    if (unit_file < 0)
        return NULL;
    GBytes *unit =
        write_unit(job, unit_file, lost_asserts, error) ? memory_file_map(unit_file) : NULL;
    close(unit_file);
    return unit;
}

struct unit *shadow_unit(const struct options *options, char **compiler, GError **error)
{
    struct job job = {.options = options,
                      .compiler = compiler,
                      .deadline = cpu_seconds_used() + options->timeout_seconds};
    bool lost_asserts = false;
    g_autoptr(GBytes) bytes = shadow_compile(&job, &lost_asserts, error);
    return bytes ? unit_deserialise(bytes, error) : NULL;
}
