/* `vouch coverage`: how strong the written specifications of a file are. */
#include "driver/coverage.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "analysis/coverage/coverage.h"
#include "analysis/options/settings.h"
#include "analysis/results/wording.h"
#include "analysis/smt/budget.h"
#include "analysis/system/process.h"
#include "driver/commands.h"
#include "driver/inquiry.h"
#include "driver/installation.h"
#include "driver/shadow.h"
#include "driver/verify.h"

enum {
    FORMAT_VERSION = 1,
    WORK_PER_FUNCTION = 6000000,
    WORK_FOR_NOTES = 20000000,
    DEEP_FACTOR = 10,
    SHARE_OF_TIME = 3 /* the rest is for slow queries, and for refuting clauses */
};

static json_t *ask(const struct program *program, const void *request)
{
    return coverage_measure(program, request);
}

static gint is_late;

static void note_lateness(G_GNUC_UNUSED int signal_number)
{
    g_atomic_int_set(&is_late, true);
}

/* Stops at half of the child's CPU limit, so that what was measured by then is not lost. */
static json_t *ask_until_late(const struct program *program, const void *data)
{
    struct coverage_request request = *(const struct coverage_request *)data;
    struct rlimit limit = {0};
    getrlimit(RLIMIT_CPU, &limit);
    struct timeval half = {(time_t)(limit.rlim_cur / 2),
                           (suseconds_t)(limit.rlim_cur % 2) * G_USEC_PER_SEC / 2};
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = note_lateness, .sa_flags = SA_RESTART},
              NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = half}, NULL);
    request.stop = &is_late;
    return coverage_measure(program, &request);
}

static uint64_t work_per_function(const struct options *options)
{
    return (uint64_t)WORK_PER_FUNCTION * (options->effort == EFFORT_DEEP ? DEEP_FACTOR : 1);
}

static void add_note(struct results *results, const json_t *function)
{
    const char *name = json_string_value(json_object_get(function, "name"));
    const char *warning = json_string_value(
        json_object_get(json_array_get(json_object_get(function, "warnings"), 0), "text"));
    const char *limit = json_string_value(json_array_get(json_object_get(function, "limits"), 0));
    int strength = coverage_strength(function);
    GString *text = g_string_new(NULL);
    if (strength < 0)
        g_string_printf(text, "the specification of '%s' has no strength to measure", name);
    else
        g_string_printf(text, "the specification of '%s' has strength %d%%", name, strength);
    if (warning || limit)
        g_string_append_printf(text, "; %s%s", warning ? "" : "not measured: ", warning ?: limit);
    struct remark remark = {{g_strdup(results->source),
                             json_integer_value(json_object_get(function, "line")),
                             json_integer_value(json_object_get(function, "column"))},
                            .tag = g_strdup("vouch-coverage"),
                            .text = g_string_free(text, FALSE)};
    g_array_append_val(results->remarks, remark);
}

bool coverage_add_notes(const struct job *job, GBytes *stored_unit, struct results *results)
{
    if (!job->options->coverage || !results->source)
        return true;
    struct coverage_request request = {.only_contracts = true,
                                       .work = MAX(WORK_FOR_NOTES, work_per_function(job->options)),
                                       .work_per_function = work_per_function(job->options)};
    g_autoptr(GError) error = NULL;
    json_auto_t *coverage = job->deadline - cpu_seconds_used() < 1
                                ? NULL
                                : ask_in_child(job, stored_unit, ask, &request, &error);
    if (!coverage) {
        results_add_note(results, "vouch-coverage", "the strength was not measured: %s",
                         error ? error->message : "no time was left");
        return false;
    }
    coverage_score(coverage, results);
    size_t index;
    const json_t *function;
    json_array_foreach(json_object_get(coverage, "functions"), index, function)
        add_note(results, function);
    return true;
}

json_t *coverage_of_contracts(const struct job *job, GBytes *stored_unit,
                              const struct results *results, GError **error)
{
    struct options options = *job->options;
    options.properties |= PROPERTY_ACSL;
    struct job measuring = *job;
    measuring.options = &options;
    g_autofree char *source = NULL;
    g_file_get_contents(results->source, &source, NULL, NULL);
    double seconds = MAX(job->deadline - cpu_seconds_used(), 1);
    struct coverage_request request = {.only_contracts = true,
                                       .gives_advice = true,
                                       .source = source,
                                       .work =
                                           (uint64_t)(seconds * WORK_PER_SECOND / SHARE_OF_TIME),
                                       .work_per_function = work_per_function(&options)};
    json_auto_t *coverage = ask_in_child(&measuring, stored_unit, ask, &request, error);
    if (!coverage)
        return NULL;
    coverage_score(coverage, results);
    json_t *functions = json_object_get(coverage, "functions");
    for (size_t index = json_array_size(functions); index--;)
        if (coverage_strength(json_array_get(functions, index)) < 0)
            json_array_remove(functions, index);
    return json_incref(functions);
}

/* The engines are asked only when a clause is not proved, to tell a wrong one from a hard one. */
static json_t *measure_under(const struct options *options, char **flags, const char *file,
                             GError **error)
{
    g_auto(GStrv) compiler = compiler_command_for(options, flags, file);
    struct job job = {.options = options,
                      .source = file,
                      .compiler = compiler,
                      .deadline = options->timeout_seconds};
    g_autofree char *source = NULL;
    g_file_get_contents(file, &source, NULL, NULL);
    struct coverage_request request = {
        options->function, .gives_advice = !options->compared_file, .source = source,
        .work = (uint64_t)options->timeout_seconds * WORK_PER_SECOND / SHARE_OF_TIME,
        .work_per_function = work_per_function(options)};
    bool lost_asserts = false;
    g_autoptr(GBytes) unit = shadow_compile(&job, &lost_asserts, error);
    json_t *measured = unit ? ask_in_child(&job, unit, ask_until_late, &request, error) : NULL;
    if (!measured)
        return NULL;
    struct results *results =
        coverage_has_doubts(measured) ? verify_stored(&job, unit, NULL) : NULL;
    coverage_score(measured, results);
    g_clear_pointer(&results, results_free);
    g_autofree char *name = g_utf8_make_valid(file, -1);
    json_t *coverage = json_pack("{ss si ss}", "format", "vouch-coverage", "version",
                                 FORMAT_VERSION, "file", name);
    json_object_update_new(coverage, measured);
    return coverage;
}

static json_t *measure_file(struct arguments *arguments, const char *file, GError **error)
{
    struct options options = {0};
    bool is_ready = require_readable(file, error) &&
                    options_for_source(&options, &arguments->options, file, error);
    options.properties |= PROPERTY_ACSL;
    json_t *coverage = is_ready ? measure_under(&options, arguments->flags, file, error) : NULL;
    if (coverage && options.function && !json_array_size(json_object_get(coverage, "functions"))) {
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "'%s' defines no function '%s'", file,
                    options.function);
        g_clear_pointer(&coverage, json_decref);
    }
    options_clear(&options);
    return coverage;
}

static void show(const struct options *options, json_t *coverage, json_t *other)
{
    if (options->json) {
        if (other)
            json_object_set(coverage, "other", other);
        json_dumpf(coverage, stdout, JSON_INDENT(1));
        putchar('\n');
        return;
    }
    g_autoptr(GString) out = g_string_new(NULL);
    if (other)
        coverage_print_comparison(out, coverage, other);
    else
        coverage_print(out, json_string_value(json_object_get(coverage, "file")), coverage);
    if (!json_array_size(json_object_get(coverage, "functions")))
        g_string_append(out, "no function to measure; '--function main' measures 'main'\n");
    printf("%sstrength: %d%%\n", out->str, coverage_strength(coverage));
}

/* A good average does not excuse a specification that is false or empty, or that went unmeasured.
 */
static enum exit_status hold_to_minimum(const json_t *coverage, uint32_t minimum)
{
    enum exit_status status = STATUS_YES;
    size_t index;
    const json_t *function;
    fflush(stdout);
    json_array_foreach(json_object_get(coverage, "functions"), index, function) {
        const char *name = json_string_value(json_object_get(function, "name"));
        if (json_is_true(json_object_get(function, "is_void"))) {
            fprintf(stderr, "vouch: the specification of '%s' is broken or contradictory\n", name);
            return STATUS_NO;
        }
        if (!json_array_size(json_object_get(function, "facts")) &&
            json_array_size(json_object_get(function, "limits"))) {
            fprintf(stderr, "vouch: '%s' could not be measured\n", name);
            status = STATUS_UNKNOWN;
        }
    }
    if (coverage_strength(coverage) >= (int)minimum)
        return status;
    fprintf(stderr, "vouch: the strength of %d%% is below the minimum of %u%%\n",
            coverage_strength(coverage), minimum);
    return STATUS_NO;
}

enum exit_status command_coverage(struct arguments *arguments)
{
    const struct options *options = &arguments->options;
    if (arguments->files->len != 1)
        return refuse_call("'vouch coverage' needs one file");
    g_autoptr(GError) error = NULL;
    json_auto_t *coverage = measure_file(arguments, arguments->files->pdata[0], &error);
    json_auto_t *other = coverage && options->compared_file
                             ? measure_file(arguments, options->compared_file, &error)
                             : NULL;
    if (error) {
        refuse_call("%s", error->message);
        return error->domain == JOB_ERROR && error->code != JOB_REFUSED ? STATUS_UNKNOWN
                                                                        : STATUS_WRONG_CALL;
    }
    show(options, coverage, other);
    return options->least_strength ? hold_to_minimum(coverage, options->least_strength)
                                   : STATUS_YES;
}
