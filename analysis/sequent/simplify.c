/* The constructors. They keep the user's wording unless another is plainly shorter. */
#include "analysis/sequent/sum.h"

static form plain(struct symbolic *symbolic, enum formula_kind kind, enum sort sort, form left,
                  form right)
{
    return form_intern(symbolic,
                       (struct formula){.kind = kind, .sort = sort, .operands = {left, right}});
}

static form simplify_sum(struct symbolic *symbolic, struct formula model)
{
    form written = form_intern(symbolic, model);
    struct sum sum = {0};
    form collected = sum_add(&sum, written, 1) ? sum_form(symbolic, &sum) : written;
    return collected->size < written->size ? collected : written;
}

static form fold_constants(struct symbolic *symbolic, enum formula_kind kind, wide_signed left,
                           wide_signed right)
{
    bool can_shift = right >= 0 && right < 120;
    wide_signed value;
    if (kind == FORMULA_SHIFT_LEFT)
        return can_shift && !__builtin_mul_overflow(left, (wide_signed)1 << right, &value)
                   ? form_number(symbolic, value)
                   : NULL;
    if (kind == FORMULA_SHIFT_RIGHT)
        return can_shift ? form_number(symbolic, left >> right) : NULL;
    if (kind >= FORMULA_BIT_AND)
        return form_number(symbolic, kind == FORMULA_BIT_AND  ? left & right
                                     : kind == FORMULA_BIT_OR ? left | right
                                                              : left ^ right);
    return right > 0 || right < -1
               ? form_number(symbolic, kind == FORMULA_DIVIDE ? left / right : left % right)
               : NULL;
}

static form simplify_operator(struct symbolic *symbolic, enum formula_kind kind, form left,
                              form right)
{
    if (right->kind != FORMULA_CONSTANT)
        return NULL;
    if (left->kind == FORMULA_CONSTANT)
        return fold_constants(symbolic, kind, left->value, right->value);
    if (kind == FORMULA_DIVIDE)
        return form_exact_quotient(symbolic, left, right->value);
    return kind > FORMULA_BIT_AND && !right->value ? left : NULL;
}

/* A number with the same low bits, and without the wrapping that keeps those. */
static form loosened(struct symbolic *symbolic, form number, uint32_t bits)
{
    if (number->kind == FORMULA_CONSTANT && bits < 128)
        return form_number(symbolic, wide_sign_extend((wide_bits)number->value, bits));
    if (number->kind == FORMULA_WRAP && unit_type(symbolic->unit, number->type)->bits >= bits)
        return loosened(symbolic, number->operands[0], bits);
    if (number->kind < FORMULA_ADD || number->kind > FORMULA_MULTIPLY || number->shorthand)
        return number;
    return form_of(symbolic, number->kind, loosened(symbolic, number->operands[0], bits),
                   loosened(symbolic, number->operands[1], bits));
}

static bool plainly_fits(const struct symbolic *symbolic, form number, type_id type)
{
    struct bounds has = form_bounds(symbolic, number), may = type_bounds(symbolic->unit, type);
    return number->type == type ||
           (may.high < FAR_BOUND && has.low >= may.low && has.high <= may.high) ||
           (may.high == FAR_BOUND && has.high < FAR_BOUND &&
            (has.low >= 0 || unit_type(symbolic->unit, type)->is_signed));
}

static form simplify_wrap(struct symbolic *symbolic, struct formula model)
{
    const struct type *type = unit_type(symbolic->unit, model.type);
    if (plainly_fits(symbolic, model.operands[0], model.type))
        return model.operands[0];
    form number = model.operands[0] = loosened(symbolic, model.operands[0], type->bits);
    if (number->kind == FORMULA_CONSTANT && type->bits < 128 && !type->is_signed)
        return form_number(symbolic,
                           (wide_signed)((wide_bits)number->value & wide_mask(type->bits)));
    return plainly_fits(symbolic, number, model.type) ? number : form_intern(symbolic, model);
}

/* `difference` compared with 0, as one sum against another. */
static form rebalanced(struct symbolic *symbolic, enum formula_kind kind, struct sum difference)
{
    struct sum left = {0}, right = {0};
    if (kind == FORMULA_LESS_EQUAL && difference.constant > 0) {
        kind = FORMULA_LESS;
        difference.constant--;
    }
    for (uint32_t index = 0; index < difference.count; index++) {
        wide_signed factor = difference.factors[index];
        sum_add(factor > 0 ? &left : &right, difference.atoms[index], ABS(factor));
    }
    if (!sum_divisor(&left) || (sum_divisor(&right) && difference.constant > 0))
        left.constant = difference.constant;
    else
        right.constant = -difference.constant;
    return plain(symbolic, kind, SORT_TRUTH, sum_form(symbolic, &left), sum_form(symbolic, &right));
}

static form compare_numbers(struct symbolic *symbolic, enum formula_kind kind, form left,
                            form right)
{
    struct sum difference = {0};
    if (!sum_add(&difference, left, 1) || !sum_add(&difference, right, -1))
        return NULL;
    /* From here on, it is compared by == or <=. */
    difference.constant += kind == FORMULA_LESS;
    struct bounds bounds = form_bounds(symbolic, sum_form(symbolic, &difference));
    bool is_equation = kind == FORMULA_EQUAL, has_cancelled = false;
    if (bounds.low > 0 || (is_equation && bounds.high < 0))
        return form_truth(symbolic, false);
    if (bounds.high <= 0 && (!is_equation || !bounds.low))
        return form_truth(symbolic, true);
    for (uint32_t index = 0; index < difference.count; index++)
        has_cancelled |= !difference.factors[index];
    wide_signed divisor = sum_divisor(&difference);
    if (divisor == 1 && !has_cancelled)
        return NULL;
    struct sum reduced = sum_take(&difference, divisor);
    if (difference.constant && is_equation)
        return form_truth(symbolic, false);
    reduced.constant += difference.constant != 0;
    return rebalanced(symbolic, is_equation ? kind : FORMULA_LESS_EQUAL, reduced);
}

static form balance_part(void *data, form part, struct formula *model)
{
    struct sum difference = {.constant = part->kind == FORMULA_LESS};
    if ((part->kind != FORMULA_LESS && part->kind != FORMULA_LESS_EQUAL) || part->shorthand ||
        !sum_add(&difference, model->operands[0], 1) ||
        !sum_add(&difference, model->operands[1], -1))
        return NULL;
    form balanced = rebalanced(data, FORMULA_LESS_EQUAL, difference);
    return balanced->size < part->size ? balanced : NULL;
}

form form_balanced(struct symbolic *symbolic, form truth)
{
    return form_rewrite(symbolic, truth, balance_part, symbolic);
}

static bool is_flag(form number)
{
    return number->kind == FORMULA_IF && !number->shorthand && form_is(number->operands[1], 1) &&
           form_is(number->operands[2], 0);
}

static form simplify_comparison(struct symbolic *symbolic, enum formula_kind kind, form left,
                                form right)
{
    if (left == right)
        return form_truth(symbolic, kind != FORMULA_LESS);
    if (left->sort == SORT_POINTER && formula_base(left) == formula_base(right))
        return form_of(symbolic, kind, form_offset(symbolic, left), form_offset(symbolic, right));
    if (left->sort == SORT_POINTER)
        return form_are_apart(symbolic, left, right) ? form_truth(symbolic, false) : NULL;
    if (kind == FORMULA_EQUAL && is_flag(left) && (form_is(right, 0) || form_is(right, 1)))
        return right->value ? left->operands[0] : form_not(symbolic, left->operands[0]);
    /* C's & and | on two conditions. */
    if (kind == FORMULA_EQUAL && form_is(right, 0) &&
        (left->kind == FORMULA_BIT_OR ||
         (left->kind == FORMULA_BIT_AND && is_flag(left->operands[1]))) &&
        is_flag(left->operands[0]))
        return form_not(symbolic,
                        form_of(symbolic, left->kind == FORMULA_BIT_OR ? FORMULA_OR : FORMULA_AND,
                                form_as_truth(symbolic, left->operands[0]),
                                form_as_truth(symbolic, left->operands[1])));
    return compare_numbers(symbolic, kind, left, right);
}

static form simplify_connective(struct symbolic *symbolic, bool is_or, form left, form right)
{
    if (form_is(left, is_or) || form_is(right, !is_or) || left == right)
        return left;
    if (form_is(right, is_or) || form_is(left, !is_or))
        return right;
    return form_not(symbolic, left) == right ? form_truth(symbolic, is_or) : NULL;
}

static form simplify_choice(struct symbolic *symbolic, form condition, form then, form otherwise)
{
    if (condition->kind == FORMULA_CONSTANT || then == otherwise)
        return condition->value ? then : otherwise;
    if (then->sort != SORT_TRUTH)
        return NULL;
    return form_of(symbolic, FORMULA_AND, form_implies(symbolic, condition, then),
                   form_implies(symbolic, form_not(symbolic, condition), otherwise));
}

static form simplify_offset(struct symbolic *symbolic, form pointer, form bytes)
{
    bytes = form_of(symbolic, FORMULA_ADD, form_offset(symbolic, pointer),
                    loosened(symbolic, bytes, symbolic->unit->header.pointer_bits));
    struct sum sum = {0};
    if (sum_add(&sum, bytes, 1))
        bytes = sum_form(symbolic, &sum);
    return form_is(bytes, 0)
               ? formula_base(pointer)
               : plain(symbolic, FORMULA_OFFSET, SORT_POINTER, formula_base(pointer), bytes);
}

static form simplify_pointers(struct symbolic *symbolic, enum formula_kind kind, form left,
                              form right)
{
    bool is_same = formula_base(left) == formula_base(right);
    if (kind == FORMULA_DISTANCE)
        return is_same ? form_of(symbolic, FORMULA_SUBTRACT, form_offset(symbolic, left),
                                 form_offset(symbolic, right))
                       : NULL;
    return is_same || form_are_apart(symbolic, left, right)
               ? form_truth(symbolic, is_same)
               : plain(symbolic, kind, SORT_TRUTH, formula_base(left), formula_base(right));
}

/* NULL where nothing applies. */
static form simplified(struct symbolic *symbolic, struct formula model)
{
    form left = model.operands[0], right = model.operands[1];
    switch (model.kind) {
    case FORMULA_ADD ... FORMULA_MULTIPLY:
        return simplify_sum(symbolic, model);
    case FORMULA_DIVIDE ... FORMULA_SHIFT_RIGHT:
        return simplify_operator(symbolic, model.kind, left, right);
    case FORMULA_WRAP:
        return simplify_wrap(symbolic, model);
    case FORMULA_EQUAL ... FORMULA_LESS_EQUAL:
        return simplify_comparison(symbolic, model.kind, left, right);
    case FORMULA_NOT:
        return left->kind == FORMULA_CONSTANT                  ? form_truth(symbolic, !left->value)
               : left->kind == FORMULA_NOT && !left->shorthand ? left->operands[0]
                                                               : NULL;
    case FORMULA_AND:
    case FORMULA_OR:
        return simplify_connective(symbolic, model.kind == FORMULA_OR, left, right);
    case FORMULA_IF:
        return simplify_choice(symbolic, left, right, model.operands[2]);
    case FORMULA_FOR_ALL:
        return formula_contains(right, left) ? NULL : right;
    case FORMULA_OFFSET:
        return simplify_offset(symbolic, left, right);
    case FORMULA_DISTANCE:
    case FORMULA_SAME_OBJECT:
        return simplify_pointers(symbolic, model.kind, left, right);
    case FORMULA_READABLE ... FORMULA_INITIALISED:
        return form_bounds(symbolic, right).high <= 0 ? form_truth(symbolic, true) : NULL;
    default:
        return NULL;
    }
}

form form_make(struct symbolic *symbolic, struct formula model)
{
    form shorthand = model.shorthand;
    model.shorthand = NULL;
    form result = simplified(symbolic, model) ?: form_intern(symbolic, model);
    if (!shorthand || !result->count)
        return result;
    model = *result;
    model.shorthand = shorthand;
    return form_intern(symbolic, model);
}

form form_of(struct symbolic *symbolic, enum formula_kind kind, form left, form right)
{
    enum sort sort = kind == FORMULA_OFFSET                             ? SORT_POINTER
                     : kind < FORMULA_EQUAL || kind == FORMULA_DISTANCE ? SORT_INTEGER
                                                                        : SORT_TRUTH;
    return form_make(symbolic,
                     (struct formula){.kind = kind, .sort = sort, .operands = {left, right}});
}

form form_not(struct symbolic *symbolic, form truth)
{
    return form_of(symbolic, FORMULA_NOT, truth, NULL);
}

form form_implies(struct symbolic *symbolic, form premise, form conclusion)
{
    return form_of(symbolic, FORMULA_OR, form_not(symbolic, premise), conclusion);
}

form form_if(struct symbolic *symbolic, form condition, form then, form otherwise)
{
    return form_make(symbolic, (struct formula){.kind = FORMULA_IF,
                                                .sort = then->sort,
                                                .operands = {condition, then, otherwise}});
}

form form_wrap(struct symbolic *symbolic, form number, type_id type)
{
    return form_make(symbolic, (struct formula){.kind = FORMULA_WRAP,
                                                .sort = SORT_INTEGER,
                                                .type = type,
                                                .operands = {number}});
}

form form_fits(struct symbolic *symbolic, form number, type_id type)
{
    struct bounds bounds = type_bounds(symbolic->unit, type);
    if (bounds.high == FAR_BOUND)
        return form_of(symbolic, FORMULA_EQUAL, form_wrap(symbolic, number, type), number);
    return form_of(
        symbolic, FORMULA_AND,
        form_of(symbolic, FORMULA_LESS_EQUAL, form_number(symbolic, bounds.low), number),
        form_of(symbolic, FORMULA_LESS_EQUAL, number, form_number(symbolic, bounds.high)));
}

form form_as_truth(struct symbolic *symbolic, form any)
{
    if (any->sort == SORT_TRUTH)
        return any;
    form zero = any->sort == SORT_POINTER ? form_null(symbolic) : form_number(symbolic, 0);
    return form_not(symbolic, form_of(symbolic, FORMULA_EQUAL, any, zero));
}

form form_as_number(struct symbolic *symbolic, form any)
{
    return any->sort == SORT_TRUTH
               ? form_if(symbolic, any, form_number(symbolic, 1), form_number(symbolic, 0))
               : any;
}

form form_load(struct symbolic *symbolic, form pointer, type_id type, state_label epoch)
{
    bool is_pointer = unit_type(symbolic->unit, type)->kind == TYPE_POINTER;
    return form_intern(symbolic, (struct formula){.kind = FORMULA_LOAD,
                                                  .sort = is_pointer ? SORT_POINTER : SORT_INTEGER,
                                                  .type = type,
                                                  .label = epoch,
                                                  .operands = {pointer}});
}

form form_validity(struct symbolic *symbolic, enum formula_kind kind, form pointer, form length,
                   state_label epoch)
{
    return form_make(symbolic, (struct formula){.kind = kind,
                                                .sort = SORT_TRUTH,
                                                .label = epoch,
                                                .operands = {pointer, length}});
}

/* Whether `base` is the address of an object into which `other` cannot point. */
static bool excludes(const struct symbolic *symbolic, form base, form other)
{
    const struct version *own = form_version(symbolic, base),
                         *foreign = form_version(symbolic, other);
    if (!own || own->kind != VERSION_OBJECT)
        return false;
    const struct object *object = unit_object(symbolic->unit, own->object);
    if (object->linkage & LINKAGE_WEAK)
        return false;
    if (foreign && foreign->kind == VERSION_OBJECT) {
        const struct object *second = unit_object(symbolic->unit, foreign->object);
        return !(object->flags & second->flags & OBJECT_LITERAL) &&
               !(second->linkage & LINKAGE_WEAK);
    }
    if (other->kind == FORMULA_LOAD)
        return symbolic_epoch(symbolic, other->label)->moment < own->moment;
    return other->kind == FORMULA_CONSTANT || (foreign && foreign->moment < own->moment);
}

bool form_are_apart(const struct symbolic *symbolic, form first, form second)
{
    first = formula_base(first);
    second = formula_base(second);
    return first != second &&
           (excludes(symbolic, first, second) || excludes(symbolic, second, first));
}

form form_offset(struct symbolic *symbolic, form pointer)
{
    return pointer->kind == FORMULA_OFFSET ? pointer->operands[1] : form_number(symbolic, 0);
}

void form_conjuncts(struct symbolic *symbolic, form truth, GPtrArray *conjuncts)
{
    bool is_negated = truth->kind == FORMULA_NOT;
    form inner = is_negated ? truth->operands[0] : truth;
    if (inner->kind != (is_negated ? FORMULA_OR : FORMULA_AND) || truth->shorthand ||
        inner->shorthand) {
        g_ptr_array_add(conjuncts, (gpointer)truth);
        return;
    }
    for (int side = 0; side < 2; side++)
        form_conjuncts(symbolic,
                       is_negated ? form_not(symbolic, inner->operands[side])
                                  : inner->operands[side],
                       conjuncts);
}
