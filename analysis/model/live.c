/* Strong liveness: a variable is live when a condition can depend on it. Each one is traced back
   from its uses, so the cost follows the length of the live ranges. */
#include "analysis/model/construction.h"

struct tracer {
    struct model *model;
    GArray **uses;   /* by variable: nodes at which it is live, not yet traced */
    uint64_t **seen; /* by variable: one bit for each node */
    GArray *pending; /* of uint32_t: variables with uses */
    struct term_map visited;
    GArray *found;
    uint64_t steps;
};

static void make_live(struct tracer *tracer, node_id node, uint32_t variable)
{
    if (!tracer->seen[variable]) {
        tracer->seen[variable] = g_new0(uint64_t, tracer->model->nodes->len / 64 + 1);
        tracer->uses[variable] = g_array_new(FALSE, FALSE, sizeof(node_id));
    }
    uint64_t *word = &tracer->seen[variable][node / 64];
    if (*word >> node % 64 & 1)
        return;
    *word |= (uint64_t)1 << node % 64;
    if (!tracer->uses[variable]->len)
        g_array_append_val(tracer->pending, variable);
    g_array_append_val(tracer->uses[variable], node);
}

static void use(struct tracer *tracer, node_id node, term_id term)
{
    if (!term)
        return;
    g_array_set_size(tracer->found, 0);
    term_collect(tracer->model->terms, term, &tracer->visited, tracer->found);
    tracer->steps += tracer->found->len;
    FOR_EACH(term_id, part, tracer->found) {
        uint32_t index = term_map_get(&tracer->model->variable_index, *part);
        if (index)
            make_live(tracer, node, index - 1);
    }
}

static void use_all_but_assignments(struct tracer *tracer, const struct transition *transition)
{
    term_map_clear(&tracer->visited);
    FOR_EACH(struct condition, condition, transition->conditions)
        use(tracer, transition->source, condition->holds);
    FOR_EACH(struct input_event, event, transition->events)
        use(tracer, transition->source, event->count);
    use(tracer, transition->source, transition->liberty);
    if (transition->call.actuals)
        FOR_EACH(struct assignment, actual, transition->call.actuals)
            use(tracer, transition->source, actual->value);
}

static void trace(struct tracer *tracer, uint32_t variable)
{
    const struct model *model = tracer->model;
    term_id term = g_array_index(model->variables, struct state_variable, variable).term;
    GArray *uses = tracer->uses[variable];
    for (guint index = 0; index < uses->len; index++) {
        const struct node *node = model_node(model, g_array_index(uses, node_id, index));
        FOR_EACH(uint32_t, incoming, node->incoming) {
            const struct transition *transition = model_transition(model, *incoming);
            term_id value = assignments_find(transition->assignments, term);
            term_map_clear(&tracer->visited);
            if (value)
                use(tracer, transition->source, value);
            else
                make_live(tracer, transition->source, variable);
            tracer->steps++;
        }
    }
    g_array_set_size(uses, 0);
}

/* Variables are in the order of their terms, and so each list comes out ascending. */
static void list_live(struct tracer *tracer)
{
    struct model *model = tracer->model;
    FOR_EACH(struct node, node, model->nodes)
        g_array_set_size(node->live, 0);
    for (uint32_t variable = 0; variable < model->variables->len; variable++) {
        if (!tracer->seen[variable])
            continue;
        term_id term = g_array_index(model->variables, struct state_variable, variable).term;
        for (uint32_t word = 0; word <= model->nodes->len / 64; word++)
            for (uint64_t bits = tracer->seen[variable][word]; bits; bits &= bits - 1)
                term_array_add(model_node(model, word * 64 + __builtin_ctzll(bits))->live, term);
        g_free(tracer->seen[variable]);
        g_array_unref(tracer->uses[variable]);
    }
}

static bool is_named(const struct model *model, term_id term)
{
    return unit_variable(model->program->unit, model_variable(model, term)->variable)->name;
}

static void drop_dead_assignments(const struct model *model, struct transition *transition,
                                  bool spares_named)
{
    const struct node *target = model_node(model, transition->target);
    guint kept = 0;
    FOR_EACH(struct assignment, assignment, transition->assignments)
        if (node_live_position(target, assignment->variable) >= 0 ||
            (spares_named && is_named(model, assignment->variable)))
            g_array_index(transition->assignments, struct assignment, kept++) = *assignment;
    g_array_set_size(transition->assignments, kept);
}

void model_find_live(struct model *model, bool spares_named, struct budget *budget)
{
    g_autofree GArray **uses = g_new0(GArray *, model->variables->len);
    g_autofree uint64_t **seen = g_new0(uint64_t *, model->variables->len);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) found = term_array_new();
    struct tracer tracer = {model, uses, seen, pending, .found = found};
    FOR_EACH(struct transition, transition, model->transitions)
        use_all_but_assignments(&tracer, transition);
    for (node_id node = 0; node < model->nodes->len; node++)
        if (model_node(model, node)->is_shared_exit)
            FOR_EACH(term_id, variable, model_node(model, node)->live)
                make_live(&tracer, node, term_map_get(&model->variable_index, *variable) - 1);
    for (guint index = 0; index < pending->len; index++)
        trace(&tracer, g_array_index(pending, uint32_t, index));
    list_live(&tracer);
    FOR_EACH(struct transition, transition, model->transitions)
        drop_dead_assignments(model, transition, spares_named);
    term_map_release(&tracer.visited);
    budget_spend(budget, tracer.steps / 6);
}
