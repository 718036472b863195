/* Explanations for a terminal, as a script, and as notes. */
#include <string.h>

#include "analysis/explain/explain.h"

enum {
    WIDEST_COLUMN = 44,
    MOST_BRIEF_GIVENS = 6
};

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static int number_at(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static bool has_status(const json_t *condition, const char *status)
{
    return g_str_equal(text_at(condition, "status"), status);
}

static void print_givens(GString *out, const json_t *givens)
{
    size_t index, width = 0;
    const json_t *given;
    json_array_foreach(givens, index, given) {
        size_t length = strlen(text_at(given, "text"));
        width = length <= WIDEST_COLUMN ? MAX(width, length) : width;
    }
    json_array_foreach(givens, index, given)
        g_string_append_printf(out, "    %-6s%c %-*s  // %s\n", index ? "" : "given",
                               json_is_true(json_object_get(given, "needed")) ? '*' : ' ',
                               (int)width, text_at(given, "text"), text_at(given, "origin"));
}

static void append_values(GString *out, const json_t *condition)
{
    size_t index;
    const json_t *value;
    json_array_foreach(json_object_get(condition, "values"), index, value)
        g_string_append_printf(out, "%s%s = %s", index ? ", " : "", text_at(value, "name"),
                               text_at(value, "value"));
}

static bool has_values(const json_t *condition)
{
    return json_array_size(json_object_get(condition, "values")) > 0;
}

static const char *contradiction_of(const json_t *condition)
{
    size_t index;
    const json_t *given;
    json_array_foreach(json_object_get(condition, "givens"), index, given)
        if (json_is_true(json_object_get(given, "needed")) &&
            !g_str_equal(text_at(given, "kind"), "path"))
            return "the givens contradict each other";
    return "the path conditions contradict each other";
}

static void print_condition(GString *out, const json_t *condition, size_t number, size_t count)
{
    g_string_append_printf(out, "\n  condition %zu of %zu, %s: %s\n", number, count,
                           has_status(condition, "elsewhere") ? "proved elsewhere"
                           : has_status(condition, "open")    ? "left open"
                                                              : text_at(condition, "status"),
                           text_at(condition, "why"));
    print_givens(out, json_object_get(condition, "givens"));
    g_string_append_printf(out, "    goal    %s\n", text_at(condition, "goal"));
    size_t index;
    const json_t *note;
    json_array_foreach(json_object_get(condition, "notes"), index, note)
        g_string_append_printf(out, "    %-8s%s\n", index ? "" : "where", json_string_value(note));
    if (json_object_get(condition, "contradictory"))
        g_string_append_printf(out, "    note    %s, so no run comes this way\n",
                               contradiction_of(condition));
    if (has_values(condition)) {
        g_string_append(out, "    values  ");
        append_values(out, condition);
        g_string_append_printf(out, "\n            %s\n", text_at(condition, "occurrence"));
    } else if (has_status(condition, "elsewhere")) {
        g_string_append(out, "    note    these givens do not suffice; the engines know the "
                             "callers or the loops better\n");
    }
}

/* Only a split indents. */
static void print_step(GString *out, const json_t *step, int depth)
{
    const json_t *children = json_object_get(step, "children");
    g_string_append_printf(out, "%*s[%s] %s", depth, "", text_at(step, "kind"),
                           text_at(step, "rule"));
    if (number_at(step, "line"))
        g_string_append_printf(out, ", line %d", number_at(step, "line"));
    g_string_append_printf(out, ": %s\n%*s    %s\n", text_at(step, "text"), depth, "",
                           text_at(step, "sequent"));
    if (!json_array_size(children))
        g_string_append_printf(out, "%*s    which is condition %d\n", depth, "",
                               number_at(step, "condition") + 1);
    size_t index;
    const json_t *child;
    json_array_foreach(children, index, child)
        print_step(out, child, depth + (json_array_size(children) > 1 ? 2 : 0));
}

static char *suggestion_text(const json_t *check)
{
    const json_t *suggestion = json_object_get(check, "suggestion");
    if (!suggestion)
        return NULL;
    const char *clause = text_at(suggestion, "clause");
    return g_str_equal(text_at(suggestion, "kind"), "requires")
               ? g_strdup_printf("'%s' on '%s' closes the proof", clause,
                                 text_at(check, "function"))
               : g_strdup_printf("'%s' on the loop at line %d closes the proof", clause,
                                 number_at(suggestion, "line"));
}

/* Its conditions hold, and yet no engine proved it. */
static bool is_proved_here_alone(const json_t *check)
{
    const json_t *conditions = json_object_get(check, "conditions"), *condition;
    size_t index;
    json_array_foreach(conditions, index, condition)
        if (!has_status(condition, "proved"))
            return false;
    return json_array_size(conditions) && !text_at(check, "limit") &&
           !g_str_equal(text_at(check, "verdict"), "proved");
}

void explanation_print(GString *out, const char *file, const json_t *check)
{
    const json_t *conditions = json_object_get(check, "conditions"), *each;
    size_t index;
    g_string_append_printf(out, "%s:%d:%d: %s: %s [%s]\n", file, number_at(check, "line"),
                           number_at(check, "column"), text_at(check, "verdict"),
                           text_at(check, "message") ?: text_at(check, "subject"),
                           text_at(check, "tag"));
    json_array_foreach(json_object_get(check, "derivation"), index, each) {
        g_string_append_c(out, '\n');
        print_step(out, each, 2);
    }
    json_array_foreach(conditions, index, each)
        print_condition(out, each, index + 1, json_array_size(conditions));
    if (text_at(check, "limit"))
        g_string_append_printf(out, "\n  %s: %s\n",
                               json_array_size(conditions) ? "incomplete" : "no conditions",
                               text_at(check, "limit"));
    if (is_proved_here_alone(check))
        g_string_append(out, "\n  note: the engines did not find this proof; writing the marked "
                             "givens as clauses may help\n");
    g_autofree char *suggestion = suggestion_text(check);
    if (suggestion)
        g_string_append_printf(out, "\n  suggestion: %s\n", suggestion);
}

void explanation_print_key(GString *out, const json_t *checks)
{
    bool has_marks = false, has_omitted = false, is_spent = false;
    size_t first, second, third;
    const json_t *check, *condition, *given;
    json_array_foreach(checks, first, check)
        json_array_foreach(json_object_get(check, "conditions"), second, condition) {
            has_omitted |= number_at(condition, "omitted") > 0;
            json_array_foreach(json_object_get(condition, "givens"), third, given)
                has_marks |= json_is_true(json_object_get(given, "needed"));
        }
    json_array_foreach(checks, first, check)
        is_spent |= !g_strcmp0(text_at(check, "limit"), EXPLANATION_BUDGET_SPENT);
    if (is_spent)
        g_string_append(out,
                        "\nOne line at a time, or '--effort deep', leaves more of the budget.\n");
    if (has_marks || has_omitted)
        g_string_append_printf(out, "\n%s%s%s\n", has_marks ? "* marks what a proof needs." : "",
                               has_marks && has_omitted ? " " : "",
                               has_omitted ? "--all-givens shows what was pruned." : "");
}

void explanation_print_scripts(GString *out, const char *file, const json_t *check)
{
    size_t index;
    const json_t *condition;
    if (text_at(check, "limit"))
        g_string_append_printf(out, "; %s:%d:%d: %s\n", file, number_at(check, "line"),
                               number_at(check, "column"), text_at(check, "limit"));
    json_array_foreach(json_object_get(check, "conditions"), index, condition)
        g_string_append_printf(
            out,
            "; %s:%d:%d, condition %zu: %s\n; goal: %s\n"
            "; 'unsat' means that it is proved.\n"
            "(set-option :smt.auto_config false)\n(set-option :smt.arith.solver 2)\n"
            "(set-option :timeout 10000)\n%s(check-sat-using smt)\n(reset)\n\n",
            file, number_at(check, "line"), number_at(check, "column"), index + 1,
            text_at(condition, "why"), text_at(condition, "goal"), text_at(condition, "smt"));
}

static GString *brief_condition(const json_t *condition)
{
    const json_t *givens = json_object_get(condition, "givens"), *given;
    GString *text = g_string_new(NULL);
    size_t index, count = json_array_size(givens);
    g_string_printf(text, "to show that %s, '%s' must follow from ", text_at(condition, "why"),
                    text_at(condition, "goal"));
    json_array_foreach(givens, index, given)
        if (index + MOST_BRIEF_GIVENS >= count)
            g_string_append_printf(text, "'%s'%s", text_at(given, "text"),
                                   index + 1 < count ? ", " : "");
    if (count > MOST_BRIEF_GIVENS)
        g_string_append_printf(text, " and %zu more", count - MOST_BRIEF_GIVENS);
    if (!count)
        g_string_append(text, "nothing");
    return text;
}

char *explanation_notes(const json_t *check)
{
    const json_t *chosen = NULL, *condition;
    size_t index;
    json_array_foreach(json_object_get(check, "conditions"), index, condition)
        if (chosen ? has_status(chosen, "open") && has_status(condition, "failed")
                   : !has_status(condition, "proved"))
            chosen = condition;
    if (!chosen)
        return NULL;
    GString *notes = brief_condition(chosen);
    if (has_values(chosen)) {
        g_string_append(notes, "\nit does not follow for ");
        append_values(notes, chosen);
    }
    g_autofree char *suggestion = suggestion_text(check);
    if (suggestion)
        g_string_append_printf(notes, "\n%s", suggestion);
    return g_string_free(notes, FALSE);
}
