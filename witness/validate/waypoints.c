/* A violation sequence as steps. The state is the number of segments that have been passed. */
#include "witness/validate/experiment.h"
#include "witness/validate/expression.h"
#include "witness/yaml.h"

static char *describe(const struct waypoint *waypoint, int32_t segment)
{
    const struct witness_location *location = &waypoint->location;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "the %s waypoint", waypoint_types[waypoint->kind]);
    if (waypoint->constraint)
        g_string_append_printf(text, " '%s'", waypoint->constraint);
    g_string_append_printf(text, " at line %u", location->line);
    if (location->column)
        g_string_append_printf(text, ", column %u", location->column);
    g_string_append_printf(text, " (segment %d)", segment + 1);
    return g_string_free(text, FALSE);
}

static struct site site_of(const struct outline *outline, enum waypoint_kind kind, uint32_t token)
{
    const struct statement *owner = outline_owner(outline, token);
    if (kind == WAYPOINT_ASSUMPTION)
        return site_before(outline, token);
    if (kind != WAYPOINT_BRANCHING)
        return (struct site){kind == WAYPOINT_ENTER ? SITE_ENTER : SITE_RETURN,
                             outline_call_start(outline, token), token};
    if (c_token_is(outline->tokens, token, "?"))
        return (struct site){c_token_is(outline->tokens, token + 1, ":") ? SITE_VALUE : SITE_TEST,
                             outline_operand_start(outline, token, ""), token - 1};
    return (struct site){owner->kind == STATEMENT_SWITCH ? SITE_VALUE : SITE_TEST,
                         owner->test_first, owner->test_last};
}

static const struct statement *switch_around(const struct outline *outline,
                                             const struct statement *statement)
{
    while (statement->kind && statement->kind != STATEMENT_SWITCH)
        statement = outline_statement(outline, statement->parent);
    return statement;
}

static char *matches_no_case(const struct outline *outline, const struct statement *choice)
{
    const struct c_tokens *tokens = outline->tokens;
    GString *code = g_string_new("({ int __vouch_default = 1; switch (" HOOK_VALUE ") {");
    for (uint32_t token = choice->first; token <= choice->last; token++) {
        if (!c_token_is(tokens, token, "case") ||
            switch_around(outline, outline_owner(outline, token)) != choice)
            continue;
        g_autofree char *label =
            c_tokens_spell(tokens, token, c_token_find(tokens, token, choice->last, ":"));
        g_string_append_printf(code, "%s __vouch_default = 0;", label);
    }
    return g_string_free(g_string_append(code, "} __vouch_default; })"), FALSE);
}

static char *branch_condition(struct experiment *experiment, uint32_t token, const char *value,
                              const char *subject)
{
    const struct outline *outline = experiment->submission->outline;
    if (!c_token_is(outline->tokens, token, "switch")) {
        bool is_true = g_ascii_strcasecmp(value, "true") == 0;
        if (!is_true && g_ascii_strcasecmp(value, "false") != 0)
            experiment_note(&experiment->invalid, "%s needs 'true' or 'false'", subject);
        return g_strdup(is_true ? "!!" HOOK_VALUE : "!" HOOK_VALUE);
    }
    if (g_str_equal(value, "default"))
        return matches_no_case(outline, outline_owner(outline, token));
    if (g_regex_match_simple("^[-+]?[0-9]{1,20}\\z", value, G_REGEX_RAW, 0))
        return g_strdup_printf(HOOK_VALUE " == %s", value);
    experiment_note(&experiment->invalid, "%s needs an integer or 'default'", subject);
    return g_strdup("0");
}

static char *condition_of(struct experiment *experiment, const struct waypoint *waypoint,
                          uint32_t token, const char *subject)
{
    if (waypoint->kind == WAYPOINT_BRANCHING)
        return branch_condition(experiment, token, waypoint->constraint, subject);
    if (waypoint->kind == WAYPOINT_ENTER)
        return g_strdup("1");
    return experiment_expression(experiment, waypoint->constraint, subject);
}

static void add_step(struct experiment *experiment, const struct waypoint *waypoint, uint32_t token,
                     int32_t segment, const char *subject)
{
    struct step step = {.site = site_of(experiment->submission->outline, waypoint->kind, token),
                        .from = segment,
                        .to = waypoint->is_avoided ? STATE_DISCARDED : segment + 1};
    if (waypoint->is_avoided) {
        step.guard = condition_of(experiment, waypoint, token, subject);
    } else if (waypoint->kind == WAYPOINT_BRANCHING) {
        g_autofree char *condition = condition_of(experiment, waypoint, token, subject);
        step.action = g_strdup_printf(MONITOR_PREFIX "assume(%s);", condition);
    } else if (waypoint->kind != WAYPOINT_ENTER) {
        step_assume(experiment, &step, waypoint->constraint, subject);
    }
    g_array_append_val(experiment->steps, step);
}

static struct place place_of(const struct outline *outline, uint32_t token)
{
    struct place place = source_line(outline->source, outline_token(outline, token)->line).place;
    place.column = outline_token(outline, token)->byte_column;
    return place;
}

/* What fails in the body of an if or a loop fails in another statement. */
static void add_target(struct experiment *experiment, uint32_t token, int32_t segment)
{
    const struct outline *outline = experiment->submission->outline;
    const struct statement *owner = outline_owner(outline, token);
    bool has_body =
        owner->first == token && owner->kind >= STATEMENT_IF && owner->kind != STATEMENT_DO;
    uint32_t last =
        has_body ? outline_token(outline, token + 1)->partner : target_end(outline, token);
    struct goal goal = {(uint32_t)segment, place_of(outline, token), place_of(outline, last),
                        !outline->source->is_renumbered};
    g_array_append_val(experiment->goals, goal);
}

void waypoints_add_steps(struct experiment *experiment)
{
    int32_t segment = 0;
    FOR_EACH(struct waypoint, waypoint, experiment->submission->witness->waypoints) {
        g_autofree char *subject = describe(waypoint, segment);
        uint32_t token = experiment_locate(experiment, &waypoint->location,
                                           waypoint_anchor(waypoint->kind), subject);
        if (token && waypoint->kind == WAYPOINT_TARGET)
            add_target(experiment, token, segment);
        else if (token)
            add_step(experiment, waypoint, token, segment, subject);
        if (waypoint->is_avoided)
            continue;
        g_ptr_array_add(experiment->milestones, g_steal_pointer(&subject));
        g_array_append_val(experiment->depths, segment);
        segment++;
    }
}
