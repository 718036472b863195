#include "driver/executor/chores.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/cfa/identifiers.h"
#include "analysis/system/process.h"

enum {
    FIRST_FAILURE_STATUS = 10, /* plus the enum job_failure */
    TICK_MILLISECONDS = 1000
};

/* It leaves its value or its message in `output`. `life` is a pipe that closes when it ends. */
struct child {
    guint index;
    pid_t process;
    int output, life;
};

static bool write_all(int file, const char *bytes, size_t size)
{
    for (ssize_t count = 0; size; bytes += count, size -= (size_t)count)
        if ((count = TEMP_FAILURE_RETRY(write(file, bytes, size))) <= 0)
            return false;
    return true;
}

G_NORETURN static void run_child(const struct chores *chores, const struct child *child,
                                 const GArray *siblings)
{
    FOR_EACH(const struct child, sibling, siblings) {
        close(sibling->output);
        close(sibling->life);
    }
    signal(SIGTERM, SIG_DFL);
    GError *error = NULL;
    GBytes *value = chores->work(chores->data, child->index, &error);
    if (value)
        _exit(!write_all(child->output, g_bytes_get_data(value, NULL), g_bytes_get_size(value)));
    int failure = error->domain == JOB_ERROR ? error->code : JOB_REFUSED;
    _exit(write_all(child->output, error->message, strlen(error->message))
              ? FIRST_FAILURE_STATUS + failure
              : 1);
}

static bool start_child(const struct chores *chores, struct child *child, const GArray *siblings)
{
    int ends[2];
    child->output = memory_file_new(NULL);
    if (child->output < 0)
        return false;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        close(child->output);
        return false;
    }
    child->process = process_fork();
    if (child->process == 0)
        run_child(chores, child, siblings);
    child->life = ends[0];
    close(ends[1]);
    if (child->process < 0) {
        close(child->life);
        close(child->output);
    }
    return child->process > 0;
}

static GBytes *collect(const struct child *child, GError **error)
{
    struct process ended = {0};
    bool is_known = TEMP_FAILURE_RETRY(waitpid(child->process, &ended.status, 0)) > 0;
    int failure = WIFEXITED(ended.status) ? WEXITSTATUS(ended.status) - FIRST_FAILURE_STATUS : -1;
    GBytes *value = NULL;
    if (is_known && process_succeeded(&ended)) {
        value = memory_file_map(child->output);
    } else if (failure >= JOB_REFUSED && failure <= JOB_FAULT) {
        g_autofree char *message = memory_file_read(child->output, NULL);
        g_set_error_literal(error, JOB_ERROR, failure, message);
    } else {
        g_autofree char *ending = process_ending(&ended);
        bool from_outside = WIFSIGNALED(ended.status) && (WTERMSIG(ended.status) == SIGKILL ||
                                                          WTERMSIG(ended.status) == SIGTERM);
        g_set_error(error, JOB_ERROR, from_outside ? JOB_GAVE_UP : JOB_FAULT, "the analysis %s",
                    ending);
    }
    close(child->life);
    close(child->output);
    return value;
}

static bool finish_ended(const struct chores *chores, GArray *children)
{
    g_autofree struct pollfd *lives = g_new0(struct pollfd, children->len);
    for (guint index = 0; index < children->len; index++)
        lives[index].fd = g_array_index(children, struct child, index).life;
    if (chores->tick)
        chores->tick(chores->data);
    poll(lives, children->len, TICK_MILLISECONDS);
    for (guint index = children->len; index-- > 0;) {
        if (!lives[index].revents)
            continue;
        struct child child = g_array_index(children, struct child, index);
        g_array_remove_index(children, index);
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) value = collect(&child, &error);
        if (!chores->finish(chores->data, child.index, value, error))
            return false;
    }
    return true;
}

/* When the system has no room for another child, that one waits for those that run. */
static bool start_more(const struct chores *chores, GArray *children, guint *next)
{
    for (; *next < chores->count && children->len < chores->width; ++*next) {
        struct child child = {.index = *next};
        if (start_child(chores, &child, children)) {
            g_array_append_val(children, child);
            continue;
        }
        if (children->len)
            break;
        g_autoptr(GError) error =
            g_error_new(JOB_ERROR, JOB_GAVE_UP, "cannot start a process: %s", g_strerror(errno));
        if (!chores->finish(chores->data, *next, NULL, error))
            return false;
    }
    return true;
}

void chores_run(const struct chores *chores)
{
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, no child's status can be had */
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(struct child));
    guint next = 0;
    while (start_more(chores, children, &next) && children->len && finish_ended(chores, children))
        continue;
    FOR_EACH(struct child, child, children)
        kill(child->process, SIGTERM);
    FOR_EACH(struct child, child, children)
        g_bytes_unref(collect(child, NULL));
}
