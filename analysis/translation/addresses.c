/* Operations on pointers. An object's address is an arbitrary element of `bases`. Making an integer
   of a pointer enters its object in `owners`, through which an integer finds its way back. */
#include "analysis/translation/builder.h"

static term_id is_plain(struct builder *builder, term_id object)
{
    return term_equal_constant(builder->terms, object, 0);
}

static term_id base_of(struct builder *builder, term_id object)
{
    term_id base = term_select(builder->terms, builder_get(builder, builder->bases), object);
    return term_if(builder->terms, is_plain(builder, object), builder_word(builder, 0), base);
}

term_id address_of(struct builder *builder, struct datum pointer)
{
    return term_add(builder->terms, base_of(builder, pointer.object), pointer.bits);
}

static term_id is_placed_well(struct builder *builder, term_id base, term_id size, region_id region)
{
    struct terms *terms = builder->terms;
    uint32_t alignment = MAX(builder_object(builder, region)->alignment, 1);
    term_id misalignment = term_and(terms, base, builder_word(builder, alignment - 1));
    term_id fact = term_and(terms, term_equal_constant(terms, misalignment, 0),
                            term_fits(terms, TERM_ADD_FITS, base, size, false));
    return term_and(terms, fact, term_not(terms, term_equal_constant(terms, base, 0)));
}

term_id address_publish(struct builder *builder, struct datum pointer,
                        const struct abstract_value *targets)
{
    struct terms *terms = builder->terms;
    if (!value_target_count(targets))
        return pointer.bits;
    term_id address = address_of(builder, pointer);
    term_id base = base_of(builder, pointer.object);
    term_id size = builder_word(builder, 0);
    term_id fact = TERM_TRUE;
    for (uint32_t index = 0; index < value_target_count(targets); index++) {
        region_id region = value_target(targets, index).region;
        term_id is_there = object_is_in(builder, pointer.object, region);
        if (region == OUTSIDE_REGION) {
            fact = term_implies(terms, is_there,
                                term_not(terms, term_equal_constant(terms, address, 0)));
            continue;
        }
        size = term_if(terms, is_there, object_size(builder, pointer.object, region), size);
        fact = term_if(terms, is_there, is_placed_well(builder, base, size, region), fact);
    }
    builder_assume(builder, fact);

    term_id bound = term_bound(terms, builder->word);
    term_id is_within =
        term_or(terms, term_equal(terms, bound, address),
                term_less_equal(terms, term_subtract(terms, bound, base), size, false));
    term_id is_owned =
        term_and(terms, term_not(terms, is_plain(builder, pointer.object)), is_within);
    term_id before = term_select(terms, builder_get(builder, builder->owners), bound);
    builder_set(
        builder, builder->owners,
        term_lambda(terms, builder->word, term_if(terms, is_owned, pointer.object, before)));
    return address;
}

struct datum address_resolve(struct builder *builder, term_id address)
{
    struct terms *terms = builder->terms;
    term_id object =
        term_if(terms, term_equal_constant(terms, address, 0), builder_number(builder, 0),
                term_select(terms, builder_get(builder, builder->owners), address));
    return (struct datum){term_subtract(terms, address, base_of(builder, object)), object, NO_TERM};
}

static struct datum convert(struct builder *builder, struct datum value)
{
    variable_id result = builder->operation->result;
    if (unit_type_of(builder->unit, result)->kind != TYPE_POINTER)
        return (struct datum){.bits = address_publish(builder, value, builder_targets(builder, 0))};
    if (value.object)
        return value;
    if (value_target_count(pointers_value(builder->pointers, builder->context, result)) &&
        !term_is_constant(builder->terms, value.bits))
        return address_resolve(builder, value.bits);
    return (struct datum){value.bits, builder_number(builder, 0), NO_TERM};
}

static term_id is_literal(struct builder *builder, term_id object, int operand)
{
    const struct abstract_value *targets = builder_targets(builder, operand);
    term_id answer = TERM_FALSE;
    for (uint32_t index = 0; index < value_target_count(targets); index++) {
        region_id region = value_target(targets, index).region;
        if (builder_object(builder, region)->flags & OBJECT_LITERAL)
            answer = term_or(builder->terms, answer, object_is_in(builder, object, region));
    }
    return answer;
}

/* The compiler may merge literals. */
static term_id are_equal(struct builder *builder, struct datum left, struct datum right)
{
    struct terms *terms = builder->terms;
    term_id same_offset = term_equal(terms, left.bits, right.bits);
    term_id merged =
        term_and(terms, is_literal(builder, left.object, 0), is_literal(builder, right.object, 1));
    if (merged != TERM_FALSE)
        merged = term_and(terms, merged, term_variable(terms, 1, false));
    return term_if(terms, term_equal(terms, left.object, right.object), same_offset, merged);
}

static term_id is_less(struct builder *builder, struct datum left, struct datum right)
{
    struct terms *terms = builder->terms;
    term_id by_address =
        term_less(terms, address_of(builder, left), address_of(builder, right), false);
    term_id in_one_object = term_and(terms, term_equal(terms, left.object, right.object),
                                     term_not(terms, is_plain(builder, left.object)));
    return term_if(terms, in_one_object, term_less(terms, left.bits, right.bits, true), by_address);
}

static term_id relate(struct builder *builder, struct datum left, struct datum right)
{
    struct terms *terms = builder->terms;
    term_id same_object = term_equal(terms, left.object, right.object);
    switch (builder->operation->opcode) {
    case OP_EQUAL:
        return are_equal(builder, left, right);
    case OP_NOT_EQUAL:
        return term_not(terms, are_equal(builder, left, right));
    case OP_LESS:
        return is_less(builder, left, right);
    case OP_LESS_EQUAL:
        return term_not(terms, is_less(builder, right, left));
    case OP_SAME_OBJECT:
        return same_object;
    default:
        return term_if(terms, same_object, term_subtract(terms, left.bits, right.bits),
                       term_subtract(terms, address_of(builder, left), address_of(builder, right)));
    }
}

/* The result of an operation that takes or gives a pointer, and touches no memory. */
struct datum addresses_compute(struct builder *builder)
{
    struct terms *terms = builder->terms;
    struct datum first = builder_operand(builder, 0);
    struct datum second = builder_operand(builder, 1);
    struct datum third = builder_operand(builder, 2);
    switch (builder->operation->opcode) {
    case OP_CONVERT:
        return convert(builder, first);
    case OP_SELECT:
        return (struct datum){term_if(terms, first.bits, second.bits, third.bits),
                              term_if(terms, first.bits, second.object, third.object), NO_TERM};
    case OP_POINTER_ADD:
        return (struct datum){term_add(terms, first.bits, second.bits), first.object, NO_TERM};
    default:
        return (struct datum){.bits = relate(builder, first, second)};
    }
}
