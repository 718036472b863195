#include "ide/dap/search.h"

#include <pthread.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "analysis/cfa/storage.h"
#include "analysis/engine/ledger.h"
#include "analysis/options/settings.h"
#include "analysis/pipeline/prepare.h"
#include "analysis/portfolio/analyse.h"
#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "driver/installation.h"
#include "driver/shadow.h"
#include "driver/validate.h"
#include "ide/dap/places.h"
#include "witness/read.h"

enum {
    STACK_BYTES = 1 << 30 /* reserved, and touched only as far as needed */
};

struct search {
    struct launch *launch;
    struct places *places;
    struct spectator spectator;
    struct supervision supervision;
    gint has_ended; /* after which one of these two is set */
    struct counterexample found;
    GError *error;
};

static bool has_caller(const struct finding *finding, const char *caller)
{
    bool has_lists = false;
    FOR_EACH(const struct input, input, finding->inputs) {
        if (!input->is_memory || !g_str_has_prefix(input->source, "__") || !*input->value)
            continue;
        g_autofree char *entry = g_strdup_printf(": %s = {%s}", input->source, input->value);
        if (!strstr(caller, entry))
            return false;
        has_lists = true;
    }
    return has_lists;
}

/* A witness gives the line of the statement, and none for a failure in another file. */
static bool is_witnessed(const struct search *search, const struct finding *finding)
{
    const struct launch *launch = search->launch;
    struct spot spot = places_locate(search->places, &finding->place);
    struct spot start = places_locate(search->places, &finding->statement);
    return finding->inputs && has_caller(finding, launch->caller) &&
           (!paths_agree(spot.path, launch->program) || spot.line == launch->line ||
            (start.line <= launch->line && launch->line < spot.line));
}

static bool is_wanted(const struct search *search, const struct finding *finding)
{
    if (g_strcmp0(finding->place.file, MONITOR_FILE) == 0)
        return false;
    if (!search->launch->line || search->launch->witness)
        return true;
    struct spot spot = places_locate(search->places, &finding->place);
    return spot.line == search->launch->line && paths_agree(spot.path, search->launch->file);
}

static void see_violation(void *data, const struct finding *finding,
                          struct interpreter *interpreter, const struct scenario *scenario,
                          uint64_t steps)
{
    struct search *search = data;
    if (!(search->launch->caller ? is_witnessed : is_wanted)(search, finding))
        return;
    search->found = (struct counterexample){finding, playback_new(interpreter, scenario, steps)};
    if (!search->found.playback)
        g_set_error(&search->error, DAP_ERROR, 0, "internal error: the run does not fail again");
    g_atomic_int_set(&search->has_ended, true);
    for (;;)
        pause();
}

/* Returns only if there is no wanted violation. */
static struct results *verify_here(void *data, const struct job *job, GError **error)
{
    struct search *search = data;
    bool lost_asserts = false;
    g_autoptr(GBytes) stored = shadow_compile(job, &lost_asserts, error);
    struct unit *unit = stored ? unit_deserialise(stored, error) : NULL;
    struct unit *library = unit ? installed_library(unit, error) : NULL;
    struct program *program = library ? prepare(unit, library, job->options, error) : NULL;
    if (!program)
        return NULL;
    struct results *results = results_new();
    analyse(program, job->options, results, &search->supervision);
    program_free(program);
    unit_free(library);
    return results;
}

static void follow_witness(struct search *search, GError **error)
{
    struct launch *launch = search->launch;
    struct witness *witness = witness_read(launch->witness, error);
    if (witness && !witness->is_violation)
        g_set_error(error, DAP_ERROR, 0,
                    "'%s' is a correctness witness, which has no run to step through",
                    launch->witness);
    struct source *source =
        !*error && witness_adopt_settings(witness, &launch->arguments.options, error)
            ? source_read(launch->program, error)
            : NULL;
    struct judgement judgement = {0};
    if (source && validate_witness(witness, source, &launch->arguments,
                                   &(struct verifier){verify_here, search}, &judgement, error))
        g_set_error(error, DAP_ERROR, 0, "the witness %s: %s",
                    judgement.validity == VALIDITY_REJECTED ? "is rejected" : "led to no failure",
                    judgement.reason);
    g_free(judgement.reason);
    source_free(source);
    witness_free(witness);
}

static const struct finding *first_with(const struct search *search, const struct results *results,
                                        enum verdict verdict)
{
    FOR_EACH(const struct finding, finding, results->findings)
        if (finding->verdict == verdict && is_wanted(search, finding))
            return finding;
    return NULL;
}

static void explain_absence(const struct search *search, const struct results *results,
                            GError **error)
{
    const struct launch *launch = search->launch;
    g_autofree char *name = g_path_get_basename(launch->file);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "no violation was found in '%s'", name);
    if (launch->caller) {
        g_set_error(error, DAP_ERROR, 0,
                    "%s with the witness's caller; if it has changed, build it again", text->str);
        return;
    }
    if (launch->line)
        g_string_append_printf(text, " at line %u", launch->line);
    const struct finding *open = first_with(search, results, VERDICT_UNKNOWN)
                                     ?: first_with(search, results, VERDICT_CONDITIONAL);
    if (open)
        g_string_append_printf(text, "; the check at line %u is %s: %s", open->place.line,
                               verdict_name(open->verdict), open->message);
    g_set_error_literal(error, DAP_ERROR, 0, text->str);
}

/* A build's effort comes first, since that finds the very run that the warning told. */
static void seek_violation(struct search *search, GError **error)
{
    const struct arguments *arguments = &search->launch->arguments;
    struct options options = arguments->options;
    g_auto(GStrv) compiler =
        compiler_command_for(&options, arguments->flags, search->launch->program);
    struct job job = {
        .options = &options, .compiler = compiler, .deadline = options.timeout_seconds};
    struct results *results = verify_here(search, &job, error);
    if (results && options.effort == EFFORT_BUILD && !options_were_given(&options, "effort") &&
        first_with(search, results, VERDICT_UNKNOWN)) {
        results_free(results);
        options.effort = EFFORT_DEEP;
        results = verify_here(search, &job, error);
    }
    if (!results)
        return;
    explain_absence(search, results, error);
    results_free(results);
}

static void *run_search(void *data)
{
    struct search *search = data;
    (search->launch->witness ? follow_witness : seek_violation)(search, &search->error);
    g_atomic_int_set(&search->has_ended, true);
    return NULL;
}

static char *limit_reached(const struct options *options)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    struct job job = {.options = options};
    if (cpu_seconds_used() > options->timeout_seconds)
        return job_time_reason(&job);
    return usage.ru_maxrss / 1024 > options->memory_mebibytes ? job_memory_reason(&job) : NULL;
}

bool counterexample_find(struct launch *launch, bool (*is_cancelled)(void *data), void *data,
                         struct counterexample *found, GError **error)
{
    static struct search search; /* the thread outlives this call */
    search = (struct search){.launch = launch,
                             .places = places_new(launch->program),
                             .spectator = {see_violation, &search},
                             .supervision.spectator = &search.spectator};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int failure = pthread_create(&thread, &attributes, run_search, &search);
    pthread_attr_destroy(&attributes);
    g_autofree char *reason = failure ? g_strdup("the system refused to start a thread") : NULL;
    while (!reason && !g_atomic_int_get(&search.has_ended))
        reason = is_cancelled(data) ? g_strdup("the search was cancelled")
                                    : limit_reached(&launch->arguments.options);
    if (reason) {
        g_atomic_int_set(&search.supervision.stop, true);
        g_set_error(error, DAP_ERROR, 0, "no violation was found: %s", reason);
        return false;
    }
    if (search.error)
        g_propagate_error(error, search.error);
    *found = search.found;
    return !search.error;
}
