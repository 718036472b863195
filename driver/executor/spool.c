#include "driver/executor/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/results/wording.h"
#include "driver/job.h"

#define QUIET "quiet"

enum {
    REMOVAL_ATTEMPTS = 20,
    REMOVAL_PAUSE = 50 * G_TIME_SPAN_MILLISECOND,
    LONGEST_ORDER = 256,
    LEAST_COMMAND_SECONDS = 60 /* they have timeouts of their own, which tell the cause */
};

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

/* A signal handler reads these. */
static pid_t guard;
static int line_to_guard;
static struct sigaction earlier_actions[G_N_ELEMENTS(interruptions)];

static char **slurm_environment(void)
{
    char **environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_") ||
            g_str_equal(*name, "SBATCH_WAIT"))
            environment = g_environ_unsetenv(environment, *name);
    return environment;
}

bool slurm_run(struct process *process, char **command, uint32_t patience_seconds, GError **error)
{
    g_auto(GStrv) environment = slurm_environment();
    g_autoptr(GError) problem = NULL;
    uint32_t seconds = MAX(patience_seconds, LEAST_COMMAND_SECONDS);
    *process = (struct process){command, environment, .wall_seconds = seconds};
    if (!process_run(process, &problem)) {
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "cannot run Slurm's '%s': %s", command[0],
                    problem->message);
        return false;
    }
    if (process_succeeded(process))
        return true;
    g_autofree char *said = printable_line(g_strchomp(process->errors));
    if (WIFSIGNALED(process->status) && WTERMSIG(process->status) == SIGALRM)
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "'%s' did not answer within %u s", command[0],
                    seconds);
    else
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "'%s' failed%s%s", command[0], *said ? ": " : "",
                    said);
    return false;
}

/* A task that is being cancelled may still create a file. */
static void remove_folder(const char *folder)
{
    for (int attempt = 0; attempt < REMOVAL_ATTEMPTS; attempt++) {
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
        for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            g_unlink(path);
        }
        if (g_rmdir(folder) == 0 || errno != ENOTEMPTY)
            return;
        g_usleep(REMOVAL_PAUSE);
    }
}

/* The array is cancelled by name, since this process's parent may not live to learn its number. */
G_NORETURN static void keep_guard(const struct spool *spool, int line, uint32_t patience_seconds)
{
    setsid();
    for (size_t index = 0; index < G_N_ELEMENTS(interruptions); index++)
        signal(interruptions[index], SIG_IGN);
    dup2(line, STDIN_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    char order[LONGEST_ORDER] = "";
    for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(read(0, order, sizeof order - 1))) > 0;)
        order[size] = '\0';
    char *name = g_strconcat("--name=", spool->job_name, NULL);
    char *user = g_strdup_printf("--user=%u", (unsigned)getuid());
    if (!g_str_equal(order, QUIET))
        slurm_run(&(struct process){0},
                  (char *[]){"scancel", name, user, *order ? order : NULL, NULL}, patience_seconds,
                  NULL);
    remove_folder(spool->folder);
    _exit(0);
}

static void dismiss_guard(void)
{
    shutdown(line_to_guard, SHUT_WR);
    TEMP_FAILURE_RETRY(waitpid(guard, NULL, 0));
}

/* The shell's prompt comes back only once the array is cancelled, or at a second Ctrl-C. */
static void end_after_guard(int signal_number)
{
    dismiss_guard();
    raise(signal_number);
}

static bool start_guard(const struct spool *spool, uint32_t patience_seconds)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    fflush(NULL);
    guard = fork();
    if (guard == 0) {
        close(ends[0]);
        keep_guard(spool, ends[1], patience_seconds);
    }
    close(ends[1]);
    if (guard < 0) {
        close(ends[0]);
        return false;
    }
    line_to_guard = ends[0];
    struct sigaction action = {.sa_handler = end_after_guard,
                               .sa_flags = SA_RESETHAND | SA_NODEFER};
    for (size_t index = 0; index < G_N_ELEMENTS(interruptions); index++) {
        sigaction(interruptions[index], NULL, &earlier_actions[index]);
        if (earlier_actions[index].sa_handler != SIG_IGN)
            sigaction(interruptions[index], &action, NULL);
    }
    return true;
}

bool spool_open(struct spool *spool, const struct execution *execution, GError **error)
{
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "vouch", NULL);
    g_autofree char *parent = g_canonicalize_filename(execution->spool ?: usual, NULL);
    g_autofree char *unique = g_uuid_string_random();
    *spool = (struct spool){.job_name = g_strconcat("vouch-", unique, NULL)};
    spool->folder = g_build_filename(parent, spool->job_name, NULL);
    if (g_mkdir_with_parents(spool->folder, 0700) != 0) {
        g_set_error(error, JOB_ERROR, JOB_REFUSED,
                    "cannot create a folder in '%s': %s; the option 'spool' names another", parent,
                    g_strerror(errno));
    } else if (!start_guard(spool, execution->patience_seconds)) {
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "cannot start a process: %s", g_strerror(errno));
        g_rmdir(spool->folder);
    } else {
        return true;
    }
    g_free(spool->folder);
    g_free(spool->job_name);
    return false;
}

void spool_name_cluster(struct spool *spool, const char *name)
{
    spool->cluster = g_strconcat("--clusters=", name, NULL);
    send(line_to_guard, spool->cluster, strlen(spool->cluster), MSG_NOSIGNAL);
}

void spool_close(struct spool *spool, bool is_quiet)
{
    if (is_quiet)
        send(line_to_guard, QUIET, strlen(QUIET), MSG_NOSIGNAL);
    dismiss_guard();
    for (size_t index = 0; index < G_N_ELEMENTS(interruptions); index++)
        sigaction(interruptions[index], &earlier_actions[index], NULL);
    close(line_to_guard);
    g_free(spool->folder);
    g_free(spool->job_name);
    g_free(spool->cluster);
}
