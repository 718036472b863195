/* Where the analyses run, and how many at once. These options can name a program to start, so only
   a command line may give them: neither .vouch.ini, a compile nor a workspace's settings. */
#ifndef VOUCH_OPTIONS_EXECUTION_H
#define VOUCH_OPTIONS_EXECUTION_H

#include "analysis/options/options.h"

/* The command line of `vouch lsp` has this scope as well as a compile's. */
enum {
    SCOPE_SERVER = 1 << 24
};

/* The strings belong to the options. */
struct execution {
    enum executor {
        EXECUTOR_LOCAL,
        EXECUTOR_COMMAND,
        EXECUTOR_SLURM
    } executor;
    const char *words;     /* as a shell quotes them: the launcher, or flags for sbatch, or NULL */
    uint32_t jobs, shares; /* 0 when not given */
    uint32_t patience_seconds;
    const char *spool; /* or NULL */
    bool is_chosen;    /* `jobs`, `shares` or `executor` is given */
};

struct execution execution_of(const struct options *options);

/* For the option table: whether the value is fit for that row. */
bool execution_accepts(struct options *options, const struct option_row *row, const char *value,
                       GError **error);

#endif
