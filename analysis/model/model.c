#include "analysis/cfa/id_set.h"
#include "analysis/model/construction.h"

#include <stdlib.h>

struct model *model_new(const struct program *program, struct terms *terms)
{
    struct model *model = g_new(struct model, 1);
    *model = (struct model){.program = program,
                            .terms = terms,
                            .variables = g_array_new(FALSE, FALSE, sizeof(struct state_variable)),
                            .nodes = g_array_new(FALSE, FALSE, sizeof(struct node)),
                            .transitions = g_array_new(FALSE, FALSE, sizeof(struct transition))};
    return model;
}

void model_free(struct model *model)
{
    if (!model)
        return;
    FOR_EACH(struct node, node, model->nodes) {
        g_array_unref(node->outgoing);
        g_array_unref(node->incoming);
        g_array_unref(node->live);
    }
    FOR_EACH(struct transition, transition, model->transitions)
        transition_clear(transition);
    g_array_unref(model->variables);
    g_array_unref(model->nodes);
    g_array_unref(model->transitions);
    term_map_release(&model->variable_index);
    g_free(model);
}

node_id model_add_node(struct model *model, location_id location, uint32_t context)
{
    struct node node = {.location = location,
                        .context = context,
                        .outgoing = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                        .incoming = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                        .live = term_array_new()};
    g_array_append_val(model->nodes, node);
    return model->nodes->len - 1;
}

void model_add_variable(struct model *model, struct state_variable variable)
{
    g_array_append_val(model->variables, variable);
    term_map_set(&model->variable_index, variable.term, model->variables->len);
}

struct transition transition_new(node_id source, node_id target)
{
    return (struct transition){.source = source,
                               .target = target,
                               .conditions = g_array_new(FALSE, FALSE, sizeof(struct condition)),
                               .assignments = g_array_new(FALSE, FALSE, sizeof(struct assignment)),
                               .events = g_array_new(FALSE, FALSE, sizeof(struct input_event)),
                               .liberty = TERM_FALSE};
}

struct transition transition_copy(const struct transition *transition)
{
    struct transition copy = *transition;
    copy.conditions = g_array_copy(transition->conditions);
    copy.assignments = g_array_copy(transition->assignments);
    copy.events = g_array_copy(transition->events);
    if (transition->call.actuals)
        copy.call.actuals = g_array_copy(transition->call.actuals);
    return copy;
}

void transition_clear(struct transition *transition)
{
    g_clear_pointer(&transition->conditions, g_array_unref);
    g_clear_pointer(&transition->assignments, g_array_unref);
    g_clear_pointer(&transition->events, g_array_unref);
    g_clear_pointer(&transition->call.actuals, g_array_unref);
}

static const void *find_by_term(const GArray *records, size_t size, term_id term)
{
    return records->len ? bsearch(&term, records->data, records->len, size, id_compare) : NULL;
}

void assignments_sort(GArray *assignments)
{
    g_array_sort(assignments, id_compare);
}

term_id assignments_find(const GArray *assignments, term_id variable)
{
    const struct assignment *found = find_by_term(assignments, sizeof *found, variable);
    return found ? found->value : NO_TERM;
}

int32_t node_live_position(const struct node *node, term_id variable)
{
    const term_id *found = find_by_term(node->live, sizeof *found, variable);
    return found ? (int32_t)(found - &g_array_index(node->live, term_id, 0)) : -1;
}

void model_link(struct model *model)
{
    FOR_EACH(struct node, node, model->nodes) {
        g_array_set_size(node->outgoing, 0);
        g_array_set_size(node->incoming, 0);
    }
    uint32_t kept = 0;
    FOR_EACH(struct transition, transition, model->transitions) {
        if (!transition->conditions)
            continue;
        g_array_append_val(model_node(model, transition->source)->outgoing, kept);
        g_array_append_val(model_node(model, transition->target)->incoming, kept);
        *model_transition(model, kept++) = *transition;
    }
    g_array_set_size(model->transitions, kept);
}

struct order *model_order(const struct model *model)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct graph_edge));
    FOR_EACH(struct transition, transition, model->transitions)
        g_array_append_val(edges, ((struct graph_edge){transition->source, transition->target}));
    return order_new(model->nodes->len, edges);
}

struct order *model_order_between_cuts(const struct model *model)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct graph_edge));
    FOR_EACH(struct transition, transition, model->transitions) {
        bool is_cut = model_node(model, transition->target)->is_cut_point;
        struct graph_edge edge = {is_cut ? 0 : transition->source, transition->target};
        g_array_append_val(edges, edge);
    }
    return order_new(model->nodes->len, edges);
}

/* Cuts the cycles that pass no cut point yet: those made of goto. */
static void cut_remaining_cycles(struct model *model)
{
    struct order *order = model_order_between_cuts(model);
    for (uint32_t position = 0; position < order->count; position++)
        if (order->end[position])
            model_node(model, order->vertex[position])->is_cut_point = true;
    order_free(order);
}

void model_mark_cut_points(struct model *model)
{
    struct order *order = model_order(model);
    for (node_id id = 0; id < model->nodes->len; id++) {
        struct node *node = model_node(model, id);
        bool is_loop = unit_operation(model->program->unit, node->location)->opcode == OP_LOOP;
        if (order->position[id] == NOT_REACHED)
            node->location = 0;
        node->is_cut_point = !id || node->is_shared_entry || node->is_shared_exit ||
                             (is_loop && order->in_cycle[id]);
    }
    order_free(order);
    cut_remaining_cycles(model);
}

void model_compact_variables(struct model *model)
{
    g_autofree bool *is_live = g_new0(bool, model->variables->len + 1);
    FOR_EACH(struct node, node, model->nodes)
        FOR_EACH(term_id, variable, node->live)
            is_live[term_map_get(&model->variable_index, *variable)] = true;
    g_autoptr(GArray) all = model->variables;
    model->variables = g_array_new(FALSE, FALSE, sizeof(struct state_variable));
    term_map_clear(&model->variable_index);
    for (guint index = 0; index < all->len; index++)
        if (is_live[index + 1])
            model_add_variable(model, g_array_index(all, struct state_variable, index));
}
