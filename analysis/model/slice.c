#include "analysis/model/construction.h"

static bool has_wanted_check(const struct transition *transition, const bool *wanted)
{
    FOR_EACH(struct condition, condition, transition->conditions)
        if (condition->check && wanted[condition->check])
            return true;
    return false;
}

static void mark_node(GArray *pending, bool *leads_there, node_id node)
{
    if (!leads_there[node])
        g_array_append_val(pending, node);
    leads_there[node] = true;
}

/* The nodes from which a wanted check can be reached. A skipped call needs its callee's exit. */
static bool *find_relevant_nodes(const struct model *model, const bool *wanted)
{
    bool *leads_there = g_new0(bool, model->nodes->len);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(node_id));
    FOR_EACH(struct transition, transition, model->transitions)
        if (has_wanted_check(transition, wanted))
            mark_node(pending, leads_there, transition->source);
    for (guint index = 0; index < pending->len; index++) {
        const struct node *node = model_node(model, g_array_index(pending, node_id, index));
        FOR_EACH(uint32_t, incoming, node->incoming) {
            const struct transition *transition = model_transition(model, *incoming);
            mark_node(pending, leads_there, transition->source);
            if (transition->call.actuals)
                mark_node(pending, leads_there, transition->call.exit);
        }
    }
    return leads_there;
}

static void assume_other_checks(struct transition *transition, const bool *wanted)
{
    guint kept = 0;
    FOR_EACH(struct condition, condition, transition->conditions) {
        if (!wanted[condition->check])
            condition->check = 0;
        if (condition->check || !condition->is_passive)
            g_array_index(transition->conditions, struct condition, kept++) = *condition;
    }
    g_array_set_size(transition->conditions, kept);
}

struct model *model_slice(const struct model *model, const bool *wanted)
{
    g_autofree bool *is_relevant = find_relevant_nodes(model, wanted);
    struct model *slice = model_new(model->program, model->terms);
    slice->has_shared_calls = model->has_shared_calls;
    FOR_EACH(struct state_variable, variable, model->variables)
        model_add_variable(slice, *variable);
    FOR_EACH(struct node, node, model->nodes) {
        node_id id = model_add_node(slice, node->location, node->context);
        struct node *copy = model_node(slice, id);
        copy->is_cut_point = node->is_cut_point;
        copy->is_shared_entry = node->is_shared_entry;
        copy->is_shared_exit = node->is_shared_exit;
        if (node->is_shared_exit && is_relevant[id])
            g_array_append_vals(copy->live, node->live->data, node->live->len);
    }
    FOR_EACH(struct transition, transition, model->transitions) {
        if (!is_relevant[transition->target] && !has_wanted_check(transition, wanted))
            continue;
        struct transition copy = transition_copy(transition);
        assume_other_checks(&copy, wanted);
        if (!is_relevant[copy.target])
            copy.target = END_NODE;
        g_array_append_val(slice->transitions, copy);
    }
    model_link(slice);
    model_find_live(slice, false, &(struct budget){0});
    return slice;
}
