#include "driver/verify.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/cache/key.h"
#include "analysis/cache/store.h"
#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "driver/coverage.h"
#include "driver/inquiry.h"
#include "driver/shadow.h"
#include "driver/watchdog.h"
#include "witness/parcel.h"
#include "witness/publish.h"

/* How the child exits. It leaves a parcel, or after a failure a message. */
enum {
    STATUS_REPEATABLE = 0,
    STATUS_UNREPEATABLE = 9,
    FIRST_FAILURE_STATUS = 10 /* plus the enum job_failure */
};

static bool wants_witnesses(const struct job *job)
{
    return job->witness_folder && job->source;
}

static GVariant *make_witnesses(struct results *results, const struct job *job, bool *is_repeatable)
{
    g_autoptr(GError) problem = NULL;
    GVariant *witnesses =
        wants_witnesses(job) ? witness_publish(results, job->source, job->options, &problem) : NULL;
    if (problem) {
        results_add_note(results, "vouch-witness", "cannot write witnesses in '%s': %s",
                         job->witness_folder, problem->message);
        *is_repeatable = false;
    }
    return witnesses;
}

/* A run may have very many, and once the witnesses are written only a validation reads them. */
static void drop_inputs(struct results *results)
{
    FOR_EACH(struct finding, finding, results->findings)
        g_clear_pointer(&finding->inputs, g_array_unref);
}

static void describe_translation(struct results *results, const struct job *job,
                                 const struct translation *translation)
{
    if (job->compiler) {
        struct stage_cost cost = {.name = g_strdup("shadow compile"),
                                  .cpu_seconds = translation->cpu_seconds};
        g_array_prepend_val(results->costs, cost);
    }
    if (translation->lost_asserts)
        results_add_note(results, "vouch-unit",
                         "the asserts that NDEBUG removes do not compile, so they are not checked");
}

G_NORETURN static void leave(int answer, const void *bytes, size_t size, int status)
{
    _exit(write(answer, bytes, size) == (ssize_t)size ? status : 1);
}

G_NORETURN static void run_child(const struct job *job, const struct translation *translation,
                                 double seconds, int answer)
{
    GError *error = NULL;
    bool is_repeatable = false;
    struct results *results =
        (job->adopt ?: watchdog_analyse)(job, translation->unit, seconds, &is_repeatable, &error);
    if (!results)
        leave(answer, error->message, strlen(error->message), FIRST_FAILURE_STATUS + error->code);
    struct job rest = *job;
    rest.deadline = seconds;
    is_repeatable = is_repeatable && inquire_for_notes(&rest, translation->unit, results);
    is_repeatable &= coverage_add_notes(&rest, translation->unit, results);
    GVariant *witnesses = make_witnesses(results, job, &is_repeatable);
    if (!job->options->monitoring)
        drop_inputs(results);
    describe_translation(results, job, translation);
    GBytes *parcel = parcel_new(results, witnesses);
    leave(answer, g_bytes_get_data(parcel, NULL), g_bytes_get_size(parcel),
          is_repeatable ? STATUS_REPEATABLE : STATUS_UNREPEATABLE);
}

static GBytes *read_answer(const struct job *job, const struct process *child, int answer,
                           GError **error)
{
    int status = WIFEXITED(child->status) ? WEXITSTATUS(child->status) : -1;
    if (status == STATUS_REPEATABLE || status == STATUS_UNREPEATABLE)
        return memory_file_map(answer);
    int failure = status - FIRST_FAILURE_STATUS;
    if (failure >= JOB_REFUSED && failure <= JOB_FAULT) {
        g_autofree char *message = memory_file_read(answer, NULL);
        g_set_error_literal(error, JOB_ERROR, failure, message);
        return NULL;
    }
    if (status == WATCHDOG_STATUS_NO_MEMORY) {
        g_autofree char *reason = job_memory_reason(job);
        g_set_error_literal(error, JOB_ERROR, JOB_GAVE_UP, reason);
        return NULL;
    }
    g_autofree char *ending = process_ending(child);
    bool from_outside = WIFSIGNALED(child->status) &&
                        (WTERMSIG(child->status) == SIGKILL || WTERMSIG(child->status) == SIGTERM);
    g_set_error(error, JOB_ERROR, from_outside ? JOB_GAVE_UP : JOB_FAULT, "the analysis %s",
                ending);
    return NULL;
}

static GBytes *analyse_in_child(const struct job *job, const struct translation *translation,
                                bool *is_repeatable, GError **error)
{
    int answer = memory_file_new(error);
    if (answer < 0)
        return NULL;
    double seconds = job->deadline - cpu_seconds_used();
    pid_t process = process_fork();
    if (process == 0)
        run_child(job, translation, seconds, answer);
    GBytes *parcel = NULL;
    if (process < 0) {
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "cannot start a process: %s", g_strerror(errno));
    } else {
        struct process child = {0};
        TEMP_FAILURE_RETRY(waitpid(process, &child.status, 0));
        parcel = read_answer(job, &child, answer, error);
        *is_repeatable = process_succeeded(&child);
    }
    close(answer);
    return parcel;
}

/* The witnesses quote the source, which the unit need not have come from. */
static char *key_with_source(const GChecksum *start, const struct job *job)
{
    g_autoptr(GChecksum) key = g_checksum_copy(start);
    if (wants_witnesses(job)) {
        key_add_text(key, job->source);
        key_add_contents(key, job->source);
    }
    return g_strdup(g_checksum_get_string(key));
}

static GChecksum *key_of_unit(const struct job *job, const struct translation *translation)
{
    GChecksum *key = job_key(job, "unit");
    key_add_number(key, translation->lost_asserts);
    key_add_number(key, MAX(job->share_count, 1));
    key_add_bytes(key, g_bytes_get_data(translation->unit, NULL),
                  g_bytes_get_size(translation->unit));
    return key;
}

static GBytes *recall_parcel(const struct job *job, const struct translation *translation,
                             const char *key)
{
    g_autoptr(GBytes) parcel = store_read(job->options, key);
    return parcel ? parcel_recalled(parcel, "cache (same unit)", translation->cpu_seconds) : NULL;
}

/* The cache's second level: equal units have equal results. */
static GBytes *recall_or_analyse(const struct job *job, const struct translation *translation,
                                 char **stored_key, GError **error)
{
    bool is_repeatable = false;
    if (!store_is_on(job->options))
        return analyse_in_child(job, translation, &is_repeatable, error);
    g_autoptr(GChecksum) unit_key = key_of_unit(job, translation);
    g_autofree char *key = key_with_source(unit_key, job);
    GBytes *parcel = recall_parcel(job, translation, key);
    if (!parcel) {
        parcel = analyse_in_child(job, translation, &is_repeatable, error);
        g_autofree char *key_afterwards = key_with_source(unit_key, job);
        if (!is_repeatable || !g_str_equal(key, key_afterwards))
            return parcel;
        store_write(job->options, key, parcel);
    }
    *stored_key = g_steal_pointer(&key);
    return parcel;
}

static GBytes *parcel_of_failure(const GError *problem)
{
    bool is_fault = !g_error_matches(problem, JOB_ERROR, JOB_GAVE_UP);
    struct results *results = results_new();
    results->incomplete = g_strconcat(is_fault ? "internal error: " : "", problem->message, NULL);
    results_add_note(results, is_fault ? "vouch-fault" : "vouch-worker",
                     "this file is not verified: %s", results->incomplete);
    GBytes *parcel = parcel_new(results, NULL);
    results_free(results);
    return parcel;
}

/* Takes over `problem`, which says why there is no parcel. */
static GBytes *conclude(GBytes *parcel, GError *problem, GError **error)
{
    if (g_error_matches(problem, JOB_ERROR, JOB_REFUSED)) {
        g_propagate_error(error, problem);
        return NULL;
    }
    parcel = parcel ?: parcel_of_failure(problem);
    g_clear_error(&problem);
    return parcel;
}

GBytes *verify_to_parcel(const struct job *job, char **key, GError **error)
{
    GError *problem = NULL;
    struct translation translation = {.cpu_seconds = -cpu_seconds_used()};
    g_autoptr(GBytes) unit = shadow_compile(job, &translation.lost_asserts, &problem);
    translation.unit = unit;
    translation.cpu_seconds += cpu_seconds_used();
    GBytes *parcel = unit ? recall_or_analyse(job, &translation, key, &problem) : NULL;
    return conclude(parcel, problem, error);
}

struct results *verify(const struct job *job, GError **error)
{
    g_autofree char *key = NULL;
    g_autoptr(GBytes) parcel = verify_to_parcel(job, &key, error);
    return parcel ? parcel_open(parcel, job->source, job->witness_folder) : NULL;
}

GBytes *verify_recalled(const struct job *job, const struct translation *translation)
{
    if (!store_is_on(job->options))
        return NULL;
    g_autoptr(GChecksum) unit_key = key_of_unit(job, translation);
    g_autofree char *key = key_with_source(unit_key, job);
    return recall_parcel(job, translation, key);
}

GBytes *verify_translated(const struct job *job, const struct translation *translation,
                          GError **error)
{
    GError *problem = NULL;
    g_autofree char *key = NULL;
    GBytes *found = recall_or_analyse(job, translation, &key, &problem);
    return conclude(found, problem, error);
}

GBytes *verify_failed(GError *problem, GError **error)
{
    return conclude(NULL, problem, error);
}

struct results *verify_stored(const struct job *job, GBytes *unit, GError **error)
{
    g_autoptr(GBytes) parcel = verify_translated(job, &(struct translation){.unit = unit}, error);
    return parcel ? parcel_open(parcel, job->source, job->witness_folder) : NULL;
}
