#include "analysis/specification/formula.h"

static uint32_t own_flags(const struct formula *formula)
{
    switch (formula->kind) {
    case FORMULA_LOAD:
    case FORMULA_READABLE:
    case FORMULA_INITIALISED:
        return FORMULA_READS_MEMORY;
    case FORMULA_APPLY:
        return FORMULA_APPLIES | (formula->function->reads_memory ? FORMULA_READS_MEMORY : 0) |
               (formula->function->body ? formula->function->body->flags & FORMULA_ASKS_WRITABLE
                                        : 0);
    case FORMULA_WRITABLE:
        return FORMULA_READS_MEMORY | FORMULA_ASKS_WRITABLE;
    default:
        return 0;
    }
}

const struct formula *formula_new(GPtrArray *owner, struct formula model)
{
    model.size = 1;
    model.flags |= own_flags(&model);
    for (model.count = 0; model.count < MOST_OPERANDS && model.operands[model.count];
         model.count++) {
        const struct formula *operand = model.operands[model.count];
        model.size = MIN(model.size + operand->size, LARGEST_FORMULA + 1);
        model.depth = MAX(model.depth, operand->depth + 1);
        model.flags |= operand->flags;
    }
    struct formula *formula = g_memdup2(&model, sizeof model);
    g_ptr_array_add(owner, formula);
    return formula;
}

const struct formula *formula_number(GPtrArray *owner, wide_signed value)
{
    return formula_new(owner, (struct formula){.value = value, .sort = SORT_INTEGER});
}

const struct formula *formula_truth(GPtrArray *owner, bool value)
{
    return formula_new(owner, (struct formula){.value = value, .sort = SORT_TRUTH});
}

static bool is_constant(const struct formula *formula, wide_signed value)
{
    return formula->kind == FORMULA_CONSTANT && formula->value == value;
}

static bool folds(enum formula_kind kind, wide_signed left, wide_signed right, wide_signed *result)
{
    if (kind == FORMULA_SHIFT_LEFT && right >= 0 && right < 127)
        return !__builtin_mul_overflow(left, (wide_signed)1 << right, result);
    return (kind == FORMULA_ADD && !__builtin_add_overflow(left, right, result)) ||
           (kind == FORMULA_SUBTRACT && !__builtin_sub_overflow(left, right, result)) ||
           (kind == FORMULA_MULTIPLY && !__builtin_mul_overflow(left, right, result));
}

static const struct formula *simplified(GPtrArray *owner, enum formula_kind kind,
                                        const struct formula *left, const struct formula *right)
{
    wide_signed value = 0;
    if (kind == FORMULA_NOT)
        return left->kind == FORMULA_NOT        ? left->operands[0]
               : left->kind == FORMULA_CONSTANT ? formula_truth(owner, !left->value)
                                                : NULL;
    if (left->kind == FORMULA_CONSTANT && right->kind == FORMULA_CONSTANT &&
        folds(kind, left->value, right->value, &value))
        return formula_number(owner, value);
    if ((kind == FORMULA_AND || kind == FORMULA_OR) && is_constant(left, kind == FORMULA_AND))
        return right;
    if (kind == FORMULA_ADD && is_constant(right, 1) && left->kind == FORMULA_SUBTRACT &&
        is_constant(left->operands[1], 1))
        return left->operands[0];
    bool adds = kind == FORMULA_ADD || kind == FORMULA_SUBTRACT || kind == FORMULA_OFFSET;
    return (adds && is_constant(right, 0)) || (kind == FORMULA_MULTIPLY && is_constant(right, 1))
               ? left
               : NULL;
}

const struct formula *formula_of(GPtrArray *owner, enum formula_kind kind,
                                 const struct formula *left, const struct formula *right)
{
    enum sort sort = kind == FORMULA_OFFSET                             ? SORT_POINTER
                     : kind < FORMULA_EQUAL || kind == FORMULA_DISTANCE ? SORT_INTEGER
                                                                        : SORT_TRUTH;
    return simplified(owner, kind, left, right)
               ?: formula_new(owner, (struct formula){
                                         .kind = kind, .sort = sort, .operands = {left, right}});
}

const struct formula *formula_implies(GPtrArray *owner, const struct formula *premise,
                                      const struct formula *conclusion)
{
    return formula_of(owner, FORMULA_OR, formula_of(owner, FORMULA_NOT, premise, NULL), conclusion);
}

const struct formula *formula_if(GPtrArray *owner, const struct formula *condition,
                                 const struct formula *then, const struct formula *otherwise)
{
    return formula_new(owner, (struct formula){.kind = FORMULA_IF,
                                               .sort = then->sort,
                                               .operands = {condition, then, otherwise}});
}

const struct formula *formula_variable(GPtrArray *owner, const struct unit *unit,
                                       variable_id variable, state_label label)
{
    const struct variable *record = unit_variable(unit, variable);
    const struct type *type = unit_type(unit, record->type);
    bool is_fixed = record->storage == STORAGE_CONSTANT;
    if (is_fixed && type->kind == TYPE_INTEGER && type->bits < 128)
        return formula_number(owner, type->is_signed
                                         ? wide_sign_extend(variable_value(record), type->bits)
                                         : (wide_signed)variable_value(record));
    return formula_new(
        owner, (struct formula){.kind = FORMULA_VARIABLE,
                                .sort = type->kind == TYPE_POINTER ? SORT_POINTER : SORT_INTEGER,
                                .type = record->type,
                                .index = variable,
                                .label = label,
                                .flags = is_fixed ? 0 : FORMULA_READS_VARIABLE});
}

bool formula_contains(const struct formula *whole, const struct formula *part)
{
    for (uint32_t index = 0; index < whole->count; index++)
        if (formula_contains(whole->operands[index], part))
            return true;
    return whole == part;
}

const struct formula *formula_base(const struct formula *pointer)
{
    while (pointer->kind == FORMULA_OFFSET)
        pointer = pointer->operands[0];
    return pointer;
}

void formula_split(const struct formula *formula, bool truth, GArray *literals, GPtrArray *bound)
{
    if (formula->kind == FORMULA_NOT) {
        formula_split(formula->operands[0], !truth, literals, bound);
    } else if (formula->kind == (truth ? FORMULA_AND : FORMULA_OR)) {
        formula_split(formula->operands[0], truth, literals, bound);
        formula_split(formula->operands[1], truth, literals, bound);
    } else if (formula->kind == FORMULA_FOR_ALL && !truth && bound) {
        g_ptr_array_add(bound, (gpointer)formula->operands[0]);
        formula_split(formula->operands[1], truth, literals, bound);
    } else {
        struct literal literal = {formula, truth};
        g_array_append_val(literals, literal);
    }
}
