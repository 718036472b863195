/* `vouch explain`: the verification conditions of the checks on one line, or in one file. */
#include <string.h>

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
    WORK_PER_CHECK = 3000000,
    WORK_PER_FILE = 15000000,
    DEEP_FACTOR = 10
};

struct target {
    char *file;
    uint32_t line; /* 0 for all */
    const char *source;
};

/* FILE, FILE:LINE, or FILE:LINE:COLUMN as a diagnostic gives it. */
static bool read_target(const char *word, struct target *target, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple(":([0-9]+)(?::[0-9]+)?:?$", word, G_REGEX_RAW, 0);
    bool has_line = parts[0] && parts[1] && !g_file_test(word, G_FILE_TEST_EXISTS);
    guint64 line = 0;
    target->file = g_strdup(has_line ? parts[0] : word);
    if (has_line && !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT32, &line, NULL)) {
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "there is no line %s", parts[1]);
        return false;
    }
    target->line = (uint32_t)line;
    return require_readable(target->file, error);
}

static bool is_targeted(const struct finding *finding, const void *data)
{
    const struct target *target = data;
    return !g_strcmp0(finding->place.file, target->source) &&
           (!target->line || finding->place.line == target->line);
}

static void show_json(const struct target *target, json_t *checks)
{
    size_t index;
    json_t *check;
    json_array_foreach(checks, index, check)
        json_object_del(check, "finding");
    g_autofree char *file = g_utf8_make_valid(target->file, -1);
    json_t *whole = json_pack("{ss si ss sO}", "format", "vouch-explanation", "version",
                              FORMAT_VERSION, "file", file, "checks", checks);
    json_dumpf(whole, stdout, JSON_INDENT(1));
    putchar('\n');
    json_decref(whole);
}

static void show_text(const struct target *target, const json_t *checks, bool as_script)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *file = printable_line(target->file);
    size_t index;
    const json_t *check;
    json_array_foreach(checks, index, check) {
        g_string_append(out, index && !as_script ? "\n" : "");
        (as_script ? explanation_print_scripts : explanation_print)(out, file, check);
    }
    if (!as_script)
        explanation_print_key(out, checks);
    fputs(out->str, stdout);
}

static enum exit_status refuse_empty_line(const struct target *target,
                                          const struct results *results)
{
    uint32_t nearest = 0;
    FOR_EACH(const struct finding, finding, results->findings)
        if (is_targeted(finding, &(struct target){.source = target->source}) &&
            (!nearest || ABS((int64_t)finding->place.line - target->line) <
                             ABS((int64_t)nearest - target->line)))
            nearest = finding->place.line;
    return nearest ? refuse_call("line %u of '%s' has no check; the nearest is on line %u",
                                 target->line, target->file, nearest)
                   : refuse_call("'%s' has no checks", target->file);
}

/* An annotation with an error is not used, which is often why a proof fails. */
static void show_warnings(const struct results *results)
{
    FOR_EACH(const struct remark, remark, results->remarks) {
        g_autofree char *text = printable_line(remark->text);
        if (remark->is_warning && remark->place.file)
            fprintf(stderr, "%s:%u:%u: warning: %s [%s]\n", remark->place.file, remark->place.line,
                    remark->place.column, text, remark->tag);
    }
}

static enum exit_status explain_results(const struct job *job, GBytes *unit, struct target *target,
                                        const struct results *results)
{
    const struct options *options = job->options;
    uint64_t factor = options->effort == EFFORT_DEEP ? DEEP_FACTOR : 1;
    struct inquiry inquiry = {is_targeted,
                              target,
                              WORK_PER_FILE * factor,
                              WORK_PER_CHECK * factor,
                              options->all_givens,
                              options->derivation,
                              options->smt,
                              options->step};
    g_autoptr(GError) error = NULL;
    target->source = results->source;
    show_warnings(results);
    json_t *checks = results->source ? inquire(job, unit, results, &inquiry, &error) : NULL;
    if (!checks) {
        refuse_call("%s", error ? error->message : results->incomplete);
        return STATUS_UNKNOWN;
    }
    enum exit_status status = STATUS_YES;
    if (options->json)
        show_json(target, checks);
    else if (json_array_size(checks))
        show_text(target, checks, options->smt);
    else
        status = refuse_empty_line(target, results);
    json_decref(checks);
    return status;
}

static enum exit_status explain_under(const struct options *options, char **flags,
                                      struct target *target)
{
    if (options->step && (options->json || options->smt))
        return refuse_call("'--step' cannot be combined with '--json' or '--smt'");
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) compiler = compiler_command_for(options, flags, target->file);
    struct job job = {.options = options,
                      .source = target->file,
                      .compiler = compiler,
                      .deadline = options->timeout_seconds};
    bool lost_asserts = false;
    g_autoptr(GBytes) unit = shadow_compile(&job, &lost_asserts, &error);
    /* Half of the time is kept for the explanation. */
    struct job analysis = job;
    analysis.deadline /= 2;
    struct results *results = unit ? verify_stored(&analysis, unit, &error) : NULL;
    if (!results)
        return refuse_call("%s", error->message);
    enum exit_status status = explain_results(&job, unit, target, results);
    results_free(results);
    return status;
}

enum exit_status command_explain(struct arguments *arguments)
{
    if (arguments->files->len != 1)
        return refuse_call("'vouch explain' needs one place, as FILE:LINE or FILE");
    g_autoptr(GError) error = NULL;
    struct target target = {0};
    struct options options = {0};
    enum exit_status status =
        read_target(arguments->files->pdata[0], &target, &error) &&
                options_for_source(&options, &arguments->options, target.file, &error)
            ? explain_under(&options, arguments->flags, &target)
            : refuse_call("%s", error->message);
    options_clear(&options);
    g_free(target.file);
    return status;
}
