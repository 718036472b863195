#include "driver/inquiry.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/cfa/storage.h"
#include "analysis/pipeline/prepare.h"
#include "analysis/system/process.h"
#include "driver/installation.h"

enum {
    WORK_FOR_NOTES = 6000000,
    WORK_PER_NOTE = 1000000
};

struct program *outlined_program(const struct options *options, GBytes *stored_unit, GError **error)
{
    struct options outlining = *options;
    outlining.keeps_outline = true;
    struct unit *unit = unit_deserialise(stored_unit, error);
    struct unit *library = unit ? installed_library(unit, error) : NULL;
    if (!library) {
        g_clear_pointer(&unit, unit_free);
        return NULL;
    }
    struct program *program = prepare(unit, library, &outlining, error);
    unit_free(library);
    return program;
}

static void set_limit(int resource, rlim_t most)
{
    setrlimit(resource, &(struct rlimit){most, most});
}

G_NORETURN static void run_child(const struct job *job, GBytes *stored_unit, program_question ask,
                                 const void *data, int answer)
{
    const struct program *program = outlined_program(job->options, stored_unit, NULL);
    json_t *checks = program ? ask(program, data) : NULL;
    fflush(stdout);
    _exit(!checks || json_dumpfd(checks, answer, JSON_COMPACT) != 0);
}

/* The handlers of an analysis that ran in this process would park a crash for good. */
static void prepare_child(double seconds)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    for (size_t index = 0; index < G_N_ELEMENTS(signals); index++)
        signal(signals[index], SIG_DFL);
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_CPU, (rlim_t)MAX(floor(seconds), 1));
}

static json_t *read_answer(const struct job *job, const struct process *child, int answer,
                           GError **error)
{
    g_autofree char *text = process_succeeded(child) ? memory_file_read(answer, NULL) : NULL;
    json_t *checks = text ? json_loads(text, 0, NULL) : NULL;
    bool is_late = WIFSIGNALED(child->status) &&
                   (WTERMSIG(child->status) == SIGKILL || WTERMSIG(child->status) == SIGXCPU);
    g_autofree char *reason = is_late ? job_time_reason(job) : process_ending(child);
    if (!checks)
        g_set_error(error, JOB_ERROR, is_late ? JOB_GAVE_UP : JOB_FAULT, "%s%s",
                    is_late ? "" : "internal error: the explanation ", reason);
    return checks;
}

json_t *ask_in_child(const struct job *job, GBytes *stored_unit, program_question ask,
                     const void *data, GError **error)
{
    int answer = memory_file_new(error);
    if (answer < 0)
        return NULL;
    double seconds = job->deadline - cpu_seconds_used();
    pid_t process = process_fork();
    if (process == 0) {
        prepare_child(seconds);
        run_child(job, stored_unit, ask, data, answer);
    }
    json_t *checks = NULL;
    if (process < 0) {
        g_set_error(error, JOB_ERROR, JOB_GAVE_UP, "cannot start a process: %s", g_strerror(errno));
    } else {
        struct process child = {0};
        TEMP_FAILURE_RETRY(waitpid(process, &child.status, 0));
        checks = read_answer(job, &child, answer, error);
    }
    close(answer);
    return checks;
}

struct explaining {
    const struct results *results;
    const struct inquiry *inquiry;
};

static json_t *explain(const struct program *program, const void *data)
{
    const struct explaining *explaining = data;
    return explain_checks(program, explaining->results, explaining->inquiry);
}

json_t *inquire(const struct job *job, GBytes *stored_unit, const struct results *results,
                const struct inquiry *inquiry, GError **error)
{
    return ask_in_child(job, stored_unit, explain, &(struct explaining){results, inquiry}, error);
}

static bool wants_notes(const struct finding *finding, const void *data)
{
    const struct options *options = data;
    bool is_clause = finding->kind == CHECK_CLAUSE || finding->kind == CHECK_PRECONDITION ||
                     finding->kind == CHECK_FRAME;
    if (finding->verdict == VERDICT_VIOLATED)
        return is_clause;
    return options->report == REPORT_UNPROVED &&
           (finding->verdict == VERDICT_UNKNOWN ||
            (is_clause && finding->verdict == VERDICT_CONDITIONAL));
}

bool inquire_for_notes(const struct job *job, GBytes *stored_unit, struct results *results)
{
    bool is_wanted = false;
    FOR_EACH(const struct finding, finding, results->findings)
        is_wanted |= wants_notes(finding, job->options);
    if (!is_wanted || job->options->monitoring)
        return true;
    if (job->deadline - cpu_seconds_used() < 1)
        return false;
    struct inquiry inquiry = {wants_notes, job->options, WORK_FOR_NOTES,
                              .work_per_check = WORK_PER_NOTE};
    json_t *checks = inquire(job, stored_unit, results, &inquiry, NULL), *check;
    size_t index;
    json_array_foreach(checks, index, check)
        g_array_index(results->findings, struct finding,
                      json_integer_value(json_object_get(check, "finding")))
            .notes = explanation_notes(check);
    bool is_done = checks;
    json_decref(checks);
    return is_done;
}
