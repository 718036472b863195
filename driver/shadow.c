#include "driver/shadow.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>

#include "analysis/system/process.h"
#include "driver/installation.h"
#include "plugin/shadow/flags.h"

enum attempt {
    WITH_ASSERTS,
    WITHOUT_ASSERTS,
    WITHOUT_PLUGIN /* tells a wrong source from one that only the shadow compile refuses */
};

static char **command_for(const struct job *job, enum attempt attempt, const char *unit_path)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)job->compiler);
    g_strv_builder_addv(command, (const char **)shadow_flags);
    g_strv_builder_add_many(command, "-o", "/dev/null", NULL);
    if (attempt == WITHOUT_PLUGIN)
        return g_strv_builder_end(command);

    g_autofree char *plugin = installed_path("vouch.so");
    g_autofree char *load = g_strconcat("-fplugin=", plugin, NULL);
    g_autofree char *write = g_strconcat("-fplugin-arg-vouch-shadow=", unit_path, NULL);
    g_strv_builder_add_many(command, load, write, NULL);
    if (attempt == WITHOUT_ASSERTS)
        g_strv_builder_add(command, "-fplugin-arg-vouch-shadow-plain");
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
static bool run_compiler(const struct job *job, enum attempt attempt, const char *unit_path,
                         struct process *compiler, GError **error)
{
    g_auto(GStrv) command = command_for(job, attempt, unit_path);
    g_autoptr(GError) problem = NULL;
    double start = cpu_seconds_used();
    process_clear(compiler);
    *compiler = (struct process){.command = command,
                                 .input = job->input,
                                 .cpu_seconds = (uint32_t)MAX(1, job->deadline - start),
                                 .data_mebibytes = job->options->memory_mebibytes,
                                 .discards_output = true};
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

static bool has_crashed(const struct process *compiler)
{
    return WIFSIGNALED(compiler->status) || mentions(compiler, "internal compiler error");
}

static void explain_failure(const struct job *job, struct process *compiler, GError **error)
{
    bool crashed = has_crashed(compiler);
    g_autofree char *cause = first_error(compiler);
    if (!run_compiler(job, WITHOUT_PLUGIN, NULL, compiler, error))
        return;
    if (has_crashed(compiler))
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "the compiler crashed, most likely because the memory limit of %u MiB was reached", job->options->memory_mebibytes);
    else if (!process_succeeded(compiler))
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "the source does not compile:\n%s",
                    g_strchomp(compiler->errors));
    else
        g_set_error(error, JOB_ERROR, crashed ? JOB_FAULT : JOB_GAVE_UP,
                    "the shadow compile failed: %s", cause);
}

static bool write_unit(const struct job *job, const char *unit_path, bool *lost_asserts,
                       GError **error)
{
    struct process compiler = {0};
    bool ran = run_compiler(job, WITH_ASSERTS, unit_path, &compiler, error);
    *lost_asserts = ran && !process_succeeded(&compiler);
    if (*lost_asserts)
        ran = run_compiler(job, WITHOUT_ASSERTS, unit_path, &compiler, error);
    bool written = ran && process_succeeded(&compiler);
    if (ran && !written)
        explain_failure(job, &compiler, error);
    process_clear(&compiler);
    return written;
}

GBytes *shadow_compile(const struct job *job, bool *lost_asserts, GError **error)
{
    g_autofree char *unit_path = NULL;
    int file = g_file_open_tmp("vouch-XXXXXX.unit", &unit_path, error);
    if (file < 0)
        return NULL;
    g_close(file, NULL);
    char *contents = NULL;
    size_t length = 0;
    bool read = write_unit(job, unit_path, lost_asserts, error) &&
                g_file_get_contents(unit_path, &contents, &length, error);
    g_unlink(unit_path);
    return read ? g_bytes_new_take(contents, length) : NULL;
}
