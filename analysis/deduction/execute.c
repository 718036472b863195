/* Runs one function's CFA on symbolic states. */
#include "analysis/deduction/generator.h"

enum {
    MOST_STEPS = 20000,
    WORK_PER_STEP = 10
};

const struct shape *generator_shape(struct generator *generator, function_id function)
{
    if (!g_hash_table_contains(generator->shapes, GUINT_TO_POINTER(function)))
        g_hash_table_insert(generator->shapes, GUINT_TO_POINTER(function),
                            shape_new(generator->contracts, function));
    return g_hash_table_lookup(generator->shapes, GUINT_TO_POINTER(function));
}

struct activation activation_new(struct generator *generator, const struct activation *caller,
                                 function_id function, const struct symbol *arguments,
                                 const struct state *start)
{
    struct activation activation = {caller,
                                    function,
                                    generator_shape(generator, function),
                                    .arguments = arguments,
                                    .labels = generator_table(generator),
                                    .visits = generator_table(generator),
                                    .objects = generator_array(generator, sizeof(struct symbol))};
    struct state *before = state_fork(generator, start);
    struct span parameters = unit_function(generator->unit, function)->parameters;
    for (uint32_t index = 0; index < parameters.count; index++)
        state_set(generator, before, unit_list_item(generator->unit, parameters, index),
                  arguments[index]);
    g_hash_table_insert(activation.labels, GUINT_TO_POINTER(LABEL_PRE), before);
    return activation;
}

static void run_statement(struct generator *generator, struct activation *activation,
                          struct state *state, const struct clause *clause)
{
    struct premise *premise =
        clause->check ? NULL
                      : premise_begin(generator, state, clause->position, "what is admitted here");
    if (clause->check)
        meaning_require(generator, activation, state, clause->formula, clause->check);
    if (clause->kind != ACSL_CHECK)
        meaning_assume(generator, activation, state, clause->formula, clause->check);
    if (premise)
        premise_end(generator, state, premise);
}

static void run_label(struct generator *generator, struct activation *activation,
                      struct state *state, location_id location)
{
    const struct specification *specification = generator->contracts->specification;
    const GArray *statement = specification_statement(specification, location);
    const struct loop_annotation *loop = specification_loop(specification, location);
    g_hash_table_insert(activation->labels, GUINT_TO_POINTER(location),
                        state_fork(generator, state));
    for (guint index = 0; statement && index < statement->len; index++)
        run_statement(generator, activation, state,
                      &g_array_index(statement, struct clause, index));
    FOR_EACH(const struct cycle, cycle, activation->shape->cycles)
        if (cycle->annotation == loop)
            return;
    if (loop)
        loop_pass(generator, activation, state, loop);
}

static void run_unseen(struct generator *generator, struct state *state, location_id location)
{
    const struct operation *operation = unit_operation(generator->unit, location);
    struct change change;
    change_init(&change);
    g_ptr_array_add(generator->arrays, change.variables);
    change_add(generator->contracts, &change, location);
    frame_change(generator, state, &change, NULL);
    if (operation->result)
        state_set(generator, state, operation->result,
                  symbol_any(generator, unit_variable(generator->unit, operation->result)->type));
    if (operation->opcode != OP_HAVOC || operation->detail == ORIGIN_OUTSIDE)
        state->summary = (struct summary_point){.kind = SUMMARY_UNSEEN};
}

static void run_condition(struct generator *generator, struct state *state,
                          const struct operation *operation)
{
    expression holds = state_get(generator, state, operation->operands[0]).number;
    check_id check = operation->opcode == OP_CHECK ? operation->detail : 0;
    bool is_stated = !check && operation->detail == ASSUME_STATED;
    struct premise *premise =
        is_stated ? premise_begin(generator, state, operation->position, "this assumption") : NULL;
    if (check)
        state_require(generator, state, holds, check);
    state_assume(generator, state, holds, check);
    if (premise)
        premise_end(generator, state, premise);
}

static void run_operation(struct generator *generator, struct activation *activation,
                          struct state *state, location_id location)
{
    const struct operation *operation = unit_operation(generator->unit, location);
    switch (operation->opcode) {
    case OP_LABEL:
        run_label(generator, activation, state, location);
        break;
    case OP_ADD ... OP_SAME_OBJECT: {
        struct symbol value = symbol_compute(generator, state, operation);
        if (unit_variable(generator->unit, operation->result)->name &&
            operation->opcode != OP_CONVERT)
            value = (struct symbol){generator_name(generator, value.number),
                                    generator_name(generator, value.object), NULL};
        state_set(generator, state, operation->result, value);
        break;
    }
    case OP_LOAD ... OP_IS_FUNCTION:
        access_run(generator, activation, state, operation);
        break;
    case OP_ASSUME:
    case OP_CHECK:
        run_condition(generator, state, operation);
        break;
    case OP_CALL:
        execute_call(generator, activation, state, location);
        break;
    case OP_HAVOC:
    case OP_OUTSIDE:
    case OP_UNMODELLED:
        run_unseen(generator, state, location);
        break;
    default:
        break;
    }
    if (operation->result)
        frame_require_assignment(generator, state, operation->result,
                                 logic_truth(generator->logic, true));
}

struct walk {
    struct generator *generator;
    struct activation *activation;
    struct state **waiting; /* by rank */
    struct state *returned;
};

static void send(struct walk *walk, struct state *state, uint32_t from, location_id target)
{
    const struct shape *shape = walk->activation->shape;
    uint32_t rank = shape_rank(shape, target);
    if (rank <= from)
        loop_repeat(walk->generator, walk->activation, state, shape_cycle(shape, target));
    else
        walk->waiting[rank] =
            state_merge(walk->generator, walk->waiting[rank], state, walk->activation, target);
}

static void branch(struct walk *walk, struct state *state, uint32_t rank,
                   const struct operation *operation)
{
    struct generator *generator = walk->generator;
    struct logic *logic = generator->logic;
    expression condition = state_get(generator, state, operation->operands[0]).number;
    struct state *other = state_fork(generator, state);
    other->guard =
        generator_name(generator, logic_and(logic, state->guard, logic_not(logic, condition)));
    state->guard = generator_name(generator, logic_and(logic, state->guard, condition));
    send(walk, state, rank, operation->next);
    send(walk, other, rank, operation->otherwise);
}

/* A contract's `ensures` are checked at each return, before the paths merge. */
static void leave(struct walk *walk, struct state *state, variable_id operand)
{
    struct generator *generator = walk->generator;
    struct activation *activation = walk->activation;
    struct symbol earlier = activation->result;
    struct symbol result = activation->result =
        operand ? state_get(generator, state, operand) : (struct symbol){0};
    FOR_EACH(const struct symbol, object, activation->objects)
        memory_add_layer(generator, state,
                         (struct layer){LAYER_RELEASE, .target = {.start = *object}});
    const struct contract *contract =
        specification_contract(generator->contracts->specification, activation->function);
    for (guint index = 0; contract && index < contract->ensures->len; index++)
        run_statement(generator, activation, state,
                      &g_array_index(contract->ensures, struct clause, index));
    if (walk->returned && result.number && earlier.number)
        activation->result = (struct symbol){
            logic_if(generator->logic, state->guard, result.number, earlier.number),
            result.object ? logic_if(generator->logic, state->guard, result.object, earlier.object)
                          : NULL,
            NULL};
    walk->returned = state_merge(generator, walk->returned, state, activation, 0);
}

static void step(struct walk *walk, uint32_t rank)
{
    struct generator *generator = walk->generator;
    struct activation *activation = walk->activation;
    struct state *state = walk->waiting[rank];
    location_id location = g_array_index(activation->shape->order, location_id, rank);
    const struct operation *operation = unit_operation(generator->unit, location);
    const struct cycle *cycle = shape_cycle(activation->shape, location);
    if (cycle)
        loop_enter(generator, activation, state, cycle);
    if (!activation->caller)
        generator->duty.check = GPOINTER_TO_UINT(
            g_hash_table_lookup(generator->contracts->write_checks, GUINT_TO_POINTER(location)));
    if (!activation->caller && generator->duty.check)
        state_require(generator, state, logic_truth(generator->logic, true), generator->duty.check);
    run_operation(generator, activation, state, location);
    if (operation->opcode == OP_BRANCH)
        branch(walk, state, rank, operation);
    else if (operation->opcode == OP_RETURN)
        leave(walk, state, operation->operands[0]);
    else if (operation->next)
        send(walk, state, rank, operation->next);
}

struct state *execute_function(struct generator *generator, struct activation *activation,
                               struct state *state)
{
    const struct shape *shape = activation->shape;
    g_autofree struct state **waiting = g_new0(struct state *, shape->order->len + 1);
    struct walk walk = {generator, activation, waiting, NULL};
    struct span parameters = unit_function(generator->unit, activation->function)->parameters;
    for (uint32_t index = 0; index < parameters.count; index++)
        state_set(generator, state, unit_list_item(generator->unit, parameters, index),
                  activation->arguments[index]);
    waiting[0] = state;
    activation->liveness = liveness_new(generator->unit, activation->function);
    generator->has_failed |= !shape->is_reducible;
    for (uint32_t rank = 0; rank < shape->order->len && !generator->has_failed; rank++) {
        step(&walk, rank);
        budget_spend(generator->budget, WORK_PER_STEP);
        generator->has_failed |= ++generator->steps > MOST_STEPS || !budget_left(generator->budget);
    }
    liveness_free(activation->liveness);
    return generator->has_failed ? NULL : walk.returned;
}
