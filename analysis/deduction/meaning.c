/* Formulas as expressions, in a symbolic state. */
#include "analysis/deduction/scope.h"

enum {
    FORMULA_WORK = 2
};

expression scope_value(const struct scope *scope, const struct formula *formula,
                       enum polarity polarity)
{
    return scope_translate(scope, formula, polarity).number;
}

const struct state *scope_state(const struct scope *scope, state_label label)
{
    const struct state *state =
        label == LABEL_HERE || !scope->activation
            ? scope->state
            : g_hash_table_lookup(scope->activation->labels, GUINT_TO_POINTER(label));
    scope->generator->has_failed |= !state;
    return state ?: scope->state;
}

bool formula_has_part(const struct formula *formula, bool (*is_wanted)(const struct formula *))
{
    for (uint32_t index = 0; index < formula->count; index++)
        if (formula_has_part(formula->operands[index], is_wanted))
            return true;
    return is_wanted(formula);
}

static bool reads_memory(const struct formula *formula)
{
    return formula->flags & FORMULA_READS_MEMORY ||
           (formula->function && formula->function->reads_memory);
}

static struct symbol translate_leaf(const struct scope *scope, const struct formula *formula)
{
    struct generator *generator = scope->generator;
    struct logic *logic = generator->logic;
    struct symbol value = {0};
    for (const struct bound_symbol *bound = scope->bound; bound; bound = bound->outer)
        if (bound->bound == formula)
            return bound->value;
    if (formula->kind == FORMULA_VARIABLE)
        value = state_get(generator, scope_state(scope, formula->label), formula->index);
    else if (formula->kind == FORMULA_RESULT)
        value = scope->activation->result;
    else if (formula->kind == FORMULA_PARAMETER &&
             formula->index <
                 unit_function(generator->unit, scope->activation->function)->parameters.count)
        value = scope->activation->arguments[formula->index];
    if (value.number && (formula->sort == SORT_POINTER) == (value.object != NULL))
        return (struct symbol){symbol_number(generator, value), value.object, NULL};
    generator->has_failed |= formula->kind != FORMULA_CONSTANT;
    if (formula->sort == SORT_TRUTH)
        return (struct symbol){.number = logic_truth(logic, formula->value)};
    return (struct symbol){logic_number(logic, formula->value),
                           formula->sort == SORT_POINTER ? logic_number(logic, 0) : NULL, NULL};
}

static expression translate_access(const struct scope *scope, const struct formula *formula)
{
    struct generator *generator = scope->generator;
    struct logic *logic = generator->logic;
    const struct layer *layer = scope_state(scope, formula->label)->memory;
    struct extent extent = {.start = scope_translate(scope, formula->operands[0], EITHER)};
    extent.length = scope_value(scope, formula->operands[1], EITHER);
    expression claim = access_is_valid(generator, layer, extent);
    if (formula->kind == FORMULA_WRITABLE)
        claim = logic_and(logic, claim, access_is_writable(generator, extent.start.object));
    if (formula->kind == FORMULA_INITIALISED)
        claim = logic_and(logic, claim, access_is_written(generator, layer, extent));
    return logic_or(logic, logic_at_most(logic, extent.length, logic_number(logic, 0)), claim);
}

static struct symbol translate_binary(const struct scope *scope, const struct formula *formula,
                                      enum polarity polarity)
{
    struct logic *logic = scope->generator->logic;
    polarity = formula->kind == FORMULA_AND || formula->kind == FORMULA_OR ? polarity : EITHER;
    struct symbol left = scope_translate(scope, formula->operands[0], polarity);
    struct symbol right = scope_translate(scope, formula->operands[1], polarity);
    switch (formula->kind) {
    case FORMULA_EQUAL:
        return (struct symbol){.number = symbols_are_equal(logic, left, right)};
    case FORMULA_LESS:
    case FORMULA_LESS_EQUAL:
        return (struct symbol){.number = (formula->kind == FORMULA_LESS
                                              ? logic_less
                                              : logic_at_most)(logic, left.number, right.number)};
    case FORMULA_AND:
    case FORMULA_OR:
        return (struct symbol){.number = (formula->kind == FORMULA_AND ? logic_and : logic_or)(
                                   logic, left.number, right.number)};
    case FORMULA_OFFSET:
        return (struct symbol){logic_add(logic, left.number, right.number), left.object, NULL};
    case FORMULA_SAME_OBJECT:
        return (struct symbol){.number = logic_equal(logic, left.object, right.object)};
    case FORMULA_DISTANCE:
        return (struct symbol){
            .number = logic_if(
                logic, logic_equal(logic, left.object, right.object),
                logic_subtract(logic, left.number, right.number),
                logic_apply(logic, "distance", 0, false, 4,
                            (expression[]){left.object, left.number, right.object, right.number}))};
    default:
        return (struct symbol){
            .number = number_compute(scope->generator, formula->kind, left.number, right.number)};
    }
}

static struct symbol translate_choice(const struct scope *scope, const struct formula *formula,
                                      enum polarity polarity)
{
    struct logic *logic = scope->generator->logic;
    expression condition = scope_value(scope, formula->operands[0], EITHER);
    struct symbol then = scope_translate(scope, formula->operands[1], polarity);
    struct symbol otherwise = scope_translate(scope, formula->operands[2], polarity);
    return (struct symbol){
        logic_if(logic, condition, then.number, otherwise.number),
        then.object ? logic_if(logic, condition, then.object, otherwise.object) : NULL, NULL};
}

struct symbol scope_translate(const struct scope *scope, const struct formula *formula,
                              enum polarity polarity)
{
    struct generator *generator = scope->generator;
    const struct type *type = unit_type(generator->unit, formula->type);
    budget_spend(generator->budget, FORMULA_WORK);
    generator->has_failed |= !budget_left(generator->budget);
    if (generator->has_failed)
        return translate_leaf(scope, &(struct formula){.sort = formula->sort});
    switch (formula->kind) {
    case FORMULA_CONSTANT ... FORMULA_BOUND:
        return translate_leaf(scope, formula);
    case FORMULA_LOAD: {
        struct symbol address = scope_translate(scope, formula->operands[0], EITHER);
        struct symbol value = access_load(generator, scope_state(scope, formula->label)->memory,
                                          address, formula->type);
        return (struct symbol){symbol_number(generator, value), value.object, NULL};
    }
    case FORMULA_WRAP:
        return (struct symbol){
            .number = number_wrap(generator, scope_value(scope, formula->operands[0], EITHER),
                                  type->bits, type->is_signed)};
    case FORMULA_NOT:
        return (struct symbol){
            .number =
                logic_not(generator->logic, scope_value(scope, formula->operands[0], -polarity))};
    case FORMULA_IF:
        return translate_choice(scope, formula, polarity);
    case FORMULA_FOR_ALL:
        return (struct symbol){.number = scope_quantify(scope, formula, polarity)};
    case FORMULA_READABLE ... FORMULA_INITIALISED:
        return (struct symbol){.number = translate_access(scope, formula)};
    case FORMULA_APPLY:
        return scope_apply(scope, formula);
    default:
        return translate_binary(scope, formula, polarity);
    }
}

struct symbol meaning_of(struct generator *generator, const struct activation *activation,
                         const struct state *state, const struct formula *formula)
{
    return scope_translate(&(struct scope){generator, activation, state, NULL}, formula, EITHER);
}

void meaning_assume(struct generator *generator, const struct activation *activation,
                    const struct state *state, const struct formula *formula, check_id check)
{
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(struct literal));
    formula_split(formula, true, literals, NULL);
    FOR_EACH(const struct literal, literal, literals) {
        expression claim = scope_value(&(struct scope){generator, activation, state, NULL},
                                       literal->formula, literal->truth ? ASSUMED : PROVED);
        state_assume(generator, state, literal->truth ? claim : logic_not(generator->logic, claim),
                     check);
    }
}

void meaning_require(struct generator *generator, const struct activation *activation,
                     const struct state *state, const struct formula *formula, check_id check)
{
    if (reads_memory(formula))
        meaning_note_facts(generator, state->memory);
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(struct literal));
    formula_split(formula, true, literals, NULL);
    FOR_EACH(const struct literal, literal, literals) {
        expression claim = scope_value(&(struct scope){generator, activation, state, NULL},
                                       literal->formula, literal->truth ? PROVED : ASSUMED);
        state_require(generator, state, literal->truth ? claim : logic_not(generator->logic, claim),
                      check);
    }
}

void meaning_note_facts(struct generator *generator, const struct layer *layer)
{
    const GArray *facts = generator->contracts->specification->facts;
    if (layer && !g_hash_table_add(generator->instances, (gpointer)layer))
        return;
    struct state state = {logic_truth(generator->logic, true), layer ?: generator->initial_memory,
                          .values = generator_table(generator)};
    bool had_quantified = generator->has_quantified;
    uint32_t depth = generator->bound_depth;
    generator->bound_depth = 0;
    for (guint index = 0; index < facts->len; index++) {
        const struct clause *fact = &g_array_index(facts, struct clause, index);
        if ((index < generator->usable_facts || !fact->check) &&
            formula_has_part(fact->formula, reads_memory) == (layer != NULL))
            meaning_assume(generator, NULL, &state, fact->formula, fact->check);
    }
    generator->bound_depth = depth;
    generator->has_quantified = had_quantified;
}
