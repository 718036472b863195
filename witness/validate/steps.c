/* The witness's state machine as code. */
#include <string.h>

#include "witness/validate/experiment.h"
#include "witness/validate/expression.h"

enum {
    MOST_REPEATS = 8 /* of steps at one statement */
};

#define STATE MONITOR_PREFIX "state()"
#define CHOOSE MONITOR_PREFIX "choose()"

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

/* An input can have any value, so setting it is the same as assuming it, and needs no search. But a
   float has two zeros, and a truth value may come as an int. */
char *steps_assumption(struct experiment *experiment, struct site site, const char *expression,
                       const char *subject)
{
    const struct submission *submission = experiment->submission;
    g_autofree char *assumption = experiment_statement(experiment, "assume", expression, subject);
    g_autofree char *constant = expression_stated_result(expression);
    if (!constant || !*assumption || site.kind != SITE_RETURN ||
        !is_input_call(submission, site.last) ||
        (strstr(outline_callee(submission->outline, site.last), "bool") &&
         !g_str_equal(constant, "0") && !g_str_equal(constant, "1")))
        return g_steal_pointer(&assumption);
    g_autofree char *value = experiment_expression(experiment, constant, subject);
    return g_strdup_printf("if (__builtin_classify_type(" HOOK_VALUE
                           ") != __builtin_classify_type(0.0) || %s) " HOOK_VALUE
                           " = (__typeof__(" HOOK_VALUE "))%s; %s",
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
    g_string_append_printf(coder->code, "{ %s " MONITOR_PREFIX "move(%d);", step->action ?: "",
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
    write_dispatch(&coder, first, end);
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
        hook_inputs(experiment, "if (" STATE " == __vouch_earlier) " MONITOR_PREFIX
                                "assume(!__builtin_choose_expr("
                                "__builtin_classify_type(" HOOK_VALUE
                                ") <= __builtin_classify_type(0.0), " HOOK_VALUE ", 0));");
}
