/* Forward propagation of constants and copies. Where a variable is known to equal a constant, or a
   simple function of one other variable, its uses are replaced. No engine then has to find that
   equality as an invariant. */
#include <string.h>

#include "analysis/model/construction.h"

struct propagation {
    struct model *model;
    struct terms *terms;
    struct order *order;
    /* By transition: what each variable live at its target equals afterwards, or NO_TERM. NULL
       while the transition is not known to run. */
    term_id **after;
    term_id **known; /* likewise, by node */
    bool *is_stale;  /* by node */
    struct term_map map, holders;
    uint64_t steps;
};

static bool is_scaling(const struct terms *terms, struct term node)
{
    bool by_constant = node.operands[1] && term_is_constant(terms, node.operands[1]);
    return node.op == TERM_EXTEND ||
           (by_constant &&
            (node.op == TERM_MULTIPLY || node.op == TERM_ADD || node.op == TERM_CONCAT));
}

/* The one variable in a known value that is not constant. */
static term_id root_of(const struct terms *terms, term_id term)
{
    while (is_scaling(terms, term_get(terms, term)))
        term = term_get(terms, term).operands[0];
    return term;
}

static bool survives(const struct propagation *state, const struct transition *transition,
                     term_id value)
{
    term_id root = root_of(state->terms, value);
    return term_is_constant(state->terms, root) ||
           (model_variable(state->model, root) && !assignments_find(transition->assignments, root));
}

/* The value in terms of the state after the transition, if it is simple there. */
static term_id restate(struct propagation *state, const struct transition *transition,
                       term_id value, bool may_scale)
{
    struct term node = term_get(state->terms, value);
    if ((node.op == TERM_CONSTANT || node.op == TERM_VARIABLE) &&
        survives(state, transition, value))
        return value;
    term_id holder = term_map_get(&state->holders, value);
    if (holder || !may_scale || !is_scaling(state->terms, node))
        return holder;
    node.operands[0] = restate(state, transition, node.operands[0], true);
    term_id scaled = node.operands[0] ? term_rebuild(state->terms, value, node.operands) : NO_TERM;
    return scaled && model_variable(state->model, root_of(state->terms, scaled)) ? scaled : NO_TERM;
}

/* Arithmetic on the user's own variables stays: guards on them bound them, not their operands. */
static bool may_scale(const struct propagation *state, term_id term)
{
    const struct state_variable *variable = model_variable(state->model, term);
    return variable->role != ROLE_VALUE ||
           (variable->variable &&
            !unit_variable(state->model->program->unit, variable->variable)->name);
}

static gint by_value(gconstpointer left, gconstpointer right)
{
    const struct assignment *first = left;
    const struct assignment *second = right;
    return (first->value > second->value) - (first->value < second->value);
}

static void load_map(struct propagation *state, node_id id)
{
    const GArray *live = model_node(state->model, id)->live;
    term_map_clear(&state->map);
    for (guint index = 0; index < live->len; index++)
        if (state->known[id][index])
            term_map_set(&state->map, term_array_at(live, index), state->known[id][index]);
    state->steps += live->len;
}

static bool can_run(struct propagation *state, const struct transition *transition)
{
    FOR_EACH(struct condition, condition, transition->conditions)
        if (!condition->is_passive &&
            term_substitute(state->terms, condition->holds, &state->map) == TERM_FALSE)
            return false;
    return true;
}

/* Older values first, so that a variable holds a value before its multiples ask for one. */
static void follow_assignments(struct propagation *state, const struct transition *transition,
                               term_id *after)
{
    const struct node *target = model_node(state->model, transition->target);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(struct assignment));
    FOR_EACH(struct assignment, assignment, transition->assignments) {
        if (node_live_position(target, assignment->variable) < 0)
            continue;
        term_id value = term_substitute(state->terms, assignment->value, &state->map);
        g_array_append_val(values, ((struct assignment){assignment->variable, value}));
    }
    g_array_sort(values, by_value);
    term_map_clear(&state->holders);
    FOR_EACH(struct assignment, assignment, values) {
        term_id known =
            restate(state, transition, assignment->value, may_scale(state, assignment->variable));
        after[node_live_position(target, assignment->variable)] = known;
        if (!known)
            term_map_set(&state->holders, assignment->value, assignment->variable);
    }
}

static term_id *follow(struct propagation *state, const struct transition *transition)
{
    if (!can_run(state, transition))
        return NULL;
    const GArray *live = model_node(state->model, transition->target)->live;
    term_id *after = g_new0(term_id, live->len + 1);
    for (guint index = 0; index < live->len; index++) {
        term_id before = term_map_get(&state->map, term_array_at(live, index));
        if (before && survives(state, transition, before))
            after[index] = before;
    }
    follow_assignments(state, transition, after);
    state->steps += live->len;
    return after;
}

static void meet(term_id **known, const term_id *more, guint count)
{
    if (!*known)
        *known = g_memdup2(more, (count + 1) * sizeof *more);
    for (guint index = 0; index < count; index++)
        if ((*known)[index] != more[index])
            (*known)[index] = NO_TERM;
}

/* A head only ever loses knowledge, which ends the iteration. False when nothing changed. */
static bool gather(struct propagation *state, node_id id, bool is_head)
{
    const struct node *node = model_node(state->model, id);
    term_id *known = id ? NULL : g_new0(term_id, node->live->len + 1);
    FOR_EACH(uint32_t, transition, node->incoming)
        if (state->after[*transition])
            meet(&known, state->after[*transition], node->live->len);
    g_autofree term_id *before = state->known[id];
    if (before && (is_head || !known))
        meet(&known, before, node->live->len);
    state->known[id] = known;
    return known && (!before || memcmp(before, known, node->live->len * sizeof *known) != 0);
}

static void visit(struct propagation *state, node_id id, bool is_head)
{
    state->is_stale[id] = false;
    if (!gather(state, id, is_head))
        return;
    load_map(state, id);
    FOR_EACH(uint32_t, index, model_node(state->model, id)->outgoing) {
        const struct transition *transition = model_transition(state->model, *index);
        g_free(state->after[*index]);
        state->after[*index] = follow(state, transition);
        state->is_stale[transition->target] = true;
    }
}

static void stabilise(struct propagation *state, uint32_t position, uint32_t end)
{
    const struct order *order = state->order;
    while (position < end) {
        node_id node = order->vertex[position];
        if (state->is_stale[node])
            visit(state, node, order->end[position]);
        stabilise(state, position + 1, order->end[position]);
        if (!state->is_stale[node])
            position = MAX(position + 1, order->end[position]);
    }
}

static void rewrite_values(struct propagation *state, GArray *assignments)
{
    FOR_EACH(struct assignment, assignment, assignments)
        assignment->value = term_substitute(state->terms, assignment->value, &state->map);
}

/* False when the transition can neither run nor fail a check. */
static bool rewrite_conditions(struct propagation *state, struct transition *transition)
{
    guint kept = 0;
    bool has_check = false;
    bool is_blocked = false;
    for (guint index = 0; index < transition->conditions->len && !is_blocked; index++) {
        struct condition condition = g_array_index(transition->conditions, struct condition, index);
        condition.holds = term_substitute(state->terms, condition.holds, &state->map);
        if (condition.holds == TERM_TRUE)
            continue;
        g_array_index(transition->conditions, struct condition, kept++) = condition;
        has_check |= condition.check != 0;
        is_blocked = condition.holds == TERM_FALSE && !condition.is_passive;
    }
    g_array_set_size(transition->conditions, kept);
    if (is_blocked) {
        transition->target = END_NODE;
        g_array_set_size(transition->assignments, 0);
    }
    return has_check || !is_blocked;
}

static void rewrite(struct propagation *state, struct transition *transition)
{
    if (!state->known[transition->source] || !rewrite_conditions(state, transition)) {
        transition_clear(transition);
        return;
    }
    rewrite_values(state, transition->assignments);
    if (transition->call.actuals)
        rewrite_values(state, transition->call.actuals);
    FOR_EACH(struct input_event, event, transition->events)
        if (event->count)
            event->count = term_substitute(state->terms, event->count, &state->map);
    transition->liberty = term_substitute(state->terms, transition->liberty, &state->map);
}

void model_propagate(struct model *model, struct budget *budget)
{
    uint32_t transition_count = model->transitions->len;
    g_autofree term_id **after = g_new0(term_id *, transition_count);
    g_autofree term_id **known = g_new0(term_id *, model->nodes->len);
    g_autofree bool *is_stale = g_new0(bool, model->nodes->len);
    struct propagation state = {model, model->terms, model_order(model),
                                after, known,        .is_stale = is_stale};
    is_stale[0] = true;
    stabilise(&state, 0, state.order->count);
    for (node_id node = 0; node < model->nodes->len; node++) {
        if (known[node])
            load_map(&state, node);
        FOR_EACH(uint32_t, transition, model_node(model, node)->outgoing)
            rewrite(&state, model_transition(model, *transition));
        g_free(known[node]);
    }
    for (uint32_t transition = 0; transition < transition_count; transition++)
        g_free(after[transition]);
    model_link(model);
    order_free(state.order);
    term_map_release(&state.map);
    term_map_release(&state.holders);
    budget_spend(budget, state.steps / 16);
}
