/* Numbers and pointers. */
#include "analysis/inference/values.h"

enum {
    LARGEST_CONSTANT_SHIFT = 39,
    LARGEST_REBUILT = 24
};

static const struct interval everything = {-UNBOUNDED, UNBOUNDED};

static const struct form *any(struct pass *pass, struct scalar shape, struct interval range,
                              target_set targets)
{
    struct atom model = {ATOM_ANY,
                         pass_next_site(pass),
                         shape,
                         .scope = SCOPE_NONE,
                         .birth = ++pass->store->time,
                         .range = range,
                         .targets = targets};
    return form_from_atom(pass->store, store_atom(pass->store, model));
}

const struct form *value_any(struct pass *pass, struct scalar shape, target_set targets)
{
    return any(pass, shape, scalar_range(shape), targets);
}

const struct form *value_any_within(struct pass *pass, struct scalar shape, struct interval range)
{
    return range.low == range.high ? form_from_number(pass->store, range.low)
                                   : any(pass, shape, range, 0);
}

const struct form *value_of_draft(struct pass *pass, struct form draft)
{
    return store_form(pass->store, &draft) ?: value_any(pass, (struct scalar){0}, 0);
}

struct form value_unwrapped(const struct form *form, uint32_t bits)
{
    struct form draft = *form;
    FOR_EACH_SUMMAND(item, form)
    if (item->atom->kind == ATOM_WRAP && item->atom->shape.bits >= bits) {
        draft_add_atom(&draft, item->atom, -item->factor);
        draft_add(&draft, item->atom->operands[0], item->factor);
    }
    return draft.is_too_large ? *form : draft;
}

static const struct form *wrap(struct pass *pass, struct state *state, const struct form *form,
                               struct scalar shape)
{
    struct store *store = pass->store;
    struct interval range = scalar_range(shape);
    bool is_above = facts_prove(store, state->facts, draft_sum(store->zero, -1, form, range.low));
    bool is_below = facts_prove(store, state->facts, draft_sum(store->zero, 1, form, -range.high));
    if (is_above && is_below)
        return form;
    const struct form *wrapped = form_from_atom(
        store, store_atom(store, (struct atom){ATOM_WRAP, 0, shape, {form}, .range = range}));
    if (is_above)
        state->facts = facts_add_bound(store, state->facts, draft_sum(wrapped, -1, form, 0));
    if (is_below)
        state->facts = facts_add_bound(store, state->facts, draft_sum(form, -1, wrapped, 0));
    return wrapped;
}

const struct form *value_exact(struct pass *pass, struct state *state, const struct form *form,
                               struct scalar shape)
{
    struct interval range = scalar_range(shape), found = form_range(form);
    if (interval_within(found, range))
        return form;
    wide_signed modulus = range.high - range.low + 1;
    wide_signed turns = floor_divide(found.low - range.low, modulus);
    if (found.low > -UNBOUNDED && found.high < UNBOUNDED &&
        found.high <= range.high + turns * modulus)
        return form_shifted(pass->store, form, -turns * modulus);
    const struct atom *atom = form_atom(form);
    if (atom && atom->kind == ATOM_WRAP && atom->shape.bits >= shape.bits &&
        !facts_prove_within(pass->store, state->facts, form, range))
        return value_exact(pass, state, atom->operands[0], shape);
    return wrap(pass, state, form, shape);
}

const struct form *value_advance(struct pass *pass, const struct form *pointer,
                                 const struct form *bytes)
{
    struct form sum = draft_sum(pointer, 1, bytes, 0);
    if (!sum.is_too_large)
        return store_form(pass->store, &sum);
    struct form base = draft_number(0);
    if (form_base(pointer))
        draft_add_atom(&base, form_base(pointer), 1);
    draft_add(&base, value_any(pass, pass_word(pass, true), 0), 1);
    return store_form(pass->store, &base);
}

static wide_signed product(wide_signed left, wide_signed right)
{
    wide_signed result;
    if (__builtin_mul_overflow(left, right, &result))
        return (left < 0) == (right < 0) ? UNBOUNDED : -UNBOUNDED;
    return CLAMP(result, -UNBOUNDED, UNBOUNDED);
}

static struct interval product_range(struct interval left, struct interval right)
{
    wide_signed corners[] = {product(left.low, right.low), product(left.low, right.high),
                             product(left.high, right.low), product(left.high, right.high)};
    struct interval range = {UNBOUNDED - 1, 1 - UNBOUNDED};
    for (size_t index = 0; index < G_N_ELEMENTS(corners); index++)
        range = (struct interval){MIN(range.low, corners[index]), MAX(range.high, corners[index])};
    return range;
}

static wide_signed magnitude(struct interval range)
{
    return MAX(range.high, -range.low);
}

static wide_signed power_of_two(wide_signed exponent)
{
    return (wide_signed)1 << CLAMP(exponent, 0, 80);
}

static struct interval bits_range(enum atom_kind kind, struct interval left, struct interval right)
{
    if (kind == ATOM_AND && (left.low >= 0 || right.low >= 0))
        return (struct interval){
            0, MIN(left.low >= 0 ? left.high : UNBOUNDED, right.low >= 0 ? right.high : UNBOUNDED)};
    wide_signed span = 1;
    while (span < UNBOUNDED &&
           (span <= MAX(left.high, right.high) || -span > MIN(left.low, right.low)))
        span *= 2;
    if (span == UNBOUNDED)
        return everything;
    if (left.low < 0 || right.low < 0)
        return (struct interval){-span, span - 1};
    return (struct interval){kind == ATOM_OR ? MAX(left.low, right.low) : 0, span - 1};
}

/* The ranges are finite. A quotient by 0 is 0, and its remainder is the dividend. */
static struct interval division_range(enum atom_kind kind, struct interval left,
                                      struct interval right)
{
    if (kind == ATOM_REMAINDER) {
        wide_signed most = right.low > 0 || right.high < 0 ? magnitude(right) - 1 : UNBOUNDED;
        return (struct interval){CLAMP(left.low, -most, 0), CLAMP(left.high, 0, most)};
    }
    if (right.low < 0)
        return (struct interval){-magnitude(left), magnitude(left)};
    if (!right.low)
        return (struct interval){MIN(left.low, 0), MAX(left.high, 0)};
    return (struct interval){left.low / (left.low < 0 ? right.low : right.high),
                             left.high / (left.high < 0 ? right.high : right.low)};
}

static struct interval result_range(enum atom_kind kind, struct interval left,
                                    struct interval right)
{
    struct interval powers = {power_of_two(right.low), power_of_two(right.high)};
    if (kind >= ATOM_AND && kind <= ATOM_XOR)
        return bits_range(kind, left, right);
    if (kind == ATOM_PRODUCT || kind == ATOM_SHIFT_LEFT)
        return product_range(left, kind == ATOM_PRODUCT ? right : powers);
    if (magnitude(left) == UNBOUNDED || magnitude(right) == UNBOUNDED)
        return everything;
    if (kind != ATOM_SHIFT_RIGHT)
        return division_range(kind, left, right);
    return (struct interval){floor_divide(left.low, left.low < 0 ? powers.low : powers.high),
                             floor_divide(left.high, left.high < 0 ? powers.high : powers.low)};
}

static const struct form *fold(struct pass *pass, enum atom_kind kind, wide_signed left,
                               wide_signed right)
{
    wide_signed value = kind == ATOM_AND   ? left & right
                        : kind == ATOM_OR  ? left | right
                        : kind == ATOM_XOR ? left ^ right
                        : right            ? left % right
                                           : left;
    return form_from_number(pass->store, value);
}

/* What is linear after all, or NULL. */
static const struct form *simplify(struct pass *pass, enum atom_kind kind, const struct form *left,
                                   const struct form *right)
{
    struct form draft = draft_number(0);
    if (right->count)
        return NULL;
    wide_signed constant = right->constant;
    if (!left->count && kind >= ATOM_REMAINDER && kind <= ATOM_XOR)
        return fold(pass, kind, left->constant, constant);
    if (kind == ATOM_PRODUCT || (kind == ATOM_SHIFT_LEFT && constant <= LARGEST_CONSTANT_SHIFT)) {
        draft_add(&draft, left, kind == ATOM_PRODUCT ? constant : power_of_two(constant));
        return store_form(pass->store, &draft);
    }
    if (kind != ATOM_QUOTIENT || constant <= 0 || !left->count || left->constant % constant ||
        form_divisor(left) % constant)
        return NULL;
    draft = *left;
    draft_divide(&draft, (int64_t)constant);
    return store_form(pass->store, &draft);
}

static void bound(struct pass *pass, struct state *state, struct form at_most_zero)
{
    state->facts = facts_add_bound(pass->store, state->facts, at_most_zero);
}

/* The result is the dividend, rounded down. */
static void relate_to_dividend(struct pass *pass, struct state *state, const struct form *result,
                               const struct form *dividend, wide_signed divisor)
{
    struct form rest = draft_sum(dividend, -divisor, result, 0);
    bound(pass, state, draft_sum(pass->store->zero, -1, &rest, 0));
    bound(pass, state, draft_sum(pass->store->zero, 1, &rest, 1 - divisor));
}

static void relate(struct pass *pass, struct state *state, const struct form *result)
{
    const struct atom *atom = form_atom(result);
    const struct form *left = atom->operands[0], *right = atom->operands[1];
    struct interval first = facts_range(pass->store, state->facts, left);
    struct interval second = facts_range(pass->store, state->facts, right);
    struct interval range = result_range(atom->kind, first, second);
    if (range.low > -UNBOUNDED)
        bound(pass, state, draft_sum(pass->store->zero, -1, result, range.low));
    if (range.high < UNBOUNDED)
        bound(pass, state, draft_sum(pass->store->zero, 1, result, -range.high));
    bool divides = atom->kind == ATOM_QUOTIENT && second.low > 0;
    bool is_natural =
        first.low >= 0 || (divides && facts_prove(pass->store, state->facts,
                                                  draft_sum(pass->store->zero, -1, left, 0)));
    if (!right->count && atom->kind == ATOM_SHIFT_RIGHT)
        relate_to_dividend(pass, state, result, left, power_of_two(right->constant));
    else if (!right->count && divides && is_natural)
        relate_to_dividend(pass, state, result, left, right->constant);
    else if (is_natural && (divides || atom->kind == ATOM_REMAINDER || atom->kind == ATOM_AND ||
                            atom->kind == ATOM_SHIFT_RIGHT))
        bound(pass, state, draft_sum(result, -1, left, 0));
    if (right->count && ((atom->kind == ATOM_REMAINDER && second.low > 0) ||
                         (atom->kind == ATOM_AND && second.low >= 0)))
        bound(pass, state, draft_sum(result, -1, right, atom->kind == ATOM_REMAINDER));
}

static const struct form *distance(struct pass *pass, struct state *state, const struct form *left,
                                   const struct form *right)
{
    struct store *store = pass->store;
    struct atom *first = form_base(left), *second = form_base(right);
    struct form gap = draft_sum(left, -1, right, 0);
    if (first == second)
        return value_of_draft(pass, gap);
    if (!first || !second)
        return value_any(pass, pass_word(pass, true), 0);
    int sign = first->number > second->number ? 1 : -1;
    struct atom model = {ATOM_DISTANCE,
                         .operands = {form_from_atom(store, sign > 0 ? first : second),
                                      form_from_atom(store, sign > 0 ? second : first)},
                         .range = scalar_range(pass_word(pass, true))};
    model.range.low++;
    struct form definition = draft_sum(model.operands[0], -1, model.operands[1], 0);
    draft_add_atom(&definition, store_atom(store, model), -1);
    /* Across objects, the difference of two addresses may wrap. */
    if (truth_follows(pass, state->facts, truth_same_object(pass, left, right))) {
        bound(pass, state, definition);
        bound(pass, state, draft_sum(store->zero, -1, &definition, 0));
    }
    return value_of_draft(pass, draft_sum(&gap, -sign, &definition, 0));
}

/* (4 * m) * n and 4 * (n * m) become one form, or else a condition could ask that they differ. */
static const struct form *multiply_atoms(struct pass *pass, struct state *state,
                                         struct summand left, struct summand right)
{
    bool is_in_order = left.atom->number <= right.atom->number;
    if (is_in_order && left.factor == 1 && right.factor == 1)
        return NULL;
    const struct form *first = form_from_atom(pass->store, is_in_order ? left.atom : right.atom);
    const struct form *second = form_from_atom(pass->store, is_in_order ? right.atom : left.atom);
    struct form draft = draft_number(0);
    draft_add(&draft, value_compute(pass, state, ATOM_PRODUCT, first, second),
              (wide_signed)left.factor * right.factor);
    return store_form(pass->store, &draft);
}

const struct form *value_compute(struct pass *pass, struct state *state, enum atom_kind kind,
                                 const struct form *left, const struct form *right)
{
    if (kind == ATOM_DISTANCE)
        return distance(pass, state, left, right);
    bool commutes = kind == ATOM_PRODUCT || (kind >= ATOM_AND && kind <= ATOM_XOR);
    if (commutes && !left->count && right->count)
        return value_compute(pass, state, kind, right, left);
    const struct form *simple = simplify(pass, kind, left, right);
    if (kind == ATOM_PRODUCT && left->count == 1 && right->count == 1 && !left->constant &&
        !right->constant)
        simple = multiply_atoms(pass, state, left->summands[0], right->summands[0]);
    if (simple)
        return simple;
    struct interval range = result_range(kind, form_range(left), form_range(right));
    if (range.low == range.high)
        return form_from_number(pass->store, range.low);
    const struct form *result = form_from_atom(
        pass->store,
        store_atom(pass->store, (struct atom){kind, .operands = {left, right}, .range = range}));
    relate(pass, state, result);
    return result;
}

static const struct form *rebuild_atom(struct pass *pass, struct state *state, struct atom *atom,
                                       leaf_function *replace, void *data)
{
    if (atom->kind <= ATOM_INITIAL)
        return replace(data, atom);
    const struct form *parts[MOST_ATOM_OPERANDS] = {0};
    for (int index = 0; index < MOST_ATOM_OPERANDS && atom->operands[index]; index++)
        if (!(parts[index] = value_rebuild(pass, state, atom->operands[index], replace, data)))
            return NULL;
    switch (atom->kind) {
    case ATOM_WRAP:
        return value_exact(pass, state, parts[0], atom->shape);
    case ATOM_AT_MOST:
        return truth_at_most(pass, *parts[0]);
    case ATOM_ZERO:
        return truth_zero(pass, *parts[0]);
    case ATOM_NULL:
        return truth_null(pass, parts[0]);
    case ATOM_BOTH:
        return truth_both(pass, parts[0], parts[1]);
    case ATOM_SAME_OBJECT:
        return truth_same_object(pass, parts[0], parts[1]);
    case ATOM_APART:
        return truth_apart(pass, parts);
    case ATOM_VALID ... ATOM_FREEABLE:
        return truth_of_memory(pass, state, atom->kind, parts[0], parts[1]);
    default:
        return value_compute(pass, state, atom->kind, parts[0], parts[1]);
    }
}

static bool form_is_gap(const struct form *form)
{
    FOR_EACH_SUMMAND(item, form)
    if (item->atom->shape.is_pointer && item->factor != 1)
        return true;
    return false;
}

const struct form *value_rebuild(struct pass *pass, struct state *state, const struct form *form,
                                 leaf_function *replace, void *data)
{
    struct form draft = draft_number(form->constant);
    FOR_EACH_SUMMAND(item, form)
    {
        const struct form *part = item->atom->weight > LARGEST_REBUILT
                                      ? NULL
                                      : rebuild_atom(pass, state, item->atom, replace, data);
        /* Addresses are compared as numbers only while both have a base. */
        if (!part || (item->atom->shape.is_pointer && !form_base(part) && form_is_gap(form)))
            return NULL;
        draft_add(&draft, part, item->factor);
    }
    return store_form(pass->store, &draft);
}
