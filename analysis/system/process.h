/* Child processes under limits, and files that live in memory. Nothing here touches the file
   system, and a child dies with its parent, so even a kill leaves nothing behind. */
#ifndef VOUCH_SYSTEM_PROCESS_H
#define VOUCH_SYSTEM_PROCESS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

G_BEGIN_DECLS

/* A member that is 0 asks for nothing. */
struct process {
    char **command;     /* searched for in PATH */
    char **environment; /* by default, this process's */
    const char *folder;
    int input;  /* a memory file to read from its start; by default, nothing */
    int shared; /* a file that stays open in the child, under the same number */
    /* Each holds for the child and for each of its descendants. */
    uint32_t cpu_seconds, data_mebibytes;
    uint32_t wall_seconds;
    uint64_t stack_bytes;
    bool discards_output;
    int output_file; /* a memory file to write to, in place of `output` */

    /* What process_run found. */
    int status;   /* as wait gives it */
    char *output; /* standard output */
    char *errors; /* standard error */
};

/* Waits for the child. Fails only when it cannot be started. */
bool process_run(struct process *process, GError **error);
void process_clear(struct process *process);

/* As fork, with the streams flushed, and a child that dies with this thread. */
pid_t process_fork(void);
/* Ends this process when its parent ends, or at once if that is no longer `parent`. */
void process_die_with(pid_t parent);

bool process_succeeded(const struct process *process);
/* Such as "was killed by signal 9 (Killed)". The caller frees it. */
char *process_ending(const struct process *process);

/* The CPU time of this process and of the children that it has waited for. */
double cpu_seconds_used(void);

/* What `ulimit -v` allows, in bytes; without one, the largest number. */
uint64_t address_space_limit(void);

/* A descriptor that children do not inherit, or -1. */
int memory_file_new(GError **error);
/* The whole contents, followed by a zero byte that `length` (optional) does not count. */
char *memory_file_read(int file, size_t *length);

/* The same without a copy. The file must not shrink afterwards. */
GBytes *memory_file_map(int file);

bool names_standard_input(const char *path);
/* Makes standard input a memory file, so that it can be read again. Returns that file, or -1. */
int copy_standard_input(void);

G_END_DECLS

#endif
