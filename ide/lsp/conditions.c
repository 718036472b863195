/* The verification conditions of a line, from the results that the last run has left. */
#include "analysis/results/json.h"
#include "analysis/system/process.h"
#include "driver/bounds.h"
#include "driver/inquiry.h"
#include "driver/shadow.h"
#include "ide/lsp/view.h"
#include "ide/lsp/work.h"
#include "witness/locate.h"

enum {
    EXPLANATION_VERSION = 1,
    WORK_PER_CHECK = 3000000,
    WORK_PER_LINE = 15000000
};

struct wanted_line {
    const struct subject *subject;
    json_t *range;
};

static char *results_path(const struct subject *subject)
{
    return g_build_filename(subject->document->folder, "results.json", NULL);
}

void keep_results(const struct subject *subject, const struct results *results)
{
    g_autofree char *path = results_path(subject);
    g_autoptr(GString) json = g_string_new(NULL);
    results_to_json(json, results);
    g_file_set_contents_full(path, json->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

static struct results *kept_results(const struct subject *subject, GError **error)
{
    g_autofree char *path = results_path(subject);
    json_auto_t *json = json_load_file(path, 0, NULL);
    struct results *results = json ? results_from_json(json) : NULL;
    if (!results)
        g_set_error(error, LSP_ERROR, LSP_FAILED,
                    "the run has left no results; verify the file again");
    return results;
}

/* An expression may span lines. */
static bool is_on_line(const struct finding *finding, const void *context)
{
    const struct wanted_line *wanted = context;
    json_auto_t *range = subject_range(wanted->subject, &finding->place);
    return range && ranges_share_line(range, wanted->range);
}

/* The first token of the function or the loop that a suggestion is for, or 0. */
static uint32_t target_of(const struct subject *subject, const struct finding *finding,
                          const json_t *check)
{
    const struct outline *outline = subject->text->outline;
    const char *name = member_text(check, "function");
    uint32_t function =
        definition_at(subject, &finding->place, name) ?: outline_find_definition(outline, name);
    struct witness_location location = {.line = member_number(check, "suggestion.line")};
    return g_str_equal(member_text(check, "suggestion.kind"), "requires")
               ? outline_definition(outline, function)->first
               : locate(outline, &location, ANCHOR_LOOP);
}

static json_t *suggested_actions(const struct subject *subject, const struct results *results,
                                 const json_t *checks)
{
    json_t *actions = json_array(), *check = NULL;
    size_t index = 0;
    json_array_foreach(checks, index, check) {
        const struct finding *finding =
            &g_array_index(results->findings, struct finding, member_number(check, "finding"));
        const char *clause = member_text(check, "suggestion.clause");
        /* The inferred contract is offered for it, as a whole. */
        bool is_inferred = finding->verdict == VERDICT_CONDITIONAL && finding->conditions;
        uint32_t token = *clause && !is_inferred ? target_of(subject, finding, check) : 0;
        if (token)
            json_array_append_new(
                actions,
                clause_action(subject, subject_range(subject, &finding->place), token, clause));
    }
    return actions;
}

struct wanted_loop {
    const char *function;
    uint32_t line; /* as the compiler counts */
};

static json_t *infer_loop_bounds(const struct program *program, const void *data)
{
    const struct wanted_loop *wanted = data;
    g_autofree char *line = g_strdup_printf("%u", wanted->line);
    json_auto_t *loops = loop_bounds(program, wanted->function, wanted->line, WORK_PER_LINE);
    return json_incref(json_object_get(loops, line));
}

/* Adds the loops on the line whose invariant the run has not left, with `bounds` in its place. */
static void add_loops(json_t *explained, const struct job *job, GBytes *unit,
                      const struct results *results, const struct wanted_line *line)
{
    const struct text *text = line->subject->text;
    json_auto_t *loops = view_loops(line->subject, results);
    json_t *loop = NULL;
    size_t index = 0;
    json_array_foreach(loops, index, loop) {
        if (member(loop, "expression") || !ranges_share_line(member(loop, "range"), line->range))
            continue;
        uint32_t keyword = member_number(loop, "token");
        struct wanted_loop wanted = {
            outline_function_at(text->outline, keyword),
            source_line(text->source, outline_token(text->outline, keyword)->line).place.line};
        json_object_set_new(loop, "bounds",
                            ask_in_child(job, unit, infer_loop_bounds, &wanted, NULL));
        json_array_append(member(explained, "loops"), loop);
        json_t *action = bounds_action(line->subject, keyword, member(loop, "bounds"));
        if (action)
            json_array_append_new(member(explained, "actions"), action);
    }
}

json_t *work_explain(struct subject *subject, const json_t *position, GError **error)
{
    struct results *results = kept_results(subject, error);
    if (!results)
        return NULL;
    if (!subject_keep_to(subject, results->source, error))
        return NULL;
    g_auto(GStrv) compiler = subject_compiler(subject, subject->path);
    struct job job = {.options = subject->options,
                      .compiler = compiler,
                      .deadline = cpu_seconds_used() + subject->options->timeout_seconds};
    struct wanted_line wanted = {subject,
                                 range_new(json_deep_copy(position), json_deep_copy(position))};
    struct inquiry inquiry = {is_on_line, &wanted, WORK_PER_LINE, WORK_PER_CHECK,
                              .derivation = true};
    bool lost_asserts = false;
    g_autoptr(GBytes) unit = shadow_compile(&job, &lost_asserts, error);
    json_t *checks = unit ? inquire(&job, unit, results, &inquiry, error) : NULL;
    if (!checks)
        return NULL;
    json_t *explained =
        json_pack("{s{sssisoso}sos[]}", "explanation", "format", "vouch-explanation", "version",
                  EXPLANATION_VERSION, "file", json_text(subject->document->path), "checks", checks,
                  "actions", suggested_actions(subject, results, checks), "loops");
    add_loops(explained, &job, unit, results, &wanted);
    return explained;
}
