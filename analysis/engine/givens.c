#include "analysis/engine/givens.h"

#include "analysis/model/construction.h"

struct finder {
    const struct model *model;
    const bool *is_doubtful;
    check_id *given;
    check_id **marks; /* by node, for each live variable; NULL while there are none */
    struct term_map current, seen;
    GArray *variables;
};

static const GArray *variables_of(struct finder *finder, term_id term)
{
    term_map_clear(&finder->seen);
    g_array_set_size(finder->variables, 0);
    term_collect_variables(finder->model->terms, term, &finder->seen, finder->variables);
    return finder->variables;
}

static check_id mark_of(struct finder *finder, term_id term)
{
    const GArray *variables = variables_of(finder, term);
    FOR_EACH(term_id, variable, variables)
        if (term_map_get(&finder->current, *variable))
            return term_map_get(&finder->current, *variable);
    return 0;
}

/* An assert is a branch to a check that always fails. This gives the check that the transition
   leads to in that way, or none. */
static check_id check_behind(const struct model *model, const struct transition *transition)
{
    const GArray *outgoing = model_node(model, transition->target)->outgoing;
    for (guint index = 0; index <= outgoing->len; index++) {
        FOR_EACH(struct condition, condition, transition->conditions)
            if (condition->check && condition->holds == TERM_FALSE && !condition->is_passive)
                return condition->check;
        if (outgoing->len != 1)
            break;
        transition = model_transition(model, g_array_index(outgoing, uint32_t, 0));
    }
    return 0;
}

static check_id check_of_branch(const struct model *model, node_id node)
{
    const GArray *outgoing = model_node(model, node)->outgoing;
    check_id check = 0;
    for (guint index = 0; outgoing->len > 1 && !check && index < outgoing->len; index++)
        check =
            check_behind(model, model_transition(model, g_array_index(outgoing, uint32_t, index)));
    return check;
}

static void pass_condition(struct finder *finder, term_id holds, check_id check)
{
    if (!finder->is_doubtful[check]) {
        finder->given[check] = finder->given[check] ?: mark_of(finder, holds);
        return;
    }
    const GArray *variables = variables_of(finder, holds);
    FOR_EACH(term_id, variable, variables)
        term_map_set(&finder->current, *variable, check);
}

/* Whether the target gained a mark. */
static bool follow(struct finder *finder, const struct transition *transition)
{
    const struct model *model = finder->model;
    const GArray *before = model_node(model, transition->source)->live;
    const GArray *after = model_node(model, transition->target)->live;
    term_map_clear(&finder->current);
    for (guint index = 0; finder->marks[transition->source] && index < before->len; index++)
        term_map_set(&finder->current, term_array_at(before, index),
                     finder->marks[transition->source][index]);
    FOR_EACH(struct condition, condition, transition->conditions) {
        check_id check = condition->check ?: check_of_branch(model, transition->source);
        if (check && !condition->is_passive)
            pass_condition(finder, condition->holds, check);
    }
    bool has_gained = false;
    check_id **marks = &finder->marks[transition->target];
    for (guint index = 0; index < after->len; index++) {
        term_id variable = term_array_at(after, index);
        term_id value = assignments_find(transition->assignments, variable);
        check_id mark = value ? mark_of(finder, value) : term_map_get(&finder->current, variable);
        if (!mark || (*marks && (*marks)[index]))
            continue;
        *marks = *marks ?: g_new0(check_id, after->len);
        (*marks)[index] = mark;
        has_gained = true;
    }
    return has_gained;
}

void givens_find(const struct model *model, const bool *is_doubtful, check_id *given)
{
    g_autofree check_id **marks = g_new0(check_id *, model->nodes->len);
    g_autoptr(GArray) variables = term_array_new();
    struct finder finder = {model, is_doubtful, given, marks, .variables = variables};
    struct order *order = model_order(model);
    for (bool repeats = true; repeats;) {
        repeats = false;
        for (uint32_t position = 0; position < order->count; position++)
            FOR_EACH(uint32_t, index, model_node(model, order->vertex[position])->outgoing) {
                const struct transition *transition = model_transition(model, *index);
                repeats |=
                    follow(&finder, transition) && order->position[transition->target] <= position;
            }
    }
    for (node_id node = 0; node < model->nodes->len; node++)
        g_free(marks[node]);
    order_free(order);
    term_map_release(&finder.current);
    term_map_release(&finder.seen);
}
