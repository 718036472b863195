/* Hovers, and the verification conditions that they show. */
#include <string.h>

#include "ide/lsp/handlers.h"
#include "ide/lsp/task.h"
#include "ide/lsp/work.h"

enum {
    MOST_CONDITIONS_SHOWN = 3,
    /* The verdict is known already, and should not wait long for its conditions. */
    MILLISECONDS_FOR_CONDITIONS = 3000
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
                  member_text(condition, "status"));
    add_code(page, sequent->str);
    json_array_foreach(member(condition, "values"), index, item)
        g_string_append_printf(values, "%s'%s = %s'", index ? ", " : "", member_text(item, "name"),
                               member_text(item, "value"));
    if (values->len)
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

static bool agree_on(const json_t *left, const json_t *right, const char *key)
{
    return json_equal(member(left, key), member(right, key));
}

/* Checks of one kind may share a place. They are in the same order in both lists. */
static const json_t *find_explained(const json_t *explanation, const json_t *checks, size_t wanted)
{
    const json_t *check = json_array_get(checks, wanted);
    size_t earlier = 0, index = 0;
    json_t *other = NULL;
    json_array_foreach(checks, index, other)
        earlier +=
            index < wanted && agree_on(other, check, "range") && agree_on(other, check, "tag");
    json_array_foreach(member(explanation, "checks"), index, other)
        if (agree_on(other, check, "range") && agree_on(other, check, "tag") && !earlier--)
            return other;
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

static json_t *hover_at(const struct document *document, const json_t *position,
                        const json_t *explanation)
{
    const json_t *checks = member(document->view, "checks");
    const json_t *loops = member(document->view, "loops");
    json_t *range = innermost_range(checks, position) ?: innermost_range(loops, position);
    g_autoptr(GString) text = g_string_new(NULL);
    struct page page = {text, reads_markdown(document->server)};
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach(checks, index, item)
        if (json_equal(member(item, "range"), range)) {
            add_check(&page, item);
            add_conditions(&page, find_explained(explanation, checks, index));
        }
    json_array_foreach(loops, index, item)
        if (json_equal(member(item, "range"), range)) {
            add_paragraph(&page, "loop invariant", "whenever the condition is tested");
            add_code(&page, member_text(item, "expression"));
        }
    return range ? json_pack("{sOs{ssss}}", "range", range, "contents", "kind",
                             page.is_markdown ? "markdown" : "plaintext", "value", text->str)
                 : NULL;
}

static char *line_key(const json_t *position)
{
    return g_strdup_printf("%" JSON_INTEGER_FORMAT, position_line(position));
}

static json_t *known_explanation(const struct document *document, const json_t *position)
{
    g_autofree char *key = line_key(position);
    return json_object_get(document->explanations, key);
}

static void remember(const struct task *task, json_t *result)
{
    g_autofree char *key = line_key(task->argument);
    if (result)
        json_object_set(task->document->explanations, key, result);
}

static void finish_hover(struct task *task, json_t *result, G_GNUC_UNUSED const GError *error)
{
    remember(task, result);
    if (task->id)
        send_result(task->id,
                    hover_at(task->document, task->argument, member(result, "explanation")));
}

/* The task goes on, for the next hover. */
static void hurry_hover(struct task *task)
{
    finish_hover(task, NULL, NULL);
    g_clear_pointer(&task->id, json_decref);
}

static const struct task_kind hover_kind = {work_explain, .finish = finish_hover,
                                            .patience = MILLISECONDS_FOR_CONDITIONS,
                                            .hurry = hurry_hover};

void handle_hover(const struct call *call)
{
    struct document *document = call->document;
    json_t *position = member(call->parameters, "position");
    const json_t *known = known_explanation(document, position);
    if (known || !innermost_range(member(document->view, "checks"), position)) {
        send_result(call->id, hover_at(document, position, member(known, "explanation")));
        return;
    }
    /* The pointer has moved on. */
    for (unsigned index = document->tasks->len; index--;)
        if (((struct task *)document->tasks->pdata[index])->kind == &hover_kind)
            task_cancel(document->tasks->pdata[index]);
    task_start(&hover_kind, document, call->id, json_incref(position));
}

static void finish_explain(struct task *task, json_t *result, const GError *error)
{
    remember(task, result);
    if (result)
        send_result(task->id, json_incref(member(result, "explanation")));
    else
        send_failure(task->id, error->code, "%s", error->message);
}

void handle_explain(const struct call *call)
{
    static const struct task_kind kind = {work_explain, .finish = finish_explain};
    json_t *position = member(call->parameters, "position");
    const json_t *known = known_explanation(call->document, position);
    if (known)
        send_result(call->id, json_incref(member(known, "explanation")));
    else
        task_start(&kind, call->document, call->id, json_incref(position));
}
