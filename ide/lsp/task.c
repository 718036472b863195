#include "ide/lsp/task.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "analysis/system/process.h"
#include "ide/framing.h"
#include "ide/lsp/subject.h"

enum {
    REPORT_PIPE = 3 /* in the child */
};

void task_report(json_t *report)
{
    framing_send(REPORT_PIPE, json_pack("{so}", "report", report));
}

/* The child must neither read the client's messages nor write between the server's. */
static void leave_server(int pipe)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup3(pipe, REPORT_PIPE, O_CLOEXEC);
    closefrom(REPORT_PIPE + 1);
}

G_NORETURN static void run_child(const struct task *task, int pipe)
{
    leave_server(pipe);
    GError *error = NULL;
    struct subject *subject = subject_new(task->document, &error);
    json_t *result = subject ? task->kind->work(subject, task->argument, &error) : NULL;
    framing_send(REPORT_PIPE, result ? json_pack("{so}", "result", result)
                                     : json_pack("{so}", "error", json_text(error->message)));
    _exit(0);
}

/* An executor's attendants leave the session, so as to tidy up after a task that is killed. */
static void reap_attendants(void)
{
    for (siginfo_t child = {0}; waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 &&
                                child.si_pid && getsid(child.si_pid) != getsid(0);
         child.si_pid = 0)
        waitpid(child.si_pid, NULL, 0);
}

/* The server is a subreaper, so the orphans of the group become its children. Returns how the
   leader ended. */
static int end_group(GPid leader)
{
    int status = 0;
    kill(-leader, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(leader, &status, 0));
    while (TEMP_FAILURE_RETRY(waitpid(-leader, NULL, 0)) > 0)
        continue;
    reap_attendants();
    return status;
}

/* Takes over the error. */
static void finish(struct task *task, json_t *result, GError *error)
{
    g_ptr_array_remove(task->document->tasks, task);
    g_clear_handle_id(&task->watch, g_source_remove);
    g_clear_handle_id(&task->timer, g_source_remove);
    g_clear_pointer(&task->reports, framing_free);
    if (task->pipe >= 0)
        close(task->pipe);
    task->kind->finish(task, result, error);
    g_clear_error(&error);
    json_decref(task->argument);
    json_decref(task->id);
    g_free(task);
}

void task_cancel(struct task *task)
{
    end_group(task->process);
    finish(task, NULL, g_error_new_literal(LSP_ERROR, LSP_CANCELLED, "cancelled"));
}

static void finish_without_answer(struct task *task)
{
    struct process child = {.status = end_group(task->process)};
    g_autofree char *ending = process_ending(&child);
    finish(task, NULL, g_error_new(LSP_ERROR, LSP_FAILED, "the worker %s", ending));
}

static void finish_with(struct task *task, const json_t *answer)
{
    json_t *result = member(answer, "result");
    end_group(task->process);
    finish(task, result,
           result ? NULL
                  : g_error_new_literal(LSP_ERROR, LSP_FAILED, member_text(answer, "error")));
}

static gboolean read_reports(G_GNUC_UNUSED int pipe, G_GNUC_UNUSED GIOCondition condition,
                             void *context)
{
    struct task *task = context;
    if (!framing_fill(task->reports)) {
        finish_without_answer(task);
        return G_SOURCE_REMOVE;
    }
    for (;;) {
        json_auto_t *message = framing_next(task->reports, NULL);
        if (!message)
            return G_SOURCE_CONTINUE;
        if (!member(message, "report")) {
            finish_with(task, message);
            return G_SOURCE_REMOVE;
        }
        task->kind->hear(task, member(message, "report"));
    }
}

static gboolean hurry(void *context)
{
    struct task *task = context;
    task->timer = 0;
    task->kind->hurry(task);
    return G_SOURCE_REMOVE;
}

static bool fork_child(struct task *task)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    task->pipe = ends[0];
    task->process = fork();
    if (task->process == 0)
        run_child(task, ends[1]);
    close(ends[1]);
    return task->process > 0;
}

struct task *task_start(const struct task_kind *kind, struct document *document, const json_t *id,
                        json_t *argument)
{
    struct task *task = g_new(struct task, 1);
    *task = (struct task){kind, document, json_deep_copy(id), argument, .pipe = -1};
    if (!fork_child(task)) {
        finish(task, NULL,
               g_error_new(LSP_ERROR, LSP_FAILED, "cannot start a worker: %s", g_strerror(errno)));
        return NULL;
    }
    /* Both sides make the group, so that it exists whichever runs first. */
    setpgid(task->process, task->process);
    task->reports = framing_new(task->pipe);
    task->watch = g_unix_fd_add(task->pipe, G_IO_IN | G_IO_HUP, read_reports, task);
    if (task->kind->hurry)
        task->timer = g_timeout_add(kind->patience, hurry, task);
    g_ptr_array_add(document->tasks, task);
    return task;
}
