/* Logic functions, and the axioms that define the recursive ones. */
#include "analysis/deduction/scope.h"

static struct symbol apply(struct generator *generator, const struct logic_function *function,
                           const struct layer *layer, uint32_t count, const expression *arguments)
{
    uint32_t number = function->reads_memory ? layer->number : 0;
    g_autofree char *name = g_strdup_printf("%s/%u", function->name, function->count);
    g_autofree char *object = g_strconcat(name, "/object", NULL);
    return (struct symbol){
        logic_apply(generator->logic, name, number, function->sort == SORT_TRUTH, count, arguments),
        function->sort == SORT_POINTER
            ? logic_apply(generator->logic, object, number, false, count, arguments)
            : NULL,
        NULL};
}

expression symbols_are_equal(struct logic *logic, struct symbol left, struct symbol right)
{
    expression same = logic_equal(logic, left.number, right.number);
    return left.object ? logic_and(logic, logic_equal(logic, left.object, right.object), same)
                       : same;
}

/* The arguments as integers. Gives their number. */
static uint32_t flatten(const struct scope *scope, const struct formula *application,
                        expression *arguments)
{
    uint32_t count = 0;
    for (uint32_t index = 0; index < application->count; index++) {
        struct symbol value = scope_translate(scope, application->operands[index], EITHER);
        arguments[count++] = symbol_number(scope->generator, value);
        if (value.object)
            arguments[count++] = value.object;
    }
    return count;
}

static const struct formula *first_recursion(const struct formula *formula,
                                             const struct logic_function *function)
{
    const struct formula *found = formula->function == function ? formula : NULL;
    for (uint32_t index = 0; !found && index < formula->count; index++)
        found = first_recursion(formula->operands[index], function);
    return found;
}

/* A guess at what falls in each recursive call, applied to `arguments`. */
static expression measure(const struct scope *scope, const struct logic_function *function,
                          const struct formula *const *arguments)
{
    struct logic *logic = scope->generator->logic;
    const struct formula *call = first_recursion(function->body, function);
    int rising = -1, fixed = -1;
    for (int index = 0; call && index < (int)function->count; index++) {
        enum formula_kind kind = call->operands[index]->kind;
        if (call->operands[index]->sort != SORT_INTEGER)
            continue;
        if (kind == FORMULA_SUBTRACT || kind == FORMULA_DIVIDE || kind == FORMULA_REMAINDER ||
            kind == FORMULA_SHIFT_RIGHT)
            return scope_value(scope, arguments[index], EITHER);
        rising = kind == FORMULA_ADD && rising < 0 ? index : rising;
        fixed = kind == FORMULA_BOUND && rising >= 0 && fixed < 0 ? index : fixed;
    }
    if (fixed < 0)
        return logic_number(logic, 0);
    return logic_subtract(logic, scope_value(scope, arguments[fixed], EITHER),
                          scope_value(scope, arguments[rising], EITHER));
}

/* That every recursive call which the formula's value needs has a smaller measure. */
static expression is_well_founded(const struct scope *scope, const struct logic_function *function,
                                  const struct formula *formula)
{
    struct logic *logic = scope->generator->logic;
    expression claim = logic_truth(logic, true);
    if (!first_recursion(formula, function))
        return claim;
    if (formula->kind == FORMULA_FOR_ALL)
        return logic_truth(logic, false);
    bool is_guarded = (formula->kind == FORMULA_IF || formula->kind == FORMULA_AND ||
                       formula->kind == FORMULA_OR) &&
                      !first_recursion(formula->operands[0], function);
    expression guard = is_guarded ? scope_value(scope, formula->operands[0], EITHER) : NULL;
    for (uint32_t index = 0; index < formula->count; index++) {
        expression part = is_well_founded(scope, function, formula->operands[index]);
        if (guard && index)
            part = logic_or(
                logic, index == 2 || formula->kind == FORMULA_OR ? guard : logic_not(logic, guard),
                part);
        claim = logic_and(logic, claim, part);
    }
    if (formula->function != function)
        return claim;
    for (uint32_t index = 0; index < formula->count; index++)
        if (first_recursion(formula->operands[index], function))
            return logic_truth(logic, false);
    expression own = measure(scope, function, function->parameters);
    return logic_and(logic, logic_at_most(logic, logic_number(logic, 0), own),
                     logic_less(logic, measure(scope, function, formula->operands), own));
}

/* The definition is used only where the recursion ends, so that it cannot be inconsistent. */
static void define(struct generator *generator, const struct logic_function *function,
                   const struct state *state)
{
    struct logic *logic = generator->logic;
    gpointer key = logic_apply(
        logic, function->name,
        (function->reads_memory ? state->memory->number : 0) * 16 + function->count, true, 0, NULL);
    if (!function->body || !g_hash_table_add(generator->instances, key))
        return;
    struct bound_symbol bound[MOST_OPERANDS];
    struct scope scope = {generator, NULL, state, NULL};
    expression names[2 * MOST_OPERANDS];
    uint32_t count = 0;
    for (uint32_t index = 0; index < function->count; index++) {
        const struct formula *parameter = function->parameters[index];
        bound[index] = (struct bound_symbol){scope.bound, parameter,
                                             symbol_bound(logic, parameter->sort, names, &count)};
        scope.bound = &bound[index];
    }
    bool had_quantified = generator->has_quantified;
    generator->bound_depth++;
    struct symbol head = apply(generator, function, state->memory, count, names);
    expression equation =
        symbols_are_equal(logic, head, scope_translate(&scope, function->body, EITHER));
    equation = logic_implies(logic, is_well_founded(&scope, function, function->body), equation);
    generator->bound_depth--;
    generator_note(generator, logic_for_all(logic, count, names, head.number, equation), true);
    generator->has_quantified = had_quantified;
}

struct symbol scope_apply(const struct scope *scope, const struct formula *formula)
{
    const struct state *state = scope_state(scope, formula->label);
    expression arguments[2 * MOST_OPERANDS];
    uint32_t count = flatten(scope, formula, arguments);
    define(scope->generator, formula->function, state);
    if (formula->function->reads_memory)
        meaning_note_facts(scope->generator, state->memory);
    return apply(scope->generator, formula->function, state->memory, count, arguments);
}
