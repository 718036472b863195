/* The witness's state machine as code. */
#include <inttypes.h>
#include <string.h>

#include "witness/validate/experiment.h"
#include "witness/validate/expression.h"

enum {
    MOST_REPEATS = 8,      /* of steps at one statement */
    MOST_WRITTEN_OUT = 256 /* steps; the inputs of later ones go into tables */
};

#define STATE MONITOR_PREFIX "state()"
#define CHOOSE MONITOR_PREFIX "choose()"
#define CLASS(value) "__builtin_classify_type(" value ")"
#define SET_VALUE HOOK_VALUE " = (__typeof__(" HOOK_VALUE "))"
#define GIVE_INPUT                                                                                 \
    SET_VALUE "__vouch_input; " MONITOR_PREFIX "assume(" HOOK_VALUE " == __vouch_input);"

struct coder {
    struct experiment *experiment;
    uint32_t probe;
    GString *code;
};

static bool is_input_call(const struct submission *submission, uint32_t closing)
{
    const char *callee = outline_callee(submission->outline, closing);
    return (g_str_has_prefix(callee, "__VERIFIER_nondet_") ||
            (submission->options->svcomp && strstr(callee, "nondet"))) &&
           !g_hash_table_contains(submission->macros, callee) &&
           !outline_find_definition(submission->outline, callee);
}

/* Reads "\result == 7", as most steps of a long witness are, without the cost of parsing it. */
static bool read_integer_result(const char *text, int64_t *value)
{
    const char *prefix = "\\result == ";
    if (!g_str_has_prefix(text, prefix))
        return false;
    const char *digits = text + strlen(prefix);
    char *end = NULL;
    *value = g_ascii_strtoll(digits, &end, 10);
    bool is_decimal = end > digits && (digits[*digits == '-'] != '0' || end == digits + 1);
    end += strspn(end, *digits == '-' ? "L" : "UL");
    return is_decimal && *value > G_MININT64 && *value < G_MAXINT64 && !end[*end == ';'];
}

/* An input can have any value, so setting it is the same as assuming it, and needs no search. But a
   float has two zeros, and a truth value may come as an int. */
void step_assume(struct experiment *experiment, struct step *step, const char *expression,
                 const char *subject)
{
    const struct submission *submission = experiment->submission;
    bool is_integer = read_integer_result(expression, &step->input);
    bool can_set = step->site.kind == SITE_RETURN && is_input_call(submission, step->site.last) &&
                   (!strstr(outline_callee(submission->outline, step->site.last), "bool") ||
                    (is_integer && (uint64_t)step->input <= 1));
    step->gives_input = can_set && is_integer && experiment->steps->len >= MOST_WRITTEN_OUT;
    if (step->gives_input)
        return;
    g_autofree char *whole = submission->witness->nodes->len ? expression_of_assumptions(expression)
                                                             : g_strdup(expression);
    g_autofree char *assumption =
        whole ? experiment_statement(experiment, "assume", whole, subject) : g_strdup("");
    g_autofree char *constant = can_set && *assumption ? expression_stated_result(whole) : NULL;
    g_autofree char *value = constant ? experiment_expression(experiment, constant, subject) : NULL;
    step->action =
        !value ? g_steal_pointer(&assumption)
               : g_strdup_printf("if (" CLASS(HOOK_VALUE) " != " CLASS("0.0") " || %s) " SET_VALUE
                                                                              "%s; %s",
                                 value, value, assumption);
}

static bool is_goal(const struct experiment *experiment, int32_t state)
{
    FOR_EACH(struct goal, goal, experiment->goals)
        if (goal->state == (uint32_t)state)
            return true;
    return false;
}

static void write_move(const struct coder *coder, const struct step *step)
{
    const struct experiment *experiment = coder->experiment;
    if (step->to == STATE_DISCARDED) {
        g_string_append(coder->code, "{ " MONITOR_PREFIX "assume(0); }");
        return;
    }
    g_string_append(coder->code, "{");
    if (step->gives_input)
        g_string_append_printf(coder->code, "long long __vouch_input = %" PRId64 ";" GIVE_INPUT,
                               step->input);
    g_string_append_printf(coder->code, "%s " MONITOR_PREFIX "move(%d);", step->action ?: "",
                           step->to);
    if (coder->probe && g_array_index(experiment->depths, uint32_t, step->to) >= coder->probe)
        g_string_append(coder->code, MONITOR_PREFIX "claim(0);");
    else if (is_goal(experiment, step->to))
        g_string_append(coder->code, MONITOR_PREFIX "mark();");
    g_string_append(coder->code, "}");
}

/* In a segment, the first waypoint that matches decides. In an automaton any edge that matches may
   be taken, and one must be unless all are optional. */
static bool has_rival(const struct coder *coder, const struct step *step, const struct step *end)
{
    for (const struct step *other = step + 1;
         coder->experiment->submission->witness->nodes->len && other < end; other++)
        if (!step->guard || !other->guard || g_str_equal(step->guard, other->guard))
            return true;
    return false;
}

static void write_state(const struct coder *coder, const struct step *first, const struct step *end)
{
    for (const struct step *step = first; step < end; step++) {
        bool is_choice = step->is_optional || has_rival(coder, step, end);
        g_string_append_printf(coder->code, "if ((%s)%s)", step->guard ?: "1",
                               is_choice ? " && " CHOOSE : "");
        write_move(coder, step);
        g_string_append(coder->code, " else ");
    }
    g_string_append(coder->code, "{");
    for (const struct step *step = first; step < end; step++)
        if (!step->is_optional && has_rival(coder, step, end))
            g_string_append_printf(coder->code, MONITOR_PREFIX "assume(!(%s));",
                                   step->guard ?: "1");
    g_string_append(coder->code, "}\n# 1 \"" MONITOR_FILE "\"\n");
}

/* A binary search, since one call may have a step for each round of a long loop. */
static void write_dispatch(const struct coder *coder, const struct step *first,
                           const struct step *end)
{
    if (first->from == end[-1].from) {
        g_string_append_printf(coder->code, "if (" STATE " == %d) {", first->from);
        write_state(coder, first, end);
    } else {
        int32_t pivot = MAX(first[(end - first) / 2].from, first->from + 1);
        const struct step *middle = first;
        while (middle->from < pivot)
            middle++;
        g_string_append_printf(coder->code, "if (" STATE " < %d) {", pivot);
        write_dispatch(coder, first, middle);
        g_string_append(coder->code, "} else {");
        write_dispatch(coder, middle, end);
    }
    g_string_append(coder->code, "}");
}

static bool fits_table(const struct coder *coder, const struct step *step, const struct step *first,
                       const struct step *end)
{
    const GArray *depths = coder->experiment->depths;
    return step->gives_input && !step->action && !step->guard && !step->is_optional &&
           step->to == step->from + 1 && (step == first || step[-1].from != step->from) &&
           (step + 1 == end || step[1].from != step->from) &&
           !is_goal(coder->experiment, step->to) &&
           (!coder->probe || g_array_index(depths, uint32_t, step->to) < coder->probe ||
            g_array_index(depths, uint32_t, step->from) >= coder->probe);
}

/* The steps that only give an input become two arrays, which the state indexes. */
static void write_steps(const struct coder *coder, const struct step *first, const struct step *end)
{
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(struct step));
    g_autoptr(GString) marks = g_string_new(NULL);
    g_autoptr(GString) inputs = g_string_new(NULL);
    for (const struct step *step = first; step < end; step++) {
        if (!fits_table(coder, step, first, end)) {
            g_array_append_val(others, *step);
            continue;
        }
        while (marks->len < (size_t)(step->from - first->from))
            g_string_append_c(marks, ' ');
        if (step->input)
            g_string_append_printf(inputs, "[%zu] = %" PRId64 ",", marks->len, step->input);
        g_string_append_c(marks, '+');
    }
    if (marks->len)
        g_string_append_printf(
            coder->code,
            "unsigned __vouch_row = " STATE
            " - %d; if (__vouch_row < %zu && \"%s\"[__vouch_row] == '+') {"
            "static const long long __vouch_inputs[%zu] = {%s}; long long __vouch_input = "
            "__vouch_inputs[__vouch_row];" GIVE_INPUT MONITOR_PREFIX "move(" STATE " + 1); } else ",
            first->from, marks->len, marks->str, marks->len, inputs->str);
    if (others->len)
        write_dispatch(coder, &g_array_index(others, struct step, 0),
                       &g_array_index(others, struct step, others->len));
    else
        g_string_append(coder->code, "{}");
}

static bool can_repeat(const struct step *first, const struct step *end)
{
    for (const struct step *step = first; step < end; step++)
        for (const struct step *next = first; step->may_repeat && next < end; next++)
            if (next->from == step->to)
                return true;
    return false;
}

static char *code_of_site(struct experiment *experiment, uint32_t probe, const struct step *first,
                          const struct step *end)
{
    struct coder coder = {experiment, probe, g_string_new("\n# 1 \"" MONITOR_FILE "\"\n")};
    bool is_start = first->site.kind == SITE_START;
    if (can_repeat(first, end))
        g_string_append_printf(coder.code, "{ int __vouch_round = 0; do {");
    write_steps(&coder, first, end);
    if (can_repeat(first, end))
        g_string_append_printf(coder.code, "} while (++__vouch_round < %td && %s); }",
                               is_start ? end - first : MIN(end - first, MOST_REPEATS),
                               is_start ? "1" : CHOOSE);
    return g_string_free(coder.code, FALSE);
}

static int compare_steps(const void *left, const void *right)
{
    const struct step *first = left;
    const struct step *second = right;
    return site_compare(&first->site, &second->site) ?: first->from - second->from;
}

static void hook_inputs(struct experiment *experiment, const char *code)
{
    const struct outline *outline = experiment->submission->outline;
    for (uint32_t token = 1; token < outline->tokens->items->len; token++)
        if (is_input_call(experiment->submission, token))
            experiment_add_hook(
                experiment, (struct site){SITE_RETURN, outline_call_start(outline, token), token},
                g_strdup(code));
}

void steps_install(struct experiment *experiment, uint32_t probe, bool closes_inputs)
{
    if (probe)
        g_array_set_size(experiment->goals, 0);
    if (closes_inputs)
        hook_inputs(experiment, "int __vouch_earlier = " STATE ";");
    g_array_sort(experiment->steps, compare_steps);
    const struct step *steps = (const struct step *)experiment->steps->data;
    for (guint first = 0, end = 0; first < experiment->steps->len; first = end) {
        while (end < experiment->steps->len &&
               site_compare(&steps[first].site, &steps[end].site) == 0)
            end++;
        experiment_add_hook(experiment, steps[first].site,
                            code_of_site(experiment, probe, steps + first, steps + end));
    }
    if (closes_inputs)
        hook_inputs(experiment,
                    "if (" STATE " == __vouch_earlier) __builtin_choose_expr(" CLASS(
                        HOOK_VALUE) " <= " CLASS("0.0") ", " HOOK_VALUE ", __vouch_earlier) = 0;");
}
