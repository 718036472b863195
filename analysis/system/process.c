#include "analysis/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LARGEST_OUTPUT = 1 << 30
};

int memory_file_new(GError **error)
{
    int created = memfd_create("vouch", MFD_CLOEXEC);
    /* A compiler may have closed its standard streams, whose numbers a child needs. */
    int file = created < 0 ? -1 : fcntl(created, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (file < 0)
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                    "cannot create a file in memory: %s", g_strerror(errno));
    if (created >= 0)
        close(created);
    return file;
}

char *memory_file_read(int file, size_t *length)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    size_t size = mapped ? g_mapped_file_get_length(mapped) : 0;
    char *contents = g_malloc0(size + 1);
    if (size)
        memcpy(contents, g_mapped_file_get_contents(mapped), size);
    if (length)
        *length = size;
    return contents;
}

GBytes *memory_file_map(int file)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    return mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_new(NULL, 0);
}

bool names_standard_input(const char *path)
{
    return g_str_equal(path, "-") || g_str_equal(path, "/dev/stdin");
}

int copy_standard_input(void)
{
    int copy = memory_file_new(NULL);
    char block[1 << 16];
    ssize_t count = 0;
    while (copy >= 0 && (count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, block, sizeof block))) > 0)
        if (write(copy, block, (size_t)count) != count)
            break;
    if (copy < 0)
        return -1;
    lseek(copy, 0, SEEK_SET);
    dup2(copy, STDIN_FILENO);
    return copy;
}

static void set_limit(int resource, rlim_t soft, rlim_t hard)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_max = MIN(limit.rlim_max, hard);
    limit.rlim_cur = MIN(limit.rlim_max, soft);
    setrlimit(resource, &limit);
}

void process_die_with(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
}

pid_t process_fork(void)
{
    pid_t parent = getpid();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        process_die_with(parent);
    return child;
}

struct birth {
    const struct process *process;
    pid_t parent;
};

/* Runs in the child, between fork and exec. */
static void prepare_child(void *context)
{
    const struct birth *birth = context;
    const struct process *process = birth->process;
    rlim_t data_bytes = (rlim_t)process->data_mebibytes << 20;
    process_die_with(birth->parent);
    set_limit(RLIMIT_CORE, 0, 0);
    if (process->cpu_seconds) {
        set_limit(RLIMIT_CPU, process->cpu_seconds, (rlim_t)process->cpu_seconds + 1);
        set_limit(RLIMIT_FSIZE, LARGEST_OUTPUT, LARGEST_OUTPUT);
    }
    if (data_bytes)
        set_limit(RLIMIT_DATA, data_bytes, data_bytes);
    if (process->stack_bytes)
        set_limit(RLIMIT_STACK, process->stack_bytes, RLIM_INFINITY);
    if (process->shared)
        fcntl(process->shared, F_SETFD, 0);
    alarm(process->wall_seconds);
}

static bool spawn_and_wait(struct process *process, int output, int errors, GError **error)
{
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD;
    struct birth birth = {process, getpid()};
    GPid child = 0;
    if (process->discards_output)
        flags |= G_SPAWN_STDOUT_TO_DEV_NULL;
    if (process->input)
        lseek(process->input, 0, SEEK_SET);
    if (!g_spawn_async_with_fds(process->folder, process->command, process->environment, flags,
                                prepare_child, &birth, &child, process->input ?: -1,
                                process->discards_output ? -1 : process->output_file ?: output, errors, error))
        return false;
    TEMP_FAILURE_RETRY(waitpid(child, &process->status, 0));
    process->output = memory_file_read(output, NULL);
    process->errors = memory_file_read(errors, NULL);
    return true;
}

bool process_run(struct process *process, GError **error)
{
    int output = memory_file_new(error);
    if (output < 0)
        return false;
    int errors = memory_file_new(error);
    bool ran = errors >= 0 && spawn_and_wait(process, output, errors, error);
    close(output);
    if (errors >= 0)
        close(errors);
    return ran;
}

void process_clear(struct process *process)
{
    g_clear_pointer(&process->output, g_free);
    g_clear_pointer(&process->errors, g_free);
}

bool process_succeeded(const struct process *process)
{
    return WIFEXITED(process->status) && WEXITSTATUS(process->status) == 0;
}

char *process_ending(const struct process *process)
{
    if (WIFSIGNALED(process->status))
        return g_strdup_printf("was killed by signal %d (%s)", WTERMSIG(process->status),
                               g_strsignal(WTERMSIG(process->status)));
    const char *errors = process->errors ?: "";
    int first_line = (int)strcspn(errors, "\n");
    return g_strdup_printf("ended with status %d%s%.*s", WEXITSTATUS(process->status),
                           first_line ? ": " : "", first_line, errors);
}

static double seconds_of(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
}

double cpu_seconds_used(void)
{
    return seconds_of(RUSAGE_SELF) + seconds_of(RUSAGE_CHILDREN);
}

uint64_t address_space_limit(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur;
}
