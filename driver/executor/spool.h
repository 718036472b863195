/* The folder of one job array, and a guard for both. The guard is a process outside this session.
   It cancels the array and removes the folder however this process ends, even by SIGKILL. */
#ifndef VOUCH_EXECUTOR_SPOOL_H
#define VOUCH_EXECUTOR_SPOOL_H

#include "analysis/options/execution.h"
#include "analysis/system/process.h"

struct spool {
    char *folder;   /* absolute */
    char *job_name; /* no other job has it */
    char *cluster;  /* the flag that names it, or NULL */
};

/* Only one may be open at a time. Fails with a JOB_ERROR. */
bool spool_open(struct spool *spool, const struct execution *execution, GError **error);
/* The array went to another cluster than the default one. */
void spool_name_cluster(struct spool *spool, const char *name);
/* `is_quiet` says that no task is left to cancel. */
void spool_close(struct spool *spool, bool is_quiet);

/* Runs one of Slurm's commands, without the variables that would change what it lists or cancels.
   True if it succeeds; else `process` holds its errors, and the JOB_ERROR the gist of them. */
bool slurm_run(struct process *process, char **command, uint32_t patience_seconds, GError **error);

#endif
