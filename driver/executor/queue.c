/* Answers are looked for often, which is cheap. The controller serves everybody, so it is asked
   rarely, and only to learn of the tasks that will never answer. */
#include "driver/executor/queue.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "analysis/results/wording.h"
#include "driver/executor/frame.h"
#include "driver/executor/launcher.h"

#define SECOND G_TIME_SPAN_SECOND

enum {
    /* A pause is this part of the time waited so far, within its bounds. */
    PAUSE_DIVISOR = 4,
    SHORTEST_LOOK = SECOND / 20,
    LONGEST_LOOK = SECOND,
    SHORTEST_QUERY = SECOND / 2,
    LONGEST_QUERY = 30 * SECOND
};

/* The states in which a task will never run again. Any other, a newer Slurm's too, is waited for:
   PENDING, CONFIGURING, RUNNING, COMPLETING, SUSPENDED, STOPPED, SIGNALING, RESIZING, STAGE_OUT,
   REQUEUED and REQUEUE_FED. */
static const char *const final_states[] = {
    "BOOT_FAIL",     "CANCELLED",    "DEADLINE", "FAILED",  "NODE_FAIL",
    "OUT_OF_MEMORY", "PREEMPTED",    "REVOKED",  "TIMEOUT", "RESV_DEL_HOLD",
    "REQUEUE_HOLD",  "SPECIAL_EXIT", NULL};

/* The reasons for which a task stays PENDING until somebody changes it. */
#define HOPELESS_REASONS                                                                           \
    "^(BadConstraints|DependencyNeverSatisfied|InvalidAccount|InvalidQOS|PartitionConfig|"         \
    "PartitionTimeLimit|(QOS|Assoc)Max\\w*PerJob\\w*|.*requeued.held)$"

struct watched {
    bool is_over;
    char *state, *reason; /* as the controller last gave them; NULL once it has forgotten it */
    gint64 gone_since;    /* when it was first seen to be complete or forgotten, or 0 */
};

struct watcher {
    const struct array *array;
    struct watched *tasks;
    guint left, answered;
    gint64 start, last_contact;
    bool has_told;
};

char *array_path(const struct array *array, guint index, const char *extension)
{
    return g_strdup_printf("%s/%u.%s", array->spool.folder, index, extension);
}

static void conclude(struct watcher *watcher, guint index, GBytes *answer, const GError *loss)
{
    struct assignment *assignment = watcher->array->assignments[index];
    assignment_hear(assignment, answer, loss);
    watcher->tasks[index].is_over = true;
    watcher->left--;
    watcher->answered += assignment->is_answered;
}

/* Listing the folder also refreshes what a network file system knows of it. */
static void collect_answers(struct watcher *watcher)
{
    const struct array *array = watcher->array;
    g_autoptr(GDir) listing = g_dir_open(array->spool.folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        char *extension = NULL;
        guint64 index = g_ascii_strtoull(name, &extension, 10);
        if (!g_str_equal(extension, ".answer") || index >= array->count ||
            watcher->tasks[index].is_over)
            continue;
        g_autofree char *path = array_path(array, (guint)index, "answer");
        int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        g_autoptr(GError) loss = NULL;
        g_autoptr(GBytes) answer = frame_read(file, FRAME_ANSWER, &loss);
        close(file);
        conclude(watcher, (guint)index, answer, loss);
    }
}

static void lose(struct watcher *watcher, guint index, const char *what)
{
    const struct array *array = watcher->array;
    g_autofree char *path = array_path(array, index, "errors");
    g_autofree char *errors = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Slurm's task %s_%u %s", array->number, index, what);
    const char *state = watcher->tasks[index].state;
    if (g_file_get_contents(path, &errors, NULL, NULL)) {
        g_autofree char *quote = last_words(errors);
        if (quote)
            g_string_append_printf(text, "; it last said '%s'", quote);
    } else if (!state || g_str_equal(state, "FAILED")) {
        g_string_append(text, "; it wrote nothing in the folder that 'spool' names, which the "
                              "nodes must share");
    }
    g_autoptr(GError) loss = g_error_new_literal(JOB_ERROR, JOB_GAVE_UP, text->str);
    conclude(watcher, index, NULL, loss);
}

static void read_states(struct watcher *watcher, const char *listing)
{
    for (guint index = 0; index < watcher->array->count; index++) {
        g_clear_pointer(&watcher->tasks[index].state, g_free);
        g_clear_pointer(&watcher->tasks[index].reason, g_free);
    }
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(g_strstrip(*line), "|", 3);
        guint64 index = 0;
        if (g_strv_length(fields) < 3 ||
            !g_ascii_string_to_unsigned(fields[0], 10, 0, watcher->array->count - 1, &index,
                                        NULL) ||
            watcher->tasks[index].state)
            continue;
        watcher->tasks[index].state = printable_line(fields[1]);
        watcher->tasks[index].reason = printable_line(fields[2]);
    }
}

static bool query_states(struct watcher *watcher, GError **error)
{
    const struct array *array = watcher->array;
    g_autofree char *job = g_strconcat("--jobs=", array->number, NULL);
    char *command[] = {"squeue",
                       "--noheader",
                       "--array",
                       "--all",
                       "--states=all",
                       job,
                       "--format=%K|%T|%r",
                       array->spool.cluster,
                       NULL};
    struct process squeue;
    bool is_listed = slurm_run(&squeue, command, array->execution->patience_seconds, error);
    bool is_forgotten = !is_listed && squeue.errors && strstr(squeue.errors, "Invalid job id");
    if (is_listed || is_forgotten)
        read_states(watcher, is_listed ? squeue.output : "");
    process_clear(&squeue);
    return is_listed || is_forgotten;
}

static bool is_out_of_patience(const struct watcher *watcher, gint64 since)
{
    return g_get_monotonic_time() - since >
           (gint64)watcher->array->execution->patience_seconds * SECOND;
}

/* A network file system may show the answer some time after the task is complete. */
static void judge(struct watcher *watcher, guint index)
{
    struct watched *task = &watcher->tasks[index];
    bool is_gone = !task->state || g_str_equal(task->state, "COMPLETED");
    task->gone_since = is_gone ? task->gone_since ?: g_get_monotonic_time() : 0;
    g_autofree char *what = NULL;
    if (is_gone && is_out_of_patience(watcher, task->gone_since))
        what = g_strdup(task->state ? "ended as COMPLETED without an answer"
                                    : "left the queue without an answer");
    else if (!is_gone && g_strv_contains(final_states, task->state))
        what = g_strconcat("ended as ", task->state, NULL);
    else if (!is_gone && g_str_equal(task->state, "PENDING") &&
             g_regex_match_simple(HOPELESS_REASONS, task->reason, G_REGEX_RAW, 0))
        what = g_strconcat("can never start: ", task->reason, NULL);
    if (what)
        lose(watcher, index, what);
}

/* A queue may rightly take hours, but the user should know. */
static void tell_of_waiting(struct watcher *watcher)
{
    if (watcher->has_told || !is_out_of_patience(watcher, watcher->start))
        return;
    for (guint index = 0; index < watcher->array->count; index++)
        if (g_strcmp0(watcher->tasks[index].state, "PENDING") != 0)
            return;
    fprintf(stderr, "%svouch: note: Slurm's job %s is still pending: %s\n",
            watcher->array->tick ? "\n" : "", watcher->array->number, watcher->tasks[0].reason);
    watcher->has_told = true;
}

/* A controller that does not answer may be restarting. */
static void consult_controller(struct watcher *watcher)
{
    g_autoptr(GError) error = NULL;
    bool is_known = query_states(watcher, &error);
    collect_answers(watcher);
    if (is_known)
        watcher->last_contact = g_get_monotonic_time();
    else if (!is_out_of_patience(watcher, watcher->last_contact))
        return;
    for (guint index = 0; index < watcher->array->count; index++) {
        if (watcher->tasks[index].is_over)
            continue;
        if (is_known) {
            judge(watcher, index);
        } else {
            error->code = JOB_GAVE_UP;
            conclude(watcher, index, NULL, error);
        }
    }
    tell_of_waiting(watcher);
}

bool array_await(const struct array *array)
{
    g_autofree struct watched *tasks = g_new0(struct watched, array->count);
    gint64 start = g_get_monotonic_time(), next_query = start + SHORTEST_QUERY;
    struct watcher watcher = {array, tasks, array->count, .start = start, .last_contact = start};
    for (collect_answers(&watcher); watcher.left; collect_answers(&watcher)) {
        gint64 pause = (g_get_monotonic_time() - start) / PAUSE_DIVISOR;
        if (g_get_monotonic_time() >= next_query) {
            consult_controller(&watcher);
            next_query = g_get_monotonic_time() + CLAMP(pause, SHORTEST_QUERY, LONGEST_QUERY);
        } else {
            g_usleep(CLAMP(pause / PAUSE_DIVISOR, SHORTEST_LOOK, LONGEST_LOOK));
        }
        if (array->tick)
            array->tick(array->data);
    }
    read_states(&watcher, "");
    return watcher.answered == array->count;
}
