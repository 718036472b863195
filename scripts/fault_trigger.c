/* Preloaded by scripts/faults.py into a compile, to send a signal at a moment that repeats on a
   machine of any speed.

   Each write, close and prctl, and a share of the allocations, is a moment. It adds three letters
   to the file FAULT_LOG: the role of the process, '+' in a forked copy of it, and the kind. At
   moment number FAULT_MOMENT, FAULT_SIGNAL goes to the process or its ancestor with the role
   FAULT_VICTIM. A process that outlives that ancestor and runs to its end stalls there, so that it
   is found. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    ALLOCATIONS_PER_MOMENT = 256,
    LETTERS_PER_MOMENT = 3,
    MICROSECONDS_TO_DIE = 50000
};

void *__libc_malloc(size_t size);

static char role; /* compiler, shadow compile or worker; none for other programs */
static pid_t first_process;

static long number_in(const char *variable)
{
    return atol(getenv(variable) ?: "0");
}

__attribute__((constructor)) static void find_role(void)
{
    char found = 0;
    if (strcmp(program_invocation_short_name, "vouch") == 0)
        found = 'w';
    if (strcmp(program_invocation_short_name, "cc1") == 0)
        found = getenv("FAULT_PROCESS_w") ? 's' : 'c';
    char name[32], value[32];
    first_process = getpid();
    snprintf(name, sizeof name, "FAULT_PROCESS_%c", found);
    snprintf(value, sizeof value, "%d", first_process);
    if (found)
        setenv(name, value, true);
    role = found;
}

/* Any other role than these three means the process that is running. */
static pid_t victim(void)
{
    char name[32];
    snprintf(name, sizeof name, "FAULT_PROCESS_%s", getenv("FAULT_VICTIM") ?: "");
    return (pid_t)number_in(name) ?: getpid();
}

static const char *mark_of_death(void)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s.%d", getenv("FAULT_LOG"), victim());
    return path;
}

static void strike(void)
{
    syscall(SYS_close, creat(mark_of_death(), 0600));
    int signal_number = (int)number_in("FAULT_SIGNAL");
    if (victim() == getpid()) {
        raise(signal_number);
    } else {
        kill(victim(), signal_number);
        usleep(MICROSECONDS_TO_DIE);
    }
}

static void pass_moment(char kind)
{
    if (!role)
        return;
    int error_before = errno;
    char letters[LETTERS_PER_MOMENT] = {role, getpid() == first_process ? ' ' : '+', kind};
    int log = open(getenv("FAULT_LOG") ?: "", O_WRONLY | O_APPEND);
    syscall(SYS_write, log, letters, sizeof letters);
    long moment = lseek(log, 0, SEEK_CUR) / LETTERS_PER_MOMENT;
    syscall(SYS_close, log);
    if (moment && moment == number_in("FAULT_MOMENT"))
        strike();
    errno = error_before;
}

__attribute__((destructor)) static void stall_if_orphaned(void)
{
    while (role && victim() != getpid() && access(mark_of_death(), F_OK) == 0)
        pause();
}

void _exit(int status)
{
    stall_if_orphaned();
    for (;;)
        syscall(SYS_exit_group, status);
}

void *malloc(size_t size)
{
    static _Thread_local unsigned count;
    if (++count % ALLOCATIONS_PER_MOMENT == 0)
        pass_moment('a');
    return __libc_malloc(size);
}

/* The moment falls in the middle. */
ssize_t write(int file, const void *bytes, size_t size)
{
    ssize_t first = syscall(SYS_write, file, bytes, size - size / 2);
    pass_moment('w');
    if (first != (ssize_t)(size - size / 2))
        return first;
    ssize_t second = syscall(SYS_write, file, (const char *)bytes + first, size / 2);
    return second < 0 ? first : first + second;
}

int close(int file)
{
    pass_moment('c');
    return (int)syscall(SYS_close, file);
}

int prctl(int request, ...)
{
    va_list list;
    va_start(list, request);
    unsigned long values[4];
    for (size_t index = 0; index < 4; index++)
        values[index] = va_arg(list, unsigned long);
    va_end(list);
    pass_moment('p');
    return (int)syscall(SYS_prctl, request, values[0], values[1], values[2], values[3]);
}
