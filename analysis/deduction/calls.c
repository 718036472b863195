/* Contracts: assumed and checked around a function's body, and the other way round at its calls. */
#include "analysis/deduction/generator.h"

enum {
    DEEPEST_INLINING = 12
};

static bool can_inline(const struct activation *activation, function_id callee)
{
    uint32_t depth = 0;
    for (; activation; activation = activation->caller, depth++)
        if (activation->function == callee)
            return false;
    return depth < DEEPEST_INLINING;
}

static struct symbol inline_call(struct generator *generator, struct activation *callee,
                                 struct state *state)
{
    struct state *after = execute_function(generator, callee, state_fork(generator, state));
    if (after)
        *state = *after;
    else
        state->guard = logic_truth(generator->logic, false);
    return after ? callee->result : (struct symbol){0};
}

/* At a call that starts a run, nobody is there to check the `requires`. */
static void meet_preconditions(struct generator *generator, const struct activation *callee,
                               const struct state *state, const struct contract *contract,
                               location_id location)
{
    check_id check = GPOINTER_TO_UINT(
        g_hash_table_lookup(generator->contracts->call_checks, GUINT_TO_POINTER(location)));
    FOR_EACH(const struct clause, clause, contract->requires) {
        if (check)
            meaning_require(generator, callee, state, clause->formula, check);
        meaning_assume(generator, callee, state, clause->formula, check);
        check += check != 0;
    }
}

static void require_smaller_measure(struct generator *generator, const struct activation *caller,
                                    const struct activation *callee, const struct state *state)
{
    struct logic *logic = generator->logic;
    const struct specification *specification = generator->contracts->specification;
    const struct contract *own = specification_contract(specification, caller->function);
    const struct contract *other = specification_contract(specification, callee->function);
    if (!own || !own->decreases.formula ||
        !contracts_reaches(generator->contracts, callee->function, caller->function))
        return;
    expression claim = logic_truth(logic, false);
    if (other && other->decreases.formula) {
        expression before = meaning_of(generator, caller, state, own->decreases.formula).number;
        expression after = meaning_of(generator, callee, state, other->decreases.formula).number;
        claim = logic_and(logic, logic_at_most(logic, logic_number(logic, 0), before),
                          logic_less(logic, after, before));
    }
    state_require(generator, state, claim, own->decreases.check);
}

static expression may_assign(struct generator *generator, const struct contract *contract,
                             const GArray *rules, variable_id variable)
{
    expression may = logic_truth(generator->logic, true);
    for (guint index = 0; index < rules->len; index++)
        if (!footprint_has_variable(&g_array_index(contract->footprints, struct footprint, index),
                                    variable))
            may = logic_and(generator->logic, may,
                            logic_not(generator->logic,
                                      g_array_index(rules, struct frame_rule, index).condition));
    return may;
}

static void apply_changes(struct generator *generator, const struct activation *callee,
                          struct state *state, const struct contract *contract)
{
    struct logic *logic = generator->logic;
    const struct change *change = &generator->contracts->changes[callee->function];
    const struct state *before = g_hash_table_lookup(callee->labels, GUINT_TO_POINTER(LABEL_PRE));
    GArray *rules = frame_rules_of(generator, callee, state, contract);
    frame_switch(generator, state, callee->shape->order);
    FOR_EACH(variable_id, variable, change->variables)
        frame_require_assignment(generator, state, *variable,
                                 may_assign(generator, contract, rules, *variable));
    frame_change(generator, state, change, rules);
    FOR_EACH(variable_id, variable, change->variables) {
        struct symbol old = state_get(generator, before, *variable),
                      now = state_get(generator, state, *variable);
        expression same = logic_equal(logic, old.number, now.number);
        same =
            old.object ? logic_and(logic, same, logic_equal(logic, old.object, now.object)) : same;
        state_assume(generator, state,
                     logic_or(logic, may_assign(generator, contract, rules, *variable), same), 0);
    }
}

static struct symbol use_contract(struct generator *generator, struct activation *callee,
                                  struct state *state, const struct contract *contract,
                                  location_id location)
{
    type_id type = unit_function(generator->unit, callee->function)->result_type;
    apply_changes(generator, callee, state, contract);
    if (type)
        callee->result = symbol_any(generator, type);
    FOR_EACH(const struct clause, clause, contract->ensures)
        meaning_assume(generator, callee, state, clause->formula, clause->check);
    if (state->summary.kind != SUMMARY_UNSEEN)
        state->summary = (struct summary_point){
            SUMMARY_CONTRACT, unit_operation(generator->unit, location)->position.line,
            callee->function, contract->ensures->len ? callee->result.number : NULL,
            state->summary.follows_loop};
    return callee->result;
}

void execute_call(struct generator *generator, struct activation *activation, struct state *state,
                  location_id location)
{
    const struct unit *unit = generator->unit;
    const struct operation *call = unit_operation(unit, location);
    function_id function = unit_callee(unit, call);
    const struct contract *contract =
        specification_contract(generator->contracts->specification, function);
    g_autofree struct symbol *arguments = g_new0(struct symbol, call->arguments.count + 1);
    for (uint32_t index = 0; index < call->arguments.count; index++)
        arguments[index] =
            state_get(generator, state, unit_list_item(unit, call->arguments, index));
    struct activation callee = activation_new(generator, activation, function, arguments, state);
    if (contract)
        meet_preconditions(generator, &callee, state, contract, location);
    require_smaller_measure(generator, activation, &callee, state);
    generator->has_failed |= !contract && !can_inline(activation, function);
    if (generator->has_failed)
        return;
    struct symbol result = contract ? use_contract(generator, &callee, state, contract, location)
                                    : inline_call(generator, &callee, state);
    if (call->result)
        state_set(generator, state, call->result,
                  result.number ? result
                                : symbol_any(generator, unit_variable(unit, call->result)->type));
}

static void assume_preconditions(struct generator *generator, const struct activation *activation,
                                 struct state *state, const struct contract *contract)
{
    if (!contract->requires->len)
        return;
    struct premise *premise = premise_begin(
        generator, state, g_array_index(contract->requires, struct clause, 0).position,
        "what this contract requires");
    FOR_EACH(const struct clause, clause, contract->requires)
        meaning_assume(generator, activation, state, clause->formula, 0);
    premise_end(generator, state, premise);
    premise->is_used = true;
}

/* What is passed by value, and the place for a result that is a struct, are valid. */
static void assume_hidden_objects(struct generator *generator, const struct activation *activation,
                                  const struct state *state, const struct annotation *signature)
{
    const struct unit *unit = generator->unit;
    for (uint32_t index = 0; index < signature->bindings.count; index++) {
        const struct word_binding *binding =
            unit_word_binding(unit, signature->bindings.first + index);
        const struct type *type = unit_type(unit, binding->type);
        if (binding->kind < BINDING_PARAMETER ||
            (type->kind != TYPE_STRUCT && type->kind != TYPE_UNION) ||
            binding->value >= unit_function(unit, activation->function)->parameters.count)
            continue;
        struct extent extent = {activation->arguments[binding->value],
                                logic_number(generator->logic, type->size)};
        if (extent.start.object)
            state_assume(generator, state, access_is_valid(generator, state->memory, extent), 0);
    }
}

void execute_root(struct generator *generator, function_id function, struct state *state)
{
    const struct unit *unit = generator->unit;
    const struct contract *contract =
        specification_contract(generator->contracts->specification, function);
    struct span parameters = unit_function(unit, function)->parameters;
    g_autofree struct symbol *arguments = g_new0(struct symbol, parameters.count + 1);
    for (uint32_t index = 0; index < parameters.count; index++)
        arguments[index] = symbol_any(
            generator, unit_variable(unit, unit_list_item(unit, parameters, index))->type);
    struct activation activation = activation_new(generator, NULL, function, arguments, state);
    if (contract) {
        assume_hidden_objects(generator, &activation, state, contract->annotation);
        assume_preconditions(generator, &activation, state, contract);
        FOR_EACH(const struct clause, claim, contract->claims)
            meaning_require(generator, &activation, state, claim->formula, claim->check);
        generator->duty = (struct duty){contract, state_fork(generator, state),
                                        frame_rules_of(generator, &activation, state, contract), 0};
    }
    execute_function(generator, &activation, state);
}
