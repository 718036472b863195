/* Submitting. Task N of an array reads N.request, and leaves N.answer and N.errors. */
#include "driver/executor/slurm.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "driver/executor/frame.h"
#include "driver/executor/queue.h"
#include "driver/installation.h"

enum {
    USUAL_ARRAY_SIZE = 1001, /* Slurm's default */
    LARGEST_ARRAY = 4000,    /* well within its default MaxJobCount */
    CLOCK_PER_CPU = 2,
    SPARE_SECONDS = 60,
    SPARE_MEBIBYTES = 256
};

/* Paths are its arguments, and never part of its text. The limits are directives, over which the
   user's flags and SBATCH_ variables win. */
#define SCRIPT                                                                                     \
    "#!/bin/sh\n"                                                                                  \
    "#SBATCH --ntasks=1\n"                                                                         \
    "#SBATCH --cpus-per-task=1\n"                                                                  \
    "#SBATCH --time=%" G_GUINT64_FORMAT "\n"                                                       \
    "%s"                                                                                           \
    "task=$1/$SLURM_ARRAY_TASK_ID\n"                                                               \
    "exec 2>\"$task.errors\"\n"                                                                    \
    "\"$2\" worker <\"$task.request\" >\"$task.part\"\n"                                           \
    "status=$?\n"                                                                                  \
    "[ \"$status\" -gt 3 ] || mv \"$task.part\" \"$task.answer\"\n"                                \
    "exit \"$status\"\n"

struct submitter {
    const struct execution *execution;
    guint capacity; /* of one array */
    bool omits_memory;
};

static guint configured_number(const char *configuration, const char *name, guint usual)
{
    g_autofree char *pattern = g_strconcat("\\b", name, " *= *(\\d{1,9})", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, configuration, 0, &match))
        return usual;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    return (guint)g_ascii_strtoull(digits, NULL, 10);
}

static guint find_capacity(const struct execution *execution)
{
    struct process scontrol;
    bool is_known = slurm_run(&scontrol, (char *[]){"scontrol", "show", "config", NULL},
                              execution->patience_seconds, NULL);
    const char *configuration = is_known ? scontrol.output : "";
    guint size = configured_number(configuration, "MaxArraySize", USUAL_ARRAY_SIZE);
    guint tasks = configured_number(configuration, "max_array_tasks", size);
    process_clear(&scontrol);
    return MIN(MIN(size, tasks), LARGEST_ARRAY);
}

static bool refuse_writing(const struct array *array, GError **error)
{
    g_set_error(error, JOB_ERROR, JOB_REFUSED, "cannot write in '%s': %s", array->spool.folder,
                g_strerror(errno));
    return false;
}

static bool write_requests(const struct array *array, GError **error)
{
    for (guint index = 0; index < array->count; index++) {
        g_autofree char *path = array_path(array, index, "request");
        g_autoptr(GBytes) request = assignment_request(array->assignments[index]);
        int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        bool is_written = file >= 0 && frame_write(file, FRAME_REQUEST, request);
        if (file < 0 || close(file) != 0 || !is_written)
            return refuse_writing(array, error);
    }
    return true;
}

/* A task that was lost may have run out of time on a slow node, so it gets more. */
static char *script_of(const struct submitter *submitter, const struct array *array)
{
    uint64_t seconds = 0, mebibytes = 0;
    for (guint index = 0; index < array->count; index++) {
        const struct assignment *assignment = array->assignments[index];
        const struct options *options = assignment->job->options;
        seconds = MAX(seconds, (uint64_t)options->timeout_seconds * CLOCK_PER_CPU *
                                   (assignment->losses + 1));
        mebibytes = MAX(mebibytes, options->memory_mebibytes);
    }
    g_autofree char *memory =
        g_strdup_printf("#SBATCH --mem=%" G_GUINT64_FORMAT "M\n", mebibytes + SPARE_MEBIBYTES);
    return g_strdup_printf(SCRIPT, (seconds + SPARE_SECONDS + 59) / 60,
                           submitter->omits_memory ? "" : memory);
}

static char **sbatch_command(const struct array *array, const char *script)
{
    const struct execution *execution = array->execution;
    g_auto(GStrv) flags = NULL;
    if (execution->words)
        g_shell_parse_argv(execution->words, NULL, &flags, NULL);
    g_autoptr(GString) range = g_string_new(NULL);
    g_string_printf(range, "--array=0-%u", array->count - 1);
    if (execution->jobs)
        g_string_append_printf(range, "%%%u", execution->jobs);
    g_autofree char *name = g_strconcat("--job-name=", array->spool.job_name, NULL);
    g_autofree char *vouch = installed_path("vouch");
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "sbatch", "--no-requeue", "--output=/dev/null", NULL);
    if (flags)
        g_strv_builder_addv(command, (const char **)flags);
    g_strv_builder_add_many(command, "--parsable", range->str, name, script, array->spool.folder,
                            vouch, NULL);
    return g_strv_builder_end(command);
}

/* A site's wrapper may print more than "NUMBER" or "NUMBER;CLUSTER". */
static bool read_job_number(struct array *array, const char *output, GError **error)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^(\\d+)(?:;(\\S{1,200}))?\\r?$", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, output, 0, &match)) {
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "'sbatch' gave no job number");
        return false;
    }
    array->number = g_match_info_fetch(match, 1);
    g_autofree char *cluster = g_match_info_fetch(match, 2);
    if (cluster && *cluster)
        spool_name_cluster(&array->spool, cluster);
    return true;
}

/* Whether asking for less may help. Limits on a user's jobs show only when one is met, and a
   cluster that does not count memory refuses any amount. The worker keeps to its limit anyhow. */
static bool asks_for_less(struct submitter *submitter, struct array *array, const char *errors)
{
    if (!submitter->omits_memory && strstr(errors, "Memory specification"))
        return submitter->omits_memory = true;
    if (array->count == 1 || !g_regex_match_simple("array|submit|temporarily|queue full", errors,
                                                   G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return false;
    submitter->capacity = array->count /= 2;
    return true;
}

static bool submit(struct submitter *submitter, struct array *array, GError **error)
{
    g_autofree char *path = g_build_filename(array->spool.folder, "task.sh", NULL);
    g_autofree char *script = script_of(submitter, array);
    if (!g_file_set_contents(path, script, -1, NULL))
        return refuse_writing(array, error);
    g_auto(GStrv) command = sbatch_command(array, path);
    struct process sbatch;
    g_autoptr(GError) problem = NULL;
    bool is_submitted = false;
    if (slurm_run(&sbatch, command, array->execution->patience_seconds, &problem))
        is_submitted = read_job_number(array, sbatch.output, error);
    else if (sbatch.errors && asks_for_less(submitter, array, sbatch.errors))
        is_submitted = submit(submitter, array, error);
    else
        g_propagate_error(error, g_steal_pointer(&problem));
    process_clear(&sbatch);
    return is_submitted;
}

static bool run_array(struct submitter *submitter, struct array *array, GError **error)
{
    if (!array->count) {
        g_set_error(error, JOB_ERROR, JOB_REFUSED,
                    "this cluster allows no job arrays, since its MaxArraySize is 0; try "
                    "--executor 'command:srun --quiet'");
        return false;
    }
    if (!spool_open(&array->spool, array->execution, error))
        return false;
    bool is_submitted = write_requests(array, error) && submit(submitter, array, error);
    spool_close(&array->spool, is_submitted && array_await(array));
    g_free(array->number);
    return is_submitted;
}

void slurm_attempt(const struct execution *execution, const GPtrArray *assignments,
                   void (*tick)(void *data), void *data)
{
    struct submitter submitter = {execution, find_capacity(execution), false};
    g_autoptr(GError) error = NULL;
    guint next = 0;
    while (next < assignments->len && !error) {
        struct array array = {execution, (struct assignment **)assignments->pdata + next,
                              MIN(submitter.capacity, assignments->len - next), .tick = tick,
                              .data = data};
        next += run_array(&submitter, &array, &error) ? array.count : 0;
    }
    for (; next < assignments->len; next++)
        assignment_hear(assignments->pdata[next], NULL, error);
}
