#include "ide/lsp/view.h"

#include <string.h>

#include "analysis/results/wording.h"
#include "analysis/triage/warnings.h"
#include "ide/lsp/inputs.h"
#include "witness/locate.h"

static const enum verdict worst_first[VERDICT_COUNT] = {
    VERDICT_VIOLATED, VERDICT_UNKNOWN, VERDICT_CONDITIONAL, VERDICT_PROVED, VERDICT_NOT_ANALYSED};

struct tally {
    unsigned of[VERDICT_COUNT];
};

static json_t *counts_of(const struct tally *tally)
{
    json_t *counts = json_object();
    for (int index = 0; index < VERDICT_COUNT; index++)
        json_object_set_new(counts, verdict_name(worst_first[index]),
                            json_integer(tally->of[worst_first[index]]));
    return counts;
}

static GString *describe(const struct tally *tally)
{
    GString *text = g_string_new(NULL);
    for (int index = 0; index < VERDICT_COUNT; index++)
        if (tally->of[worst_first[index]])
            g_string_append_printf(text, "%s%u %s", text->len ? ", " : "",
                                   tally->of[worst_first[index]], verdict_name(worst_first[index]));
    return text->len ? text : g_string_append(text, "no checks");
}

json_t *view_empty(const char *state, const char *message)
{
    return json_pack("{sssosos[]s[]s[]}", "state", state, "message", json_line(message), "counts",
                     counts_of(&(struct tally){0}), "checks", "diagnostics", "lenses");
}

json_t *view_of_failure(const char *reason, json_t *range)
{
    g_autofree char *message = g_strconcat("not verified: ", reason, NULL);
    json_t *view = view_empty("failed", message);
    json_array_append_new(member(view, "diagnostics"),
                          json_pack("{sosissssso}", "range",
                                    range ?: range_new(position_new(0, 0), position_new(1, 0)),
                                    "severity", LSP_URGENCY_WARNING, "source", "vouch", "code",
                                    "vouch-worker", "message", json_line(message)));
    return view;
}

static void set_line(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_line(text));
}

static json_t *check_of(const struct finding *finding, json_t *range, unsigned index,
                        unsigned witness)
{
    json_t *check = json_pack("{sisossss}", "finding", index, "range", range, "verdict",
                              verdict_name(finding->verdict), "tag", check_tag(finding->kind));
    set_line(check, "function", finding->function);
    set_line(check, "message", finding->message);
    set_line(check, "engine", finding->engine);
    set_line(check, "invariant", finding->invariant);
    set_line(check, "suppression", finding->waiver.suppression);
    if (finding->verdict == VERDICT_VIOLATED)
        json_object_set_new(check, "witness", json_integer(witness));
    return check;
}

static json_t *lens_of(const struct subject *subject, const json_t *function,
                       const struct tally *tally)
{
    g_autoptr(GString) title = g_string_prepend(describe(tally), "Vouch: ");
    if (member(function, "coverage"))
        g_string_append_printf(title, "; strength %u%%",
                               member_number(function, "coverage.strength"));
    return json_pack("{sOs{sssss[s]}}", "range", member(function, "range"), "command", "title",
                     title->str, "command",
                     tally->of[VERDICT_UNKNOWN] ? "vouch.deepen" : "vouch.verify", "arguments",
                     subject->text->uri);
}

/* By definition: its entry in the coverage, or NULL.
 */
static json_t **measures_of(const struct subject *subject, const json_t *coverage)
{
    json_t **measures = g_new0(json_t *, subject->text->outline->definitions->len);
    size_t index = 0;
    json_t *function = NULL;
    json_array_foreach(coverage, index, function) {
        struct place place = {subject->path, member_number(function, "line"), 0};
        measures[definition_at(subject, &place, member_text(function, "name"))] = function;
    }
    return measures;
}

/* By definition. A check in code that a function includes stands nowhere in it. */
static struct tally *tallies_of(const struct subject *subject, const struct results *results)
{
    const struct outline *outline = subject->text->outline;
    struct tally *tallies = g_new0(struct tally, outline->definitions->len);
    FOR_EACH(struct finding, finding, results->findings) {
        const char *function = finding->function ?: "";
        tallies[definition_at(subject, &finding->place, function)
                    ?: outline_find_definition(outline, function)]
            .of[finding->verdict]++;
    }
    return tallies;
}

static void add_functions(json_t *view, const struct subject *subject,
                          const struct results *results, const json_t *coverage)
{
    const struct outline *outline = subject->text->outline;
    g_autofree json_t **measures = measures_of(subject, coverage);
    g_autofree struct tally *tallies = tallies_of(subject, results);
    for (uint32_t index = 1; index < outline->definitions->len; index++) {
        uint32_t name = outline_definition(outline, index)->name;
        if (!name ||
            (!measures[index] && !memcmp(&tallies[index], &(struct tally){0}, sizeof *tallies)))
            continue;
        g_autofree char *contract = inferred_contract(results, outline_token(outline, name)->text);
        json_t *function = json_pack(
            "{soso*sO*}", "range", text_tokens_range(subject->text, name, name), "contract",
            contract ? json_text(contract) : NULL, "coverage", measures[index]);
        json_array_append_new(member(view, "lenses"), lens_of(subject, function, &tallies[index]));
        json_array_append_new(member(view, "functions"), function);
    }
}

static json_t *loop_of(const struct subject *subject, const struct results *results,
                       uint32_t keyword)
{
    const struct outline *outline = subject->text->outline;
    uint32_t last = c_token_is(outline->tokens, keyword, "do")
                        ? keyword
                        : c_token_skip(outline->tokens, keyword + 1) - 1;
    json_t *loop = json_pack("{sosi}", "range", text_tokens_range(subject->text, keyword, last),
                             "token", keyword);
    FOR_EACH(struct loop_invariant, invariant, results->invariants)
        if (loop_at_place(outline, &invariant->place) == keyword)
            json_object_update_new(loop, json_pack("{sisiso}", "line", invariant->place.line,
                                                   "column", invariant->place.column, "expression",
                                                   json_line(invariant->expression)));
    return loop;
}

json_t *view_loops(const struct subject *subject, const struct results *results)
{
    json_t *loops = json_array();
    FOR_EACH(struct statement, statement, subject->text->outline->statements)
        if (statement_is_loop(statement))
            json_array_append_new(loops, loop_of(subject, results, statement->first));
    return loops;
}

static json_t *witness_folder(const struct subject *subject)
{
    g_autofree char *beside_object = subject->output ? g_path_get_dirname(subject->output) : NULL;
    g_autofree char *folder = g_canonicalize_filename(
        subject->options->witness_folder ?: beside_object ?: subject->directory, NULL);
    return json_text(folder);
}

static void rename_file(struct place *place, const char *from, char *to)
{
    if (g_strcmp0(place->file, from) == 0)
        place->file = to;
}

static void rename_files(struct results *results, const char *from, char *to)
{
    FOR_EACH(struct finding, finding, results->findings) {
        rename_file(&finding->place, from, to);
        rename_file(&finding->statement, from, to);
    }
    FOR_EACH(struct remark, remark, results->remarks)
        rename_file(&remark->place, from, to);
}

/* A baseline knows the file by its real path, and the suppressions are those of the editor's text.
 */
static void waive(const struct subject *subject, struct results *results)
{
    struct listings *listings = listings_new(NULL);
    size_t size = 0;
    const char *bytes = g_bytes_get_data(subject->text->source->bytes, &size);
    listings_put(listings, subject->document->path, bytes ?: "", size);
    rename_files(results, subject->path, subject->document->path);
    results_waive(results, subject->options, listings);
    rename_files(results, subject->document->path, subject->path);
    listings_free(listings);
}

static GArray *shallow_copy(GArray *array)
{
    GArray *copy = g_array_new(FALSE, FALSE, g_array_get_element_size(array));
    return g_array_append_vals(copy, array->data, array->len);
}

static json_t *render(const struct subject *subject, const struct results *results,
                      const char *state, const json_t *coverage)
{
    struct tally tally = {0};
    json_t *checks = json_array();
    FOR_EACH(struct finding, finding, results->findings) {
        tally.of[finding->verdict]++;
        unsigned index = finding - (struct finding *)results->findings->data;
        json_t *range = subject_range(subject, &finding->place);
        if (range)
            json_array_append_new(checks,
                                  check_of(finding, range, index, tally.of[VERDICT_VIOLATED]));
    }
    g_autoptr(GString) message = describe(&tally);
    if (results->incomplete)
        g_string_append_printf(message, "; %s", results->incomplete);
    json_t *view =
        json_pack("{ss so so so so s[] s[] so so so so so}", "state", state, "message",
                  json_line(message->str), "counts", counts_of(&tally), "checks", checks,
                  "diagnostics", view_diagnostics(subject, results), "lenses", "functions", "hints",
                  view_hints(subject, results), "loops", view_loops(subject, results), "actions",
                  view_actions(subject, results), "witnesses", witness_folder(subject), "inputs",
                  inputs_of(subject));
    add_functions(view, subject, results, coverage);
    return view;
}

/* The results may be those of analyses that are still at work, so the waivers go on a copy. */
json_t *view_of_results(const struct subject *subject, const struct results *results,
                        const char *state, const json_t *coverage)
{
    struct results waived = *results;
    g_autoptr(GArray) findings = waived.findings = shallow_copy(results->findings);
    g_autoptr(GArray) remarks = waived.remarks = shallow_copy(results->remarks);
    waive(subject, &waived);
    return render(subject, &waived, state, coverage);
}
