/* Truth values. What the ranges of atoms decide is a constant. */
#include "analysis/inference/values.h"

static const struct scalar bit = {.bits = 1, .bytes = 1};

static const struct form *constant(const struct pass *pass, bool value)
{
    return value ? pass->store->one : pass->store->zero;
}

static const struct form *truth_of(struct pass *pass, struct atom model)
{
    model.range = scalar_range(bit);
    return form_from_atom(pass->store, store_atom(pass->store, model));
}

const struct form *truth_any(struct pass *pass)
{
    return value_any(pass, bit, 0);
}

/* A test of one atom that is 0 or 1, which passes for exactly one of the two. */
static const struct form *test_of_bit(struct pass *pass, const struct form *number,
                                      bool passes_for_zero)
{
    const struct form *truth = form_from_atom(pass->store, number->summands[0].atom);
    return passes_for_zero ? form_negation(pass->store, truth) : truth;
}

static bool is_of_bit(const struct form *number)
{
    return number->count == 1 && interval_within(truth_atom(number)->range, scalar_range(bit));
}

/* The first factor is made positive, so that a test and its opposite share their atom. */
const struct form *truth_at_most(struct pass *pass, struct form number)
{
    struct interval range = form_range(&number);
    if (range.high <= 0 || range.low > 0)
        return constant(pass, range.high <= 0);
    if (number.is_too_large)
        return truth_any(pass);
    if (is_of_bit(&number))
        return test_of_bit(pass, &number, number.constant <= 0);
    if (!truth_is_positive(&number))
        return form_negation(pass->store,
                             truth_at_most(pass, draft_sum(pass->store->one, -1, &number, 0)));
    int64_t divisor = form_divisor(&number);
    number.constant += divisor - 1;
    draft_divide(&number, divisor);
    return truth_of(pass,
                    (struct atom){ATOM_AT_MOST, .operands = {store_form(pass->store, &number)}});
}

const struct form *truth_zero(struct pass *pass, struct form number)
{
    struct interval range = form_range(&number);
    if (range.high < 0 || range.low > 0 || range.low == range.high)
        return constant(pass, !range.low && !range.high);
    if (number.is_too_large)
        return truth_any(pass);
    int64_t divisor = form_divisor(&number);
    if (number.constant % divisor)
        return constant(pass, false);
    if (is_of_bit(&number))
        return test_of_bit(pass, &number, !number.constant);
    if (!truth_is_positive(&number))
        return truth_zero(pass, draft_sum(pass->store->zero, -1, &number, 0));
    draft_divide(&number, divisor);
    return truth_of(pass, (struct atom){ATOM_ZERO, .operands = {store_form(pass->store, &number)}});
}

const struct form *truth_nonzero(struct pass *pass, const struct form *number)
{
    return form_negation(pass->store, truth_zero(pass, *number));
}

const struct form *truth_both(struct pass *pass, const struct form *left, const struct form *right)
{
    if (!left->count)
        return left->constant ? right : left;
    if (!right->count || left == right)
        return form_is(right, 0) ? right : left;
    return truth_of(pass, (struct atom){ATOM_BOTH, .operands = {left, right}});
}

const struct form *truth_either(struct pass *pass, const struct form *left,
                                const struct form *right)
{
    struct store *store = pass->store;
    return form_negation(store,
                         truth_both(pass, form_negation(store, left), form_negation(store, right)));
}

static bool is_object(const struct atom *base)
{
    return base->kind == ATOM_OBJECT || base->kind == ATOM_ALLOCATION;
}

const struct form *truth_null(struct pass *pass, const struct form *pointer)
{
    const struct atom *base = form_base(pointer);
    if (!pointer->count || (base && is_object(base)))
        return constant(pass, !pointer->count && !((wide_bits)pointer->constant &
                                                   wide_mask(pass->unit->header.pointer_bits)));
    return truth_of(pass, (struct atom){ATOM_NULL, .operands = {pointer}});
}

/* Only objects that are known here differ for certain: two other pointers may both be null. */
static bool are_different_objects(const struct pass *pass, const struct atom *first,
                                  const struct atom *second)
{
    return (is_object(first) || is_object(second)) && bases_differ(pass, first, second);
}

const struct form *truth_same_pointer(struct pass *pass, const struct form *left,
                                      const struct form *right)
{
    const struct atom *first = form_base(left), *second = form_base(right);
    if (form_is(left, 0) || form_is(right, 0))
        return truth_null(pass, form_is(left, 0) ? right : left);
    if (!first || !second)
        return left == right ? constant(pass, true) : truth_any(pass);
    /* A new block may have the address of one that was freed. */
    if (is_object(first) && is_object(second) && first->kind == ATOM_OBJECT &&
        bases_differ(pass, first, second))
        return constant(pass, false);
    return truth_zero(pass, draft_sum(left, -1, right, 0));
}

const struct form *truth_same_object(struct pass *pass, const struct form *left,
                                     const struct form *right)
{
    struct atom *first = form_base(left), *second = form_base(right);
    if (!first || !second)
        return truth_any(pass);
    if (first == second || are_different_objects(pass, first, second))
        return constant(pass, first == second);
    bool is_in_order = first->number < second->number;
    return truth_of(
        pass,
        (struct atom){ATOM_SAME_OBJECT,
                      .operands = {form_from_atom(pass->store, is_in_order ? first : second),
                                   form_from_atom(pass->store, is_in_order ? second : first)}});
}

const struct form *truth_apart(struct pass *pass, const struct form *const parts[4])
{
    return truth_of(
        pass, (struct atom){ATOM_APART, .operands = {parts[0], parts[1], parts[2], parts[3]}});
}

const struct form *truth_of_memory(struct pass *pass, const struct state *state,
                                   enum atom_kind kind, const struct form *pointer,
                                   const struct form *size)
{
    const struct moment *moment = kind == ATOM_INITIALISED ? state->memory : state->life;
    if (size && form_range(size).high <= 0)
        return constant(pass, true);
    const struct targets *targets = &pass->inference->targets;
    target_set doubtful = targets->unwritten | (targets->leaks_unwritten ? TARGET_FOREIGN : 0);
    if (kind == ATOM_INITIALISED && !(area_targets(pointer) & doubtful))
        return constant(pass, true);
    return truth_of(pass,
                    (struct atom){kind, moment->site, .operands = {pointer, size},
                                  .scope = moment->scope, .birth = moment->time, .moment = moment});
}
