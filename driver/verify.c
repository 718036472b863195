#include "driver/verify.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/results/json.h"
#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "driver/shadow.h"
#include "driver/watchdog.h"
#include "witness/publish.h"

/* The child leaves results and exits with 0, or leaves a message and exits with this plus its enum
   job_failure. */
enum {
    FIRST_FAILURE_STATUS = 10
};

static void write_witnesses(struct results *results, const struct job *job)
{
    g_autoptr(GError) problem = NULL;
    if (job->witness_folder && job->source &&
        !witness_publish(results, job->source, job->witness_folder, job->options, &problem))
        results_add_note(results, "vouch-witness", "%s", problem->message);
}

/* A run may have very many, and once the witnesses are written only a validation reads them. */
static void drop_inputs(struct results *results)
{
    FOR_EACH(struct finding, finding, results->findings)
        g_clear_pointer(&finding->inputs, g_array_unref);
}

G_NORETURN static void run_child(const struct job *job, GBytes *unit, double seconds, int answer)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    GError *error = NULL;
    struct results *results = watchdog_analyse(job, unit, seconds, &error);
    if (results)
        write_witnesses(results, job);
    if (results && !job->options->monitoring)
        drop_inputs(results);
    if (dprintf(answer, "%s", results ? results_to_json(results) : error->message) < 0)
        _exit(1);
    _exit(results ? 0 : FIRST_FAILURE_STATUS + error->code);
}

static struct results *read_answer(const struct process *child, GError **error)
{
    int failure = WIFEXITED(child->status) ? WEXITSTATUS(child->status) - FIRST_FAILURE_STATUS : -1;
    if (process_succeeded(child))
        return results_from_json(child->output, error);
    if (failure >= JOB_REFUSED && failure <= JOB_FAULT) {
        g_set_error_literal(error, JOB_ERROR, failure, child->output);
        return NULL;
    }
    g_autofree char *ending = process_ending(child);
    bool from_outside = WIFSIGNALED(child->status) &&
                        (WTERMSIG(child->status) == SIGKILL || WTERMSIG(child->status) == SIGTERM);
    g_set_error(error, JOB_ERROR, from_outside ? JOB_GAVE_UP : JOB_FAULT, "the analysis %s",
                ending);
    return NULL;
}

static struct results *analyse_in_child(const struct job *job, GBytes *unit, GError **error)
{
    int answer = memory_file_new(error);
    if (answer < 0)
        return NULL;
    double seconds = job->deadline - cpu_seconds_used();
    fflush(NULL);
    pid_t process = fork();
    if (process == 0)
        run_child(job, unit, seconds, answer);
    struct results *results = NULL;
    if (process < 0) {
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "cannot start a process: %s", g_strerror(errno));
    } else {
        struct process child = {0};
        TEMP_FAILURE_RETRY(waitpid(process, &child.status, 0));
        child.output = memory_file_read(answer, NULL);
        results = read_answer(&child, error);
        process_clear(&child);
    }
    close(answer);
    return results;
}

static struct results *results_of_failure(const GError *problem)
{
    bool is_fault = !g_error_matches(problem, JOB_ERROR, JOB_GAVE_UP);
    struct results *results = results_new();
    results->incomplete = g_strconcat(is_fault ? "internal error: " : "", problem->message, NULL);
    results_add_note(results, is_fault ? "vouch-fault" : "vouch-worker",
                     "this file is not verified: %s", results->incomplete);
    return results;
}

struct results *verify(const struct job *job, GError **error)
{
    g_autoptr(GError) problem = NULL;
    bool lost_asserts = false;
    double start = cpu_seconds_used();
    g_autoptr(GBytes) unit = shadow_compile(job, &lost_asserts, &problem);
    double compile_seconds = cpu_seconds_used() - start;
    struct results *results = unit ? analyse_in_child(job, unit, &problem) : NULL;
    if (g_error_matches(problem, JOB_ERROR, JOB_REFUSED)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    if (!results)
        return results_of_failure(problem);

    struct stage_cost compile = {.name = g_strdup("shadow compile"),
                                 .cpu_seconds = compile_seconds};
    g_array_prepend_val(results->costs, compile);
    if (lost_asserts)
        results_add_note(results, "vouch-unit",
                         "the asserts that NDEBUG removes do not compile, so they are not checked");
    return results;
}

struct results *verify_stored(const struct job *job, GBytes *unit, GError **error)
{
    g_autoptr(GError) problem = NULL;
    struct results *results = analyse_in_child(job, unit, &problem);
    if (!g_error_matches(problem, JOB_ERROR, JOB_REFUSED))
        return results ?: results_of_failure(problem);
    g_propagate_error(error, g_steal_pointer(&problem));
    return NULL;
}
