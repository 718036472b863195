/* Formulas as expressions, in a symbolic state.

   Z3 instantiates a quantifier by matching terms, and cannot match the arithmetic in `a[k + 1]`.
   So a universal fact that reads an array is restated over the address, from which `k` follows.
   Then any read of that object triggers it, whatever its index looks like. */
#include "analysis/deduction/generator.h"

enum {
    MOST_TRIGGERS = 3,
    FORMULA_WORK = 2
};

enum polarity {
    PROVED = -1,
    EITHER,
    ASSUMED
};

struct bound_symbol {
    const struct bound_symbol *outer;
    const struct formula *bound;
    struct symbol value;
};

struct scope {
    struct generator *generator;
    const struct activation *activation; /* or NULL */
    const struct state *state;
    const struct bound_symbol *bound;
};

static struct symbol translate(const struct scope *scope, const struct formula *formula,
                               enum polarity polarity);

static expression value_of(const struct scope *scope, const struct formula *formula,
                           enum polarity polarity)
{
    return translate(scope, formula, polarity).number;
}

static const struct state *state_at(const struct scope *scope, state_label label)
{
    const struct state *state =
        label == LABEL_HERE || !scope->activation
            ? scope->state
            : g_hash_table_lookup(scope->activation->labels, GUINT_TO_POINTER(label));
    scope->generator->has_failed |= !state;
    return state ?: scope->state;
}

static bool has_part(const struct formula *formula, bool (*is_wanted)(const struct formula *))
{
    for (uint32_t index = 0; index < formula->count; index++)
        if (has_part(formula->operands[index], is_wanted))
            return true;
    return is_wanted(formula);
}

static bool is_bound(const struct formula *formula)
{
    return formula->kind == FORMULA_BOUND;
}

static bool reads_memory(const struct formula *formula)
{
    return formula->flags & FORMULA_READS_MEMORY ||
           (formula->function && formula->function->reads_memory);
}

/* By how much the formula grows with `variable`. False if that is not constant, or if it mentions a
   variable that is bound further in. */
static bool find_slope(const struct scope *scope, const struct formula *formula,
                       const struct formula *variable, wide_signed *slope)
{
    wide_signed slopes[MOST_OPERANDS] = {0};
    bool is_flat = true;
    for (uint32_t index = 0; index < formula->count; index++) {
        if (!find_slope(scope, formula->operands[index], variable, &slopes[index]))
            return false;
        is_flat &= !slopes[index];
    }
    *slope = formula == variable;
    if (is_bound(formula)) {
        const struct bound_symbol *bound = scope->bound;
        while (bound && bound->bound != formula)
            bound = bound->outer;
        return bound || *slope;
    }
    if (formula->kind == FORMULA_ADD || formula->kind == FORMULA_OFFSET)
        return !__builtin_add_overflow(slopes[0], slopes[1], slope);
    if (formula->kind == FORMULA_SUBTRACT)
        return !__builtin_sub_overflow(slopes[0], slopes[1], slope);
    for (int side = 0; formula->kind == FORMULA_MULTIPLY && side < 2; side++)
        if (formula->operands[side]->kind == FORMULA_CONSTANT)
            return !__builtin_mul_overflow(slopes[!side], formula->operands[side]->value, slope);
    return is_flat;
}

struct anchor_read {
    const struct formula *pointer;
    wide_signed slope;
    expression object;
};

/* Keeps the first read of each object whose address moves with the variable. */
static void find_reads(const struct scope *scope, const struct formula *formula,
                       const struct formula *variable, GArray *reads)
{
    for (uint32_t index = 0; index < formula->count && formula->flags & FORMULA_READS_MEMORY;
         index++)
        find_reads(scope, formula->operands[index], variable, reads);
    struct anchor_read read = {.pointer = formula->operands[0]};
    if (formula->kind != FORMULA_LOAD || reads->len == MOST_TRIGGERS ||
        has_part(formula_base(read.pointer), is_bound) ||
        !find_slope(scope, read.pointer, variable, &read.slope) || !read.slope ||
        read.slope != (int32_t)read.slope)
        return;
    read.object = translate(scope, formula_base(read.pointer), EITHER).object;
    FOR_EACH(struct anchor_read, known, reads)
        if (known->object == read.object)
            return;
    g_array_append_val(reads, read);
}

static expression over_address(const struct scope *scope, const struct formula *formula,
                               const struct anchor_read *read, enum polarity polarity)
{
    struct generator *generator = scope->generator;
    struct logic *logic = generator->logic;
    struct bound_symbol bound = {
        scope->bound, formula->operands[0], {.number = logic_number(logic, 0)}};
    struct scope inner = {generator, scope->activation, scope->state, &bound};
    struct symbol address = {logic_fresh(logic, false), generator_name(generator, read->object),
                             NULL};
    expression first = value_of(&inner, read->pointer, EITHER);
    expression gap = read->slope > 0 ? logic_subtract(logic, address.number, first)
                                     : logic_subtract(logic, first, address.number);
    bound.value.number = logic_divide(logic, gap, logic_number(logic, ABS(read->slope)));
    return logic_for_all(logic, 1, &address.number, memory_trigger(generator, address),
                         value_of(&inner, formula->operands[1], polarity));
}

/* Appends the integers that stand for the new variable. */
static struct symbol fresh_symbol(struct logic *logic, enum sort sort, expression *names,
                                  uint32_t *count)
{
    struct symbol value = {.number = names[(*count)++] = logic_fresh(logic, false)};
    if (sort == SORT_POINTER)
        value.object = names[(*count)++] = logic_fresh(logic, false);
    if (sort == SORT_TRUTH)
        value.number = logic_equal(logic, value.number, logic_number(logic, 1));
    return value;
}

static expression translate_quantifier(const struct scope *scope, const struct formula *formula,
                                       enum polarity polarity)
{
    struct generator *generator = scope->generator;
    struct logic *logic = generator->logic;
    const struct formula *variable = formula->operands[0];
    g_autoptr(GArray) reads = g_array_new(FALSE, FALSE, sizeof(struct anchor_read));
    generator->bound_depth++;
    if (polarity != PROVED && variable->sort == SORT_INTEGER)
        find_reads(scope, formula->operands[1], variable, reads);
    expression claim = logic_truth(logic, true);
    FOR_EACH(const struct anchor_read, read, reads)
        claim = logic_and(logic, claim, over_address(scope, formula, read, polarity));
    if (!reads->len || formula->flags & FORMULA_APPLIES) {
        expression names[2];
        uint32_t count = 0;
        struct bound_symbol bound = {scope->bound, variable,
                                     fresh_symbol(logic, variable->sort, names, &count)};
        struct scope inner = {generator, scope->activation, scope->state, &bound};
        claim = logic_and(logic, claim,
                          logic_for_all(logic, count, names, NULL,
                                        value_of(&inner, formula->operands[1], polarity)));
    }
    generator->bound_depth--;
    generator->has_quantified = true;
    return claim;
}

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

static expression are_equal(struct logic *logic, struct symbol left, struct symbol right)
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
        struct symbol value = translate(scope, application->operands[index], EITHER);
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
            return value_of(scope, arguments[index], EITHER);
        rising = kind == FORMULA_ADD && rising < 0 ? index : rising;
        fixed = kind == FORMULA_BOUND && rising >= 0 && fixed < 0 ? index : fixed;
    }
    if (fixed < 0)
        return logic_number(logic, 0);
    return logic_subtract(logic, value_of(scope, arguments[fixed], EITHER),
                          value_of(scope, arguments[rising], EITHER));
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
    expression guard = is_guarded ? value_of(scope, formula->operands[0], EITHER) : NULL;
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
                                             fresh_symbol(logic, parameter->sort, names, &count)};
        scope.bound = &bound[index];
    }
    bool had_quantified = generator->has_quantified;
    generator->bound_depth++;
    struct symbol head = apply(generator, function, state->memory, count, names);
    expression equation = are_equal(logic, head, translate(&scope, function->body, EITHER));
    equation = logic_implies(logic, is_well_founded(&scope, function, function->body), equation);
    generator->bound_depth--;
    generator_note(generator, logic_for_all(logic, count, names, head.number, equation), true);
    generator->has_quantified = had_quantified;
}

static struct symbol translate_application(const struct scope *scope, const struct formula *formula)
{
    const struct state *state = state_at(scope, formula->label);
    expression arguments[2 * MOST_OPERANDS];
    uint32_t count = flatten(scope, formula, arguments);
    define(scope->generator, formula->function, state);
    if (formula->function->reads_memory)
        meaning_note_facts(scope->generator, state->memory);
    return apply(scope->generator, formula->function, state->memory, count, arguments);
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
        value = state_get(generator, state_at(scope, formula->label), formula->index);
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
    const struct layer *layer = state_at(scope, formula->label)->memory;
    struct extent extent = {.start = translate(scope, formula->operands[0], EITHER)};
    extent.length = value_of(scope, formula->operands[1], EITHER);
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
    struct symbol left = translate(scope, formula->operands[0], polarity);
    struct symbol right = translate(scope, formula->operands[1], polarity);
    switch (formula->kind) {
    case FORMULA_EQUAL:
        return (struct symbol){.number = are_equal(logic, left, right)};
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
    expression condition = value_of(scope, formula->operands[0], EITHER);
    struct symbol then = translate(scope, formula->operands[1], polarity);
    struct symbol otherwise = translate(scope, formula->operands[2], polarity);
    return (struct symbol){
        logic_if(logic, condition, then.number, otherwise.number),
        then.object ? logic_if(logic, condition, then.object, otherwise.object) : NULL, NULL};
}

static struct symbol translate(const struct scope *scope, const struct formula *formula,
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
        struct symbol address = translate(scope, formula->operands[0], EITHER);
        struct symbol value =
            access_load(generator, state_at(scope, formula->label)->memory, address, formula->type);
        return (struct symbol){symbol_number(generator, value), value.object, NULL};
    }
    case FORMULA_WRAP:
        return (struct symbol){.number = number_wrap(generator,
                                                     value_of(scope, formula->operands[0], EITHER),
                                                     type->bits, type->is_signed)};
    case FORMULA_NOT:
        return (struct symbol){
            .number =
                logic_not(generator->logic, value_of(scope, formula->operands[0], -polarity))};
    case FORMULA_IF:
        return translate_choice(scope, formula, polarity);
    case FORMULA_FOR_ALL:
        return (struct symbol){.number = translate_quantifier(scope, formula, polarity)};
    case FORMULA_READABLE ... FORMULA_INITIALISED:
        return (struct symbol){.number = translate_access(scope, formula)};
    case FORMULA_APPLY:
        return translate_application(scope, formula);
    default:
        return translate_binary(scope, formula, polarity);
    }
}

struct symbol meaning_of(struct generator *generator, const struct activation *activation,
                         const struct state *state, const struct formula *formula)
{
    return translate(&(struct scope){generator, activation, state, NULL}, formula, EITHER);
}

void meaning_assume(struct generator *generator, const struct activation *activation,
                    const struct state *state, const struct formula *formula, check_id check)
{
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(struct literal));
    formula_split(formula, true, literals, NULL);
    FOR_EACH(const struct literal, literal, literals) {
        expression claim = value_of(&(struct scope){generator, activation, state, NULL},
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
        expression claim = value_of(&(struct scope){generator, activation, state, NULL},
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
            has_part(fact->formula, reads_memory) == (layer != NULL))
            meaning_assume(generator, NULL, &state, fact->formula, fact->check);
    }
    generator->bound_depth = depth;
    generator->has_quantified = had_quantified;
}
