/* Quantifiers.

   Z3 instantiates a quantifier by matching terms, and cannot match the arithmetic in `a[k + 1]`.
   So a universal fact that reads an array is restated over the address, from which `k` follows.
   Then any read of that object triggers it, whatever its index looks like. */
#include "analysis/deduction/scope.h"

enum {
    MOST_TRIGGERS = 3
};

static bool is_bound(const struct formula *formula)
{
    return formula->kind == FORMULA_BOUND;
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
        formula_has_part(formula_base(read.pointer), is_bound) ||
        !find_slope(scope, read.pointer, variable, &read.slope) || !read.slope ||
        read.slope != (int32_t)read.slope)
        return;
    read.object = scope_translate(scope, formula_base(read.pointer), EITHER).object;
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
    expression first = scope_value(&inner, read->pointer, EITHER);
    expression gap = read->slope > 0 ? logic_subtract(logic, address.number, first)
                                     : logic_subtract(logic, first, address.number);
    bound.value.number = logic_divide(logic, gap, logic_number(logic, ABS(read->slope)));
    return logic_for_all(logic, 1, &address.number, memory_trigger(generator, address),
                         scope_value(&inner, formula->operands[1], polarity));
}

/* Appends the integers that stand for the new variable. */
struct symbol symbol_bound(struct logic *logic, enum sort sort, expression *names, uint32_t *count)
{
    struct symbol value = {.number = names[(*count)++] = logic_fresh(logic, false)};
    if (sort == SORT_POINTER)
        value.object = names[(*count)++] = logic_fresh(logic, false);
    if (sort == SORT_TRUTH)
        value.number = logic_equal(logic, value.number, logic_number(logic, 1));
    return value;
}

expression scope_quantify(const struct scope *scope, const struct formula *formula,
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
                                     symbol_bound(logic, variable->sort, names, &count)};
        struct scope inner = {generator, scope->activation, scope->state, &bound};
        claim = logic_and(logic, claim,
                          logic_for_all(logic, count, names, NULL,
                                        scope_value(&inner, formula->operands[1], polarity)));
    }
    generator->bound_depth--;
    generator->has_quantified = true;
    return claim;
}
