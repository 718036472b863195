/* The verification of one source file. */
#ifndef VOUCH_DRIVER_JOB_H
#define VOUCH_DRIVER_JOB_H

#include "analysis/options/options.h"

struct results;

struct job {
    const struct options *options;
    const char *source;         /* its path, or NULL for standard input */
    const char *witness_folder; /* or NULL */
    char **compiler; /* gcc or cc1, with the source and its flags but without an output */
    int input;       /* a memory file that stands for standard input, or 0 */
    double deadline; /* the value of cpu_seconds_used() by which all must be over */
    bool shows_progress;
    char **trace; /* optional: receives the shadow compile's (see plugin/compiler/trace.h) */
    const char *file_list; /* optional: a path, where it lists the files that it reads */
    /* Optional. Called every few milliseconds, in the analyses' process, with the results so far.
       They may be read while `lock` is held. */
    void (*observe)(const struct job *job, const struct results *results, GMutex *lock);

    /* The rest is for driver/executor. */
    struct share *share;  /* in a worker: its part of the analyses */
    uint32_t share_count; /* among how many workers the unit is divided; 0 is 1 */
    /* Optional: gives the results of the workers that have `delegation`, and so takes the place of
       watchdog_analyse. */
    struct results *(*adopt)(const struct job *job, GBytes *unit, double seconds,
                             bool *is_repeatable, GError **error);
    const struct delegation *delegation;
};

/* The start of a key in the cache, for a kind of value that this process computes. */
GChecksum *job_key(const struct job *job, const char *kind);

#define JOB_ERROR g_quark_from_static_string("vouch-job")

enum job_failure {
    JOB_REFUSED, /* the call or the source is wrong */
    JOB_GAVE_UP, /* a limit was reached, or the source is out of Vouch's reach */
    JOB_FAULT,   /* Vouch itself went wrong */
};

/* The reasons for giving up at a limit. The caller frees them. */
static inline char *job_time_reason(const struct job *job)
{
    return g_strdup_printf("the time limit of %u s was reached", job->options->timeout_seconds);
}

char *job_memory_reason(const struct job *job);

#endif
