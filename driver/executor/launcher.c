#include "driver/executor/launcher.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "driver/executor/frame.h"
#include "driver/installation.h"

enum {
    SLOWEST_WORKER = 20, /* seconds on the clock for each CPU second */
    LOOK_MILLISECONDS = 200,
    GRACE_MILLISECONDS = 1000,
    LONGEST_QUOTE = 300,
    KEPT_ERROR_BYTES = 4096
};

struct launch {
    GPid process;
    int output, errors;  /* pipes */
    GString *complaints; /* the end of its standard error */
    struct frame_reader reader;
    bool has_ended;
    int status;
};

static volatile sig_atomic_t must_stop;

static void note_stop(G_GNUC_UNUSED int signal_number)
{
    must_stop = 1;
}

char *last_words(const char *errors)
{
    g_autofree char *text = g_strchomp(g_strdup(errors));
    const char *start = strrchr(text, '\n');
    g_autofree char *line = g_strndup(start ? start + 1 : text, LONGEST_QUOTE);
    return *line ? printable_line(line) : NULL;
}

/* A launcher that ends in the word `worker` has named the command itself. */
static char **command_of(const struct execution *execution)
{
    g_auto(GStrv) words = NULL;
    int count = 0;
    g_shell_parse_argv(execution->words, &count, &words, NULL);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)words);
    if (count < 2 || !g_str_equal(words[count - 1], "worker") || !strstr(words[count - 2], "vouch"))
        g_strv_builder_add_many(command, "vouch", "worker", NULL);
    return g_strv_builder_end(command);
}

/* So that a launcher on this machine, such as `nice`, finds a Vouch that is not installed. */
static void extend_path(void)
{
    g_autofree char *folder = installed_path(NULL);
    g_autofree char *path = g_strconcat(g_getenv("PATH") ?: "/usr/bin:/bin", ":", folder, NULL);
    g_setenv("PATH", path, TRUE);
}

/* The launcher leads a process group, and gets a chance to tidy up should this process be killed.
 */
static void prepare_launcher(G_GNUC_UNUSED void *data)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static bool start(struct launch *launch, const struct execution *execution, GBytes *request,
                  GError **error)
{
    int input = memory_file_new(NULL);
    if (input < 0 || !frame_write(input, FRAME_REQUEST, request)) {
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "cannot write a request: %s", g_strerror(errno));
        return false;
    }
    lseek(input, 0, SEEK_SET);
    extend_path();
    g_auto(GStrv) command = command_of(execution);
    g_autoptr(GError) problem = NULL;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
            prepare_launcher, NULL, input, -1, -1, NULL, NULL, 0, &launch->process, NULL,
            &launch->output, &launch->errors, &problem))
        g_set_error(error, JOB_ERROR,
                    g_error_matches(problem, G_SPAWN_ERROR, G_SPAWN_ERROR_FORK) ? JOB_GAVE_UP
                                                                                : JOB_REFUSED,
                    "cannot run the launcher: %s", problem->message);
    close(input);
    return !problem;
}

static void read_errors(struct launch *launch)
{
    char block[KEPT_ERROR_BYTES];
    ssize_t count = read(launch->errors, block, sizeof block);
    if (count <= 0) {
        launch->errors = -1;
        return;
    }
    g_string_append_len(launch->complaints, block, count);
    if (launch->complaints->len > KEPT_ERROR_BYTES)
        g_string_erase(launch->complaints, 0, (gssize)launch->complaints->len - KEPT_ERROR_BYTES);
}

/* Waits a little for output. Returns whether any came. */
static bool listen_once(struct launch *launch, int milliseconds)
{
    struct pollfd pipes[] = {{launch->output, POLLIN, 0}, {launch->errors, POLLIN, 0}};
    if (poll(pipes, G_N_ELEMENTS(pipes), milliseconds) <= 0)
        return false;
    if (pipes[0].revents && !frame_reader_fill(&launch->reader, launch->output))
        launch->output = -1;
    if (pipes[1].revents)
        read_errors(launch);
    return true;
}

/* It is not reaped yet, so its group's number stays its own. */
static bool has_ended(const struct launch *launch)
{
    siginfo_t child = {0};
    waitid(P_PID, (id_t)launch->process, &child, WEXITED | WNOHANG | WNOWAIT);
    return child.si_pid;
}

static void linger(struct launch *launch)
{
    gint64 end = g_get_monotonic_time() + GRACE_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
    launch->output = -1;
    while (!has_ended(launch) && g_get_monotonic_time() < end)
        listen_once(launch, 2);
    listen_once(launch, 0);
}

static void end_launcher(struct launch *launch, bool is_expected_to_end)
{
    if (is_expected_to_end)
        linger(launch);
    launch->has_ended = has_ended(launch);
    kill(-launch->process, SIGTERM);
    linger(launch);
    kill(-launch->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(launch->process, &launch->status, 0));
}

static GBytes *await_answer(struct launch *launch, uint32_t patience, uint32_t cpu_seconds,
                            GError **error)
{
    gint64 start = g_get_monotonic_time(), heard = start;
    gint64 longest = patience + (gint64)cpu_seconds * SLOWEST_WORKER;
    while (!must_stop && launch->output >= 0) {
        uint64_t progress = launch->reader.progress;
        listen_once(launch, LOOK_MILLISECONDS);
        GBytes *answer = frame_reader_next(&launch->reader, FRAME_ANSWER, error);
        if (answer || *error)
            return answer;
        gint64 now = g_get_monotonic_time();
        heard = launch->reader.progress == progress ? heard : now;
        if (now - heard > (gint64)patience * G_TIME_SPAN_SECOND)
            g_set_error(error, JOB_ERROR, JOB_GAVE_UP,
                        "nothing came from the worker for %u s, the limit that 'patience' sets",
                        patience);
        else if (now - start > longest * G_TIME_SPAN_SECOND)
            g_set_error(error, JOB_ERROR, JOB_GAVE_UP,
                        "the worker had not finished after %" G_GINT64_FORMAT " s", longest);
        if (*error)
            break;
    }
    return NULL;
}

static GError *describe_end(const struct launch *launch)
{
    g_autofree char *ending = process_ending(&(struct process){.status = launch->status});
    return g_error_new(JOB_ERROR, JOB_GAVE_UP, "the launcher %s %s",
                       launch->has_ended ? ending : "closed its output",
                       launch->reader.checksum ? "in the middle of the answer"
                                               : "without an answer");
}

GBytes *launcher_ask(const struct execution *execution, GBytes *request, uint32_t cpu_seconds,
                     GError **error)
{
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = note_stop}, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setsid();
    struct launch launch = {.complaints = g_string_new(NULL), .reader = frame_reader_new()};
    if (!start(&launch, execution, request, error))
        return NULL;
    g_autoptr(GError) problem = NULL;
    GBytes *answer = await_answer(&launch, execution->patience_seconds, cpu_seconds, &problem);
    end_launcher(&launch, !problem && !must_stop);
    if (answer)
        return answer;
    problem = problem ?: describe_end(&launch);
    g_autofree char *complaint = last_words(launch.complaints->str);
    const char *quote = complaint ?: launch.reader.stray;
    if (quote && problem->code != JOB_REFUSED)
        g_set_error(error, JOB_ERROR, problem->code, "%s; it last said '%s'", problem->message,
                    quote);
    else
        g_propagate_error(error, g_steal_pointer(&problem));
    return NULL;
}
