/* Calls and returns. A shared context remembers its inputs as it starts, so that a fact at its exit
   relates them to its outputs, and so summarises every call that is skipped. */
#include "analysis/cfa/id_set.h"
#include "analysis/translation/builder.h"

enum {
    MOST_SUMMARISED_GLOBALS = 12
};

struct shared {
    node_id entry, body, exit;
    term_id result;
    GArray *written; /* of term_id: what it or its callees may change */
    GArray *read;    /* of term_id: the numbers outside frames that they use */
    GArray *inputs; /* of struct assignment: a ghost, and the variable whose first value it keeps */
    GArray *outputs; /* of term_id */
};

struct skip {
    uint32_t transition, entering; /* the two sides of the call */
    uint32_t callee, caller;       /* shared contexts; `caller` may be 0 */
    term_id result;
};

struct calls {
    const struct expansion *expansion;
    struct shared *shared; /* by context */
    GArray *skips;
};

static term_id declare_result(struct builder *builder, uint32_t context)
{
    function_id function = expansion_context(builder->expansion, context)->function;
    const struct type *type =
        unit_type(builder->unit, unit_function(builder->unit, function)->result_type);
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOAT)
        return NO_TERM;
    term_id result = builder_variable(
        builder, term_variable(builder->terms, type->bits, type->is_signed),
        (struct state_variable){.context = context, .is_float = type->kind == TYPE_FLOAT}, NO_TERM);
    term_map_set(&builder->in_frame, result, true);
    return result;
}

struct calls *calls_new(struct builder *builder)
{
    const struct expansion *expansion = builder->expansion;
    struct calls *calls = g_new(struct calls, 1);
    *calls = (struct calls){expansion, g_new0(struct shared, expansion->contexts->len),
                            g_array_new(FALSE, FALSE, sizeof(struct skip))};
    FOR_EACH_ID(context, expansion->contexts) {
        if (expansion_context(expansion, context)->shared != context)
            continue;
        node_id entry = model_add_node(builder->model, 0, context);
        model_node(builder->model, entry)->is_shared_entry = true;
        calls->shared[context] =
            (struct shared){.entry = entry,
                            .result = declare_result(builder, context),
                            .written = term_array_new(),
                            .read = term_array_new(),
                            .inputs = g_array_new(FALSE, FALSE, sizeof(struct assignment)),
                            .outputs = term_array_new()};
        builder->model->has_shared_calls = true;
    }
    return calls;
}

void calls_connect(struct calls *calls, uint32_t context, node_id body, node_id exit)
{
    calls->shared[context].body = body;
    calls->shared[context].exit = exit;
}

static struct span parameters_of(const struct builder *builder, uint32_t context)
{
    return unit_function(builder->unit, expansion_context(builder->expansion, context)->function)
        ->parameters;
}

/* In a recursive call, an argument may be one of the parameters. */
void calls_pass_arguments(struct builder *builder)
{
    uint32_t callee = expansion_point(builder->expansion, builder->point)->callee;
    struct span parameters = parameters_of(builder, callee);
    g_autofree struct datum *values = g_new(struct datum, parameters.count);
    for (uint32_t index = 0; index < parameters.count; index++)
        values[index] = builder_read(
            builder, unit_list_item(builder->unit, builder->operation->arguments, index));
    for (uint32_t index = 0; index < parameters.count; index++)
        builder_write(builder, callee, unit_list_item(builder->unit, parameters, index),
                      values[index]);
    objects_enter(builder, callee);
}

static struct datum arbitrary_value(struct builder *builder, uint32_t context, variable_id variable)
{
    if (!variable)
        return (struct datum){0};
    struct datum slot = builder_slot(builder, context, variable);
    return (struct datum){term_variable_like(builder->terms, slot.bits),
                          slot.object ? term_variable_like(builder->terms, slot.object) : NO_TERM,
                          NO_TERM};
}

void calls_give_back(struct builder *builder, struct calls *calls)
{
    const struct expansion *expansion = builder->expansion;
    point_id call = expansion_context(expansion, builder->context)->call;
    struct datum value = builder_operand(builder, 0);
    objects_leave(builder);
    if (call) {
        uint32_t caller = expansion_point(expansion, call)->context;
        variable_id result = expansion_operation(expansion, call)->result;
        builder_write(builder, caller, result,
                      value.bits ? value : arbitrary_value(builder, caller, result));
    } else if (value.bits) {
        builder_set(builder, calls->shared[builder->context].result, value.bits);
    } else {
        builder_scramble(builder, calls->shared[builder->context].result, TERM_TRUE);
    }
}

void calls_fork(struct builder *builder, struct calls *calls, node_id after)
{
    node_id source = builder->transition.source;
    term_id skips = term_variable(builder->terms, 1, false);
    struct skip skip = {.callee = expansion_point(builder->expansion, builder->point)->callee,
                        .caller = expansion_context(builder->expansion, builder->context)->shared};
    leaks_require_held(builder, builder->context);
    builder_assume(builder, term_not(builder->terms, skips));
    calls_pass_arguments(builder);
    skip.entering = builder_emit(builder, calls->shared[skip.callee].entry);

    builder_begin(builder, source);
    builder_assume(builder, skips);
    builder_take_liberty(builder, skips);
    builder->transition.call.guard = skips;
    struct datum result = arbitrary_value(builder, builder->context, builder->operation->result);
    builder_result(builder, result);
    skip.result = result.bits;
    skip.transition = builder_emit(builder, after);
    g_array_append_val(calls->skips, skip);
}

static bool is_number(const struct builder *builder, term_id term)
{
    const struct state_variable *variable = model_variable(builder->model, term);
    return variable && variable->role == ROLE_VALUE && !term_is_array(builder->terms, term);
}

static void note_effects(struct builder *builder, struct shared *shared,
                         const struct transition *transition, struct term_map *seen)
{
    g_autoptr(GArray) read = term_array_new();
    term_map_clear(seen);
    FOR_EACH(struct condition, condition, transition->conditions)
        term_collect_variables(builder->terms, condition->holds, seen, read);
    FOR_EACH(struct assignment, assignment, transition->assignments) {
        term_collect_variables(builder->terms, assignment->value, seen, read);
        if (!term_map_get(&builder->in_frame, assignment->variable))
            id_set_add(shared->written, assignment->variable);
        term_array_add(read, assignment->variable);
    }
    FOR_EACH(term_id, variable, read)
        if (is_number(builder, *variable) && !term_map_get(&builder->in_frame, *variable))
            id_set_add(shared->read, *variable);
}

static bool add_all(GArray *set, const GArray *more)
{
    bool has_grown = false;
    for (guint index = 0; index < more->len; index++)
        has_grown |= id_set_add(set, term_array_at(more, index));
    return has_grown;
}

static void find_effects(struct builder *builder, struct calls *calls)
{
    struct term_map seen = {0};
    FOR_EACH(struct transition, transition, builder->model->transitions) {
        uint32_t context = model_node(builder->model, transition->source)->context;
        uint32_t shared = expansion_context(calls->expansion, context)->shared;
        if (shared)
            note_effects(builder, &calls->shared[shared], transition, &seen);
    }
    term_map_release(&seen);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH(struct skip, skip, calls->skips) {
            const struct shared *callee = &calls->shared[skip->callee];
            if (!skip->caller)
                continue;
            has_grown |= add_all(calls->shared[skip->caller].written, callee->written);
            has_grown |= add_all(calls->shared[skip->caller].read, callee->read);
        }
    }
}

static void add_input(struct builder *builder, struct shared *shared, uint32_t context,
                      term_id variable)
{
    struct state_variable description = {
        .context = context, .is_float = model_variable(builder->model, variable)->is_float};
    struct assignment input = {builder_variable(builder,
                                                term_variable_like(builder->terms, variable),
                                                description, NO_TERM),
                               variable};
    g_array_append_val(shared->inputs, input);
}

static void choose_interface(struct builder *builder, struct shared *shared, uint32_t context)
{
    struct span parameters = parameters_of(builder, context);
    for (uint32_t index = 0; index < parameters.count; index++) {
        term_id bits =
            builder_slot(builder, context, unit_list_item(builder->unit, parameters, index)).bits;
        if (is_number(builder, bits))
            add_input(builder, shared, context, bits);
    }
    for (guint index = 0; index < MIN(shared->read->len, MOST_SUMMARISED_GLOBALS); index++) {
        term_id variable = term_array_at(shared->read, index);
        add_input(builder, shared, context, variable);
        FOR_EACH(term_id, written, shared->written)
            if (*written == variable)
                term_array_add(shared->outputs, variable);
    }
    if (shared->result)
        term_array_add(shared->outputs, shared->result);
}

static void assign_unless_assigned(struct transition *transition, term_id variable, term_id value)
{
    if (assignments_find(transition->assignments, variable))
        return;
    g_array_append_val(transition->assignments, ((struct assignment){variable, value}));
    assignments_sort(transition->assignments);
}

/* Returns assign the ghosts to themselves, so that propagation can replace those that are copies.
 */
static void frame_body(struct builder *builder, struct shared *shared)
{
    struct transition prologue = transition_new(shared->entry, shared->body);
    g_array_append_vals(prologue.assignments, shared->inputs->data, shared->inputs->len);
    g_array_append_val(builder->model->transitions, prologue);
    struct node *exit = model_node(builder->model, shared->exit);
    exit->is_shared_exit = true;
    g_array_append_vals(exit->live, shared->outputs->data, shared->outputs->len);
    FOR_EACH(struct assignment, input, shared->inputs)
        term_array_add(exit->live, input->variable);
    FOR_EACH(struct transition, transition, builder->model->transitions)
        if (transition->target == shared->exit)
            FOR_EACH(struct assignment, input, shared->inputs)
                assign_unless_assigned(transition, input->variable, input->variable);
}

static void complete_skip(struct builder *builder, const struct shared *shared,
                          const struct skip *skip)
{
    struct transition *transition = model_transition(builder->model, skip->transition);
    const struct transition *entering = model_transition(builder->model, skip->entering);
    GArray *actuals = g_array_new(FALSE, FALSE, sizeof(struct assignment));
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(struct assignment));
    FOR_EACH(term_id, variable, shared->written)
        g_array_append_val(changes, ((struct assignment){
                                        *variable, term_variable_like(builder->terms, *variable)}));
    assignments_sort(changes);
    FOR_EACH(struct assignment, input, shared->inputs) {
        term_id value = assignments_find(entering->assignments, input->value) ?: input->value;
        g_array_append_val(actuals, ((struct assignment){input->variable, value}));
    }
    FOR_EACH(term_id, output, shared->outputs) {
        term_id value =
            *output == shared->result ? skip->result : assignments_find(changes, *output);
        value = value ?: term_variable_like(builder->terms, *output);
        g_array_append_val(actuals, ((struct assignment){*output, value}));
    }
    assignments_sort(actuals);
    /* Outside memory is assigned already when the result goes to a global. */
    FOR_EACH(struct assignment, assignment, transition->assignments)
        if (term_is_array(builder->terms, assignment->variable))
            assignment->value =
                assignments_find(changes, assignment->variable) ?: assignment->value;
    FOR_EACH(struct assignment, change, changes)
        assign_unless_assigned(transition, change->variable, change->value);
    transition->call.exit = shared->exit;
    transition->call.actuals = actuals;
}

void calls_finish(struct builder *builder, struct calls *calls)
{
    find_effects(builder, calls);
    FOR_EACH_ID(context, calls->expansion->contexts) {
        if (!calls->shared[context].entry)
            continue;
        choose_interface(builder, &calls->shared[context], context);
        frame_body(builder, &calls->shared[context]);
    }
    FOR_EACH(struct skip, skip, calls->skips)
        complete_skip(builder, &calls->shared[skip->callee], skip);
    FOR_EACH_ID(context, calls->expansion->contexts) {
        struct shared *shared = &calls->shared[context];
        g_clear_pointer(&shared->written, g_array_unref);
        g_clear_pointer(&shared->read, g_array_unref);
        g_clear_pointer(&shared->inputs, g_array_unref);
        g_clear_pointer(&shared->outputs, g_array_unref);
    }
    g_array_unref(calls->skips);
    g_free(calls->shared);
    g_free(calls);
}
