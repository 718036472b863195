#include "driver/watchdog.h"

#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "analysis/cache/key.h"
#include "analysis/cache/memo.h"
#include "analysis/cache/store.h"
#include "analysis/cfa/storage.h"
#include "analysis/pipeline/prepare.h"
#include "analysis/portfolio/analyse.h"
#include "analysis/results/wording.h"
#include "analysis/sharing/share.h"
#include "analysis/system/process.h"
#include "driver/installation.h"

enum {
    STACK_BYTES = 1 << 30, /* reserved, and touched only as far as needed */
    SIGNAL_STACK_BYTES = 1 << 16,
    TICK_NANOSECONDS = 10 * 1000 * 1000,
    TICKS_BEFORE_PROGRESS = 100,
    TICKS_BETWEEN_PROGRESS = 20,
    TICKS_AT_EASE = 10, /* waking costs time, so it is rare while no limit is near */
    SECONDS_AFTER_CRASH = 5,
};

/* CPU time kept back: for the analyses to return once asked, to report, and to unmap memory. */
static const double seconds_to_return = 0.05;
static const double seconds_to_report = 0.1;
static const double seconds_per_mebibyte = 0.0004;
/* More than the analyses can take between two looks. */
static const double mebibytes_at_ease = 400;

struct watch {
    const struct job *job;
    GBytes *stored_unit;
    struct results *results;
    struct supervision supervision;
    struct stage_cost preparation;
    GError *error;
    sem_t finished;
    bool showed_progress;
};

enum outcome {
    OUTCOME_FINISHED,
    OUTCOME_OUT_OF_TIME,
    OUTCOME_OUT_OF_MEMORY,
    OUTCOME_CRASHED
};

static volatile sig_atomic_t crash_signal;

/* Under `ulimit -v` an allocation fails, and the libraries take that as a reason to crash. */
static bool lacks_address_space(void)
{
    size_t size = MIN(address_space_limit() / 4, STACK_BYTES);
    void *room = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room == MAP_FAILED || munmap(room, size) != 0;
}

static void leave_without_memory(G_GNUC_UNUSED int signal_number)
{
    _exit(WATCHDOG_STATUS_NO_MEMORY);
}

/* Parks the crashed thread. The alarm ends the process if that thread holds a lock we need. */
static void park(int signal_number)
{
    crash_signal = signal_number;
    if (lacks_address_space())
        signal(SIGALRM, leave_without_memory);
    alarm(SECONDS_AFTER_CRASH);
    for (;;)
        pause();
}

static void catch_crashes(void)
{
    static char signal_stack[SIGNAL_STACK_BYTES];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    struct sigaction action = {.sa_handler = park, .sa_flags = SA_ONSTACK};
    for (size_t index = 0; index < G_N_ELEMENTS(signals); index++)
        sigaction(signals[index], &action, NULL);
}

static struct program *load_program(struct watch *watch)
{
    g_autoptr(GError) problem = NULL;
    struct unit *unit = unit_deserialise(watch->stored_unit, &problem);
    struct unit *library = unit ? installed_library(unit, &problem) : NULL;
    struct program *program =
        library ? prepare(unit, library, watch->job->options, &problem) : NULL;
    if (!program)
        watch->error =
            g_error_new_literal(JOB_ERROR, unit ? JOB_REFUSED : JOB_FAULT, problem->message);
    return program;
}

/* The path only says where to look: each record has a key of its own. */
static struct memo *load_memo(const struct job *job)
{
    if (!store_is_on(job->options))
        return NULL;
    g_autoptr(GChecksum) key = job_key(job, "functions");
    g_autofree char *path = g_canonicalize_filename(job->source ?: ".", NULL);
    key_add_text(key, path);
    return memo_load(job->options, g_checksum_get_string(key));
}

/* Frees nothing: the process is about to exit, which is quicker. */
static void *run_analyses(void *context)
{
    struct watch *watch = context;
    catch_crashes();
    const struct program *program = load_program(watch);
    watch->supervision.memo = load_memo(watch->job);
    g_mutex_lock(&watch->supervision.lock);
    watch->preparation.cpu_seconds = cpu_seconds_used();
    g_mutex_unlock(&watch->supervision.lock);
    if (program)
        analyse(program, watch->job->options, watch->results, &watch->supervision);
    sem_post(&watch->finished);
    /* A thread that ends takes a lock of GLib's. A child forked meanwhile would wait for it for
     * ever. */
    for (;;)
        pause();
    return NULL;
}

/* Each Z3 context takes 16 MiB at once. Getting that from the system again would cost ten times as
   much as the rest of starting one. */
static void keep_freed_memory(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

static bool start_thread(struct watch *watch)
{
    pthread_attr_t attributes;
    pthread_t thread;
    int failure = 1;
    pthread_attr_init(&attributes);
    /* A limit on address space must leave most of it to the heap. */
    size_t largest = MIN(STACK_BYTES, address_space_limit() / 8);
    for (size_t size = largest; failure && size >= SIGNAL_STACK_BYTES; size /= 8) {
        pthread_attr_setstacksize(&attributes, size);
        failure = pthread_create(&thread, &attributes, run_analyses, watch);
    }
    pthread_attr_destroy(&attributes);
    return !failure;
}

static bool finishes_within(struct watch *watch, unsigned ticks)
{
    const long second = 1000L * 1000 * 1000;
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += (long)ticks * TICK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / second;
    until.tv_nsec %= second;
    return sem_clockwait(&watch->finished, CLOCK_MONOTONIC, &until) == 0;
}

static double peak_mebibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static void show_progress(struct watch *watch, double seconds)
{
    if (!g_mutex_trylock(&watch->supervision.lock))
        return;
    unsigned total = watch->results->findings->len;
    unsigned decided = 0;
    FOR_EACH(struct finding, finding, watch->results->findings)
        decided += finding->verdict != VERDICT_UNKNOWN;
    g_mutex_unlock(&watch->supervision.lock);
    fprintf(stderr, "\r%u of %u checks decided, %.0f of %.0f s used\033[K", decided, total,
            cpu_seconds_used(), seconds);
    watch->showed_progress = true;
}

/* A share's own time starts once the first look, which all shares take, is over. */
static double seconds_of_share(struct watch *watch, double seconds)
{
    const struct share *share = watch->job->share;
    if (!share || !share->own_seconds || !g_mutex_trylock(&watch->supervision.lock))
        return seconds;
    if (share->common_seconds)
        seconds = MIN(seconds, share->common_seconds + share->own_seconds + seconds_to_return +
                                   seconds_to_report);
    g_mutex_unlock(&watch->supervision.lock);
    return seconds;
}

static enum outcome wait_for_analyses(struct watch *watch, double seconds)
{
    for (unsigned tick = 0, step = 1; !finishes_within(watch, step); tick += step) {
        seconds = seconds_of_share(watch, seconds);
        double mebibytes = peak_mebibytes();
        double left =
            seconds - cpu_seconds_used() - seconds_to_report - mebibytes * seconds_per_mebibyte;
        if (crash_signal)
            return lacks_address_space() ? OUTCOME_OUT_OF_MEMORY : OUTCOME_CRASHED;
        if (mebibytes > watch->job->options->memory_mebibytes)
            return OUTCOME_OUT_OF_MEMORY;
        if (left <= 0)
            return OUTCOME_OUT_OF_TIME;
        if (left <= seconds_to_return)
            g_atomic_int_set(&watch->supervision.stop, 1);
        if (watch->job->observe)
            watch->job->observe(watch->job, watch->results, &watch->supervision.lock);
        if (watch->job->shows_progress && tick >= TICKS_BEFORE_PROGRESS &&
            tick % TICKS_BETWEEN_PROGRESS == 0)
            show_progress(watch, seconds);
        bool is_at_ease =
            left > 1 && mebibytes + mebibytes_at_ease < watch->job->options->memory_mebibytes;
        step =
            is_at_ease && !watch->job->shows_progress && !watch->job->observe ? TICKS_AT_EASE : 1;
    }
    return g_atomic_int_get(&watch->supervision.stop) ? OUTCOME_OUT_OF_TIME : OUTCOME_FINISHED;
}

static char *reason_for(const struct job *job, enum outcome outcome)
{
    if (outcome == OUTCOME_OUT_OF_TIME)
        return job_time_reason(job);
    if (outcome == OUTCOME_OUT_OF_MEMORY)
        return job_memory_reason(job);
    return g_strdup_printf("internal error: the analysis crashed (%s)", g_strsignal(crash_signal));
}

/* Keeps the lock for good. Fails when the analyses crashed while changing the results. */
static bool freeze_results(struct watch *watch)
{
    while (!g_mutex_trylock(&watch->supervision.lock)) {
        if (crash_signal)
            return false;
        g_usleep(G_TIME_SPAN_MILLISECOND);
    }
    return true;
}

static void record_interruption(struct watch *watch, enum outcome outcome)
{
    struct results *results = watch->results;
    g_free(results->incomplete);
    results->incomplete = reason_for(watch->job, outcome);
    const struct options *options = watch->job->options;
    if (outcome == OUTCOME_CRASHED)
        results_add_note(results, "vouch-fault", "%s", results->incomplete);
    else if (!options->whole_program && options->report == REPORT_VIOLATED)
        results_add_note(results, "vouch-worker", "this file is not fully verified: %s",
                         results->incomplete);
}

struct results *watchdog_analyse(const struct job *job, GBytes *stored_unit, double seconds,
                                 bool *is_repeatable, GError **error)
{
    static struct watch watch; /* the thread outlives this call */
    watch = (struct watch){.job = job, .stored_unit = stored_unit, .results = results_new()};
    watch.supervision.share = job->share;
    g_mutex_init(&watch.supervision.lock);
    sem_init(&watch.finished, 0, 0);
    keep_freed_memory();
    if (!start_thread(&watch)) {
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "the system refused to start a thread");
        return NULL;
    }
    enum outcome outcome = wait_for_analyses(&watch, seconds);
    g_atomic_int_set(&watch.supervision.stop, 1);
    if (watch.showed_progress)
        fputs("\r\033[K", stderr);
    if (outcome == OUTCOME_FINISHED && watch.error) {
        g_propagate_error(error, watch.error);
        return NULL;
    }
    if (!freeze_results(&watch)) {
        g_set_error(error, JOB_ERROR, JOB_FAULT, "the analysis crashed (%s)",
                    g_strsignal(crash_signal));
        return NULL;
    }
    if (outcome != OUTCOME_FINISHED)
        record_interruption(&watch, outcome);
    *is_repeatable = outcome == OUTCOME_FINISHED && !watch.supervision.met_clock;
    if (*is_repeatable && watch.supervision.memo)
        memo_save(watch.supervision.memo);
    watch.preparation.name = g_strdup("prepare");
    g_array_prepend_val(watch.results->costs, watch.preparation);
    return watch.results;
}
