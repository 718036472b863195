/* Quantifiers as loops, and recursive definitions as functions. */
#include "analysis/contracts/evaluation.h"

enum {
    LONGEST_CHAIN = 4, /* of bound variables that bound each other */
    DEEPEST_RECURSION = 2000
};

/* What a logic function returns when its value is not known. */
#define NO_VALUE ((wide_bits)1 << 127)

/* What must hold of a value for which the quantifier's body is false. */
struct guard {
    GArray *literals;
    GPtrArray *bound; /* the quantifier's variable and those inside it */
};

static bool is_usable_limit(const struct guard *guard, const struct formula *limit)
{
    for (guint index = 0; index < guard->bound->len; index++)
        if (formula_contains(limit, guard->bound->pdata[index]))
            return false;
    return limit->kind != FORMULA_CONSTANT ||
           (limit->value < INT32_MAX && limit->value > -INT32_MAX);
}

/* Tightens `limit`, which may have no variable yet, by each limit that the guard sets. */
static void find_limit(struct evaluation *evaluation, const struct guard *guard,
                       const struct formula *variable, bool is_upper, int chain,
                       struct quantity *limit)
{
    FOR_EACH(const struct literal, literal, guard->literals) {
        const struct formula *test = literal->formula;
        bool is_equation = test->kind == FORMULA_EQUAL && literal->truth;
        if (test->kind != FORMULA_LESS && test->kind != FORMULA_LESS_EQUAL && !is_equation)
            continue;
        int side = is_equation ? test->operands[1] == variable : is_upper != literal->truth;
        const struct formula *other = test->operands[!side];
        if (test->operands[side] != variable)
            continue;
        if (other->kind == FORMULA_BOUND && chain < LONGEST_CHAIN && !is_usable_limit(guard, other))
            find_limit(evaluation, guard, other, is_upper, chain + 1, limit);
        if (!is_usable_limit(guard, other))
            continue;
        if (!is_equation && (test->kind == FORMULA_LESS) == literal->truth)
            other = formula_of(evaluation->owner, FORMULA_ADD, other,
                               formula_number(evaluation->owner, is_upper ? -1 : 1));
        struct quantity value = evaluate_formula(evaluation, other);
        *limit =
            limit->variable ? quantity_extreme(evaluation->out, *limit, value, is_upper) : value;
    }
}

static variable_id evaluate_instance(struct evaluation *evaluation, const struct formula *formula,
                                     struct quantity value)
{
    struct bound_quantity bound = {evaluation->bound, formula->operands[0], value};
    evaluation->bound = &bound;
    variable_id holds = evaluate_formula(evaluation, formula->operands[1]).variable;
    evaluation->bound = bound.outer;
    return holds;
}

/* Without bounds, only a value that refutes the claim settles it. */
static struct quantity try_one_value(struct evaluation *evaluation, const struct formula *formula)
{
    struct emitter *out = evaluation->out;
    type_id type = formula->operands[0]->sort == SORT_TRUTH
                       ? out->bit
                       : quantity_type(out->unit, INT64_MIN, 0);
    variable_id value =
        emit_havoc(out, type, ORIGIN_INPUT, unit_add_string(out->unit, "a quantified variable"));
    variable_id holds = evaluate_instance(evaluation, formula, quantity_of(out->unit, value));
    evaluation_require(evaluation, emit_value(out, OP_NOT, out->bit, holds, 0));
    return quantity_of(out->unit, emitter_truth(out, false));
}

static struct quantity try_each_value(struct evaluation *evaluation, const struct formula *formula,
                                      struct quantity low, struct quantity high)
{
    struct emitter *out = evaluation->out;
    struct unit *unit = out->unit;
    struct quantity end =
        quantity_compute(evaluation, FORMULA_ADD, high, quantity_constant(out, 1));
    struct quantity index = {0, MIN(low.low, end.low), MAX(low.high, end.high)};
    type_id type = quantity_type(unit, index.low, index.high);
    index.variable = unit_temporary(unit, out->function, type);
    variable_id result = unit_temporary(unit, out->function, out->bit);
    variable_id stop = quantity_as(out, end, type);
    emit_assign(out, index.variable, quantity_as(out, low, type));
    location_id head = out->end;
    struct emitter done =
        emit_branch(out, emit_value(out, OP_LESS, out->bit, index.variable, stop));
    struct emitter refuted = emit_branch(out, evaluate_instance(evaluation, formula, index));
    emit_assign(out, index.variable,
                emit_value(out, OP_ADD, type, index.variable, unit_constant(unit, type, 1)));
    emit_jump(out, head);
    emit_assign(&refuted, result, emitter_truth(out, false));
    emit_assign(&done, result, emitter_truth(out, true));
    emit_jump(&refuted, done.end);
    *out = done;
    return quantity_of(unit, result);
}

struct quantity evaluate_quantifier(struct evaluation *evaluation, const struct formula *formula)
{
    const struct formula *variable = formula->operands[0];
    if (variable->sort == SORT_POINTER)
        return evaluation_give_up(evaluation, SORT_TRUTH);
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(struct literal));
    g_autoptr(GPtrArray) bound = g_ptr_array_new();
    formula_split(formula, false, literals, bound);
    struct guard guard = {literals, bound};
    struct quantity low = {0}, high = {0};
    find_limit(evaluation, &guard, variable, false, literals->len > 32 ? LONGEST_CHAIN : 0, &low);
    find_limit(evaluation, &guard, variable, true, literals->len > 32 ? LONGEST_CHAIN : 0, &high);
    return low.variable && high.variable ? try_each_value(evaluation, formula, low, high)
                                         : try_one_value(evaluation, formula);
}

static type_id type_for_sort(const struct emitter *out, enum sort sort)
{
    return sort == SORT_POINTER ? out->pointer
           : sort == SORT_TRUTH ? out->bit
                                : unit_scalar_type(out->unit, TYPE_INTEGER, 128, true);
}

/* Its last parameter is the depth, so that a definition without an end cannot end the run. */
static void emit_function(const struct evaluation *caller, struct logic_function *function)
{
    struct emitter out = emitter_new_function(caller->out, function->name, caller->out->position);
    struct unit *unit = out.unit;
    struct evaluation evaluation = evaluation_begin(caller->owner, &out, LABEL_HERE);
    struct bound_quantity bound[MOST_OPERANDS];
    variable_id parameters[MOST_OPERANDS + 1];
    for (uint32_t index = 0; index < function->count; index++) {
        const struct formula *parameter = function->parameters[index];
        parameters[index] =
            unit_temporary(unit, out.function, type_for_sort(&out, parameter->sort));
        bound[index] = (struct bound_quantity){evaluation.bound, parameter,
                                               quantity_of(unit, parameters[index])};
        evaluation.bound = &bound[index];
    }
    type_id type = type_for_sort(&out, SORT_INTEGER);
    variable_id depth = parameters[function->count] = unit_temporary(unit, out.function, out.word);
    struct span list = unit_add_list(unit, parameters, function->count + 1);
    function->code = out.function;
    unit_function(unit, out.function)->parameters = list;
    unit_function(unit, out.function)->result_type = type;
    evaluation_require(&evaluation, emit_value(&out, OP_LESS, out.bit, depth,
                                               emitter_size(&out, DEEPEST_RECURSION)));
    evaluation.depth = emit_value(&out, OP_ADD, out.word, depth, emitter_size(&out, 1));
    variable_id value = quantity_as(&out, evaluate_formula(&evaluation, function->body), type);
    emit(&out, (struct operation){.opcode = OP_RETURN, .operands = {value}});
    emit(&evaluation.doubt, (struct operation){.opcode = OP_RETURN,
                                               .operands = {unit_constant(unit, type, NO_VALUE)}});
}

struct quantity evaluate_application(struct evaluation *evaluation, const struct formula *formula)
{
    struct emitter *out = evaluation->out;
    struct unit *unit = out->unit;
    struct logic_function *function = formula->function;
    if (!function->body || function->sort == SORT_POINTER)
        return evaluation_give_up(evaluation, formula->sort);
    if (!function->code)
        emit_function(evaluation, function);
    variable_id arguments[MOST_OPERANDS + 1];
    for (uint32_t index = 0; index < formula->count; index++) {
        const struct formula *operand = formula->operands[index];
        arguments[index] = emit_convert(out, evaluate_formula(evaluation, operand).variable,
                                        type_for_sort(out, operand->sort));
    }
    arguments[formula->count] = evaluation->depth ?: emitter_size(out, 0);
    type_id type = type_for_sort(out, SORT_INTEGER);
    variable_id result = unit_temporary(unit, out->function, type);
    emit(out, (struct operation){
                  .opcode = OP_CALL,
                  .result = result,
                  .operands = {emitter_address(out, unit_function(unit, function->code)->address)},
                  .arguments = unit_add_list(unit, arguments, formula->count + 1)});
    evaluation_require(evaluation, emit_value(out, OP_NOT_EQUAL, out->bit, result,
                                              unit_constant(unit, type, NO_VALUE)));
    return quantity_of(unit, emit_convert(out, result, type_for_sort(out, formula->sort)));
}
