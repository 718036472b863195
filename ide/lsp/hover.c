/* Hovers, and the verification conditions that they show. */
#include <string.h>

#include "ide/lsp/handlers.h"
#include "ide/lsp/explained.h"

enum {
    MOST_CONDITIONS_SHOWN = 3,
    MOST_FACTS_SHOWN = 5
};

struct page {
    GString *text;
    bool is_markdown;
};

/* What stands in quotes is code. Nothing else may be read as Markdown. */
static void add_prose(struct page *page, const char *prose)
{
    if (!page->is_markdown) {
        g_string_append(page->text, prose);
        return;
    }
    g_auto(GStrv) parts = g_regex_split_simple("(?<!\\w)'([^`]+?)'(?![\\w'])", prose, 0, 0);
    for (size_t index = 0; parts[index]; index++) {
        if (index % 2)
            g_string_append_printf(page->text, "`%s`", parts[index]);
        for (const char *byte = parts[index]; index % 2 == 0 && *byte; byte++)
            g_string_append_printf(page->text, "%s%c", strchr("\\`*_[]<&~", *byte) ? "\\" : "",
                                   *byte);
    }
}

G_GNUC_PRINTF(3, 4)
static void add_paragraph(struct page *page, const char *lead, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *prose = g_strdup_vprintf(format, values);
    va_end(values);
    g_string_append(page->text, page->text->len ? "\n\n" : "");
    if (lead)
        g_string_append_printf(page->text, page->is_markdown ? "**%s**: " : "%s: ", lead);
    add_prose(page, prose);
}

/* No line of the code starts with a fence, since each is a formula. */
static void add_code(struct page *page, const char *code)
{
    g_string_append_printf(page->text, page->is_markdown ? "\n```c\n%s\n```" : "\n%s", code);
}

static const char *status_words(const char *status)
{
    static const char *const words[][2] = {{"failed", "does not follow from the givens"},
                                           {"open", "not decided"},
                                           {"elsewhere", "proved with more than these givens"}};
    for (size_t index = 0; index < G_N_ELEMENTS(words); index++)
        if (g_str_equal(status, words[index][0]))
            return words[index][1];
    return status;
}

static void add_condition(struct page *page, const json_t *condition)
{
    g_autoptr(GString) sequent = g_string_new(NULL);
    g_autoptr(GString) values = g_string_new(NULL);
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach(member(condition, "givens"), index, item)
        g_string_append_printf(sequent, "given %s  // %s\n", member_text(item, "text"),
                               member_text(item, "origin"));
    g_string_append_printf(sequent, "goal  %s", member_text(condition, "goal"));
    add_paragraph(page, NULL, "Condition: %s (%s)", member_text(condition, "why"),
                  status_words(member_text(condition, "status")));
    add_code(page, sequent->str);
    json_array_foreach(member(condition, "values"), index, item)
        g_string_append_printf(values, "%s'%s = %s'", index ? ", " : "", member_text(item, "name"),
                               member_text(item, "value"));
    if (values->len && g_str_equal(member_text(condition, "status"), "failed"))
        add_paragraph(page, NULL, "Fails for %s; %s", values->str,
                      member_text(condition, "occurrence"));
}

/* Those that are not proved come first. */
static void add_conditions(struct page *page, const json_t *explained)
{
    const json_t *conditions = member(explained, "conditions");
    size_t shown = 0, index = 0;
    json_t *condition = NULL;
    for (int proved = 0; proved <= 1; proved++)
        json_array_foreach(conditions, index, condition)
            if (g_str_equal(member_text(condition, "status"), "proved") == proved &&
                shown++ < MOST_CONDITIONS_SHOWN)
                add_condition(page, condition);
    if (shown > MOST_CONDITIONS_SHOWN)
        add_paragraph(page, NULL, "'vouch explain' shows %zu more", shown - MOST_CONDITIONS_SHOWN);
    if (member(explained, "suggestion"))
        add_paragraph(page, NULL, "Suggestion: '%s'", member_text(explained, "suggestion.clause"));
}

static const json_t *find_explained(const json_t *explanation, const json_t *check)
{
    size_t index = 0;
    json_t *explained = NULL;
    json_array_foreach(member(explanation, "checks"), index, explained)
        if (member_number(explained, "finding") == member_number(check, "finding"))
            return explained;
    return NULL;
}

static void add_check(struct page *page, const json_t *check)
{
    add_paragraph(page, member_text(check, "verdict"), "%s (%s)", member_text(check, "message"),
                  member_text(check, "tag"));
    if (member(check, "suppression"))
        add_paragraph(page, NULL, "Suppressed: %s", member_text(check, "suppression"));
    if (member(check, "invariant") && g_str_equal(member_text(check, "verdict"), "proved"))
        add_paragraph(page, NULL, "By %s, with the invariant '%s'", member_text(check, "engine"),
                      member_text(check, "invariant"));
}

static void add_loop(struct page *page, const json_t *loop)
{
    const json_t *bounds = member(loop, "bounds");
    g_autoptr(GString) invariant = g_string_new(member_text(loop, "expression"));
    for (size_t index = 0; index < json_array_size(bounds); index++)
        g_string_append_printf(invariant, "%s%s", index ? " && " : "",
                               json_string_value(json_array_get(bounds, index)));
    if (!invariant->len)
        return;
    add_paragraph(page, "loop invariant", "whenever the condition is tested");
    add_code(page, invariant->str);
}

/* Several facts may need one clause, so the clauses are gathered in `advice`. */
static void add_fact(struct page *page, const json_t *fact, GString *advice)
{
    const char *quote = g_str_equal(member_text(fact, "kind"), "exception") ? "" : "'";
    add_paragraph(page, member_text(fact, "status"), "%s%s%s (%s, line %u)", quote,
                  member_text(fact, "text"), quote, member_text(fact, "kind"),
                  member_number(fact, "line"));
    size_t index = 0;
    json_t *clause = NULL;
    json_array_foreach(member(fact, "clauses"), index, clause) {
        g_autofree char *line = g_strdup_printf(
            "%s  // before line %u\n", member_text(clause, "text"), member_number(clause, "line"));
        if (!strstr(advice->str, line))
            g_string_append(advice, line);
    }
}

static void add_coverage(struct page *page, const json_t *coverage)
{
    add_paragraph(page, "strength", "%u%% of what the code does follows from its contract",
                  member_number(coverage, "strength"));
    g_autoptr(GString) advice = g_string_new(NULL);
    size_t shown = 0, index = 0;
    json_t *item = NULL;
    json_array_foreach(member(coverage, "warnings"), index, item)
        add_paragraph(page, "warning", "%s", member_text(item, "text"));
    json_array_foreach(member(coverage, "facts"), index, item)
        if (!g_strv_contains((const char *[]){"covered", "trivial", NULL},
                             member_text(item, "status")) &&
            shown++ < MOST_FACTS_SHOWN)
            add_fact(page, item, advice);
    if (shown > MOST_FACTS_SHOWN)
        add_paragraph(page, NULL, "'vouch coverage' shows %zu more", shown - MOST_FACTS_SHOWN);
    if (!advice->len)
        return;
    add_paragraph(page, NULL, "To cover more, add");
    add_code(page, g_strchomp(advice->str));
}

static void add_function(struct page *page, const json_t *function)
{
    if (member(function, "contract")) {
        add_paragraph(page, "inferred", "what it needs of its callers");
        add_code(page, member_text(function, "contract"));
    }
    if (member(function, "coverage"))
        add_coverage(page, member(function, "coverage"));
}

static json_t *innermost_range(const json_t *items, const json_t *position)
{
    json_t *best = NULL, *item = NULL;
    size_t index = 0;
    json_array_foreach(items, index, item) {
        json_t *range = member(item, "range");
        if (range_holds(range, position) &&
            (!best || range_distance(range, position) < range_distance(best, position)))
            best = range;
    }
    return best;
}

static bool reads_markdown(const struct server *server)
{
    const json_t *formats = member(server->capabilities, "textDocument.hover.contentFormat");
    return g_strcmp0(json_string_value(json_array_get(formats, 0)), "markdown") == 0;
}

static json_t *item_at(const json_t *items, const json_t *range)
{
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach(items, index, item)
        if (json_equal(member(item, "range"), range))
            return item;
    return NULL;
}

/* What is not proved comes first, and then the conditions of the proofs would be in its way. */
static void add_checks(struct page *page, const json_t *checks, const json_t *range,
                       const json_t *explanation)
{
    size_t index = 0, unproved = 0;
    json_t *check = NULL;
    for (int proved = 0; proved <= 1; proved++)
        json_array_foreach(checks, index, check) {
            if (!json_equal(member(check, "range"), range) ||
                g_str_equal(member_text(check, "verdict"), "proved") != proved)
                continue;
            add_check(page, check);
            unproved += !proved;
            if (!proved || !unproved)
                add_conditions(page, find_explained(explanation, check));
        }
}

static json_t *hover_at(const struct document *document, const json_t *position,
                        const json_t *explained)
{
    const json_t *checks = member(document->view, "checks");
    const json_t *loops = member(document->view, "loops");
    const json_t *functions = member(document->view, "functions");
    json_t *range = innermost_range(checks, position) ?: innermost_range(loops, position) ?: innermost_range(functions, position);
    g_autoptr(GString) text = g_string_new(NULL);
    struct page page = {text, reads_markdown(document->server)};
    add_checks(&page, checks, range, member(explained, "explanation"));
    add_loop(&page, item_at(member(explained, "loops"), range) ?: item_at(loops, range));
    add_function(&page, item_at(functions, range));
    return text->len ? json_pack("{sOs{ssss}}", "range", range, "contents", "kind",
                                 page.is_markdown ? "markdown" : "plaintext", "value", text->str)
                     : NULL;
}

static void answer_hover(const struct call *call, const json_t *explained)
{
    send_result(call->id,
                hover_at(call->document, member(call->parameters, "position"), explained));
}

void handle_hover(const struct call *call)
{
    const json_t *position = member(call->parameters, "position");
    const json_t *loops = member(call->document->view, "loops");
    const json_t *loop = item_at(loops, innermost_range(loops, position));
    if (innermost_range(member(call->document->view, "checks"), position) ||
        (loop && !member(loop, "expression")))
        answer_when_explained(call, position, answer_hover);
    else
        answer_hover(call, NULL);
}
