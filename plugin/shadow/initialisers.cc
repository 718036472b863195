/* Constants, and the initial contents of static objects. */
#include "plugin/shadow/source.h"
#include "plugin/shadow/symbols.h"

namespace vouch
{

/* A number, or an address: an object and an offset. */
struct static_value {
    object_id object;
    wide_bits bits;
};

static bool evaluate(tree value, static_value *result);

static bool evaluate_address(tree reference, static_value *result)
{
    poly_int64 size, bit_offset = 0;
    tree variable_offset = NULL_TREE;
    machine_mode mode;
    int is_unsigned, is_reversed, is_volatile = 0;
    if (handled_component_p(reference))
        reference = get_inner_reference(reference, &size, &bit_offset, &variable_offset, &mode,
                                        &is_unsigned, &is_reversed, &is_volatile);
    if (TREE_CODE(reference) == COMPOUND_LITERAL_EXPR)
        reference = COMPOUND_LITERAL_EXPR_DECL(reference);
    *result = {};
    if (TREE_CODE(reference) == FUNCTION_DECL) {
        result->object = function_address(reference);
    } else if (TREE_CODE(reference) == STRING_CST) {
        result->object = literal_for(reference);
    } else if (TREE_CODE(reference) == LABEL_DECL) {
        result->bits = label_address(reference);
    } else if (VAR_P(reference) && is_global_var(reference) && global_for(reference).object) {
        result->object = global_for(reference).object;
    } else if (!INDIRECT_REF_P(reference) || !evaluate(TREE_OPERAND(reference, 0), result)) {
        return false;
    }
    result->bits += bit_offset.to_constant() / BITS_PER_UNIT;
    return !variable_offset;
}

static bool evaluate_sum(tree sum, bool subtracts, static_value *result)
{
    static_value right;
    if (FLOAT_TYPE_P(TREE_TYPE(sum)) || !evaluate(TREE_OPERAND(sum, 0), result) ||
        !evaluate(TREE_OPERAND(sum, 1), &right))
        return false;
    result->bits += subtracts ? -right.bits : right.bits;
    if (!right.object)
        return true;
    bool is_representable = subtracts ? result->object == right.object : !result->object;
    result->object = subtracts ? 0 : right.object;
    return is_representable;
}

static bool evaluate(tree value, static_value *result)
{
    if (!is_scalar_type(TREE_TYPE(value)))
        return false;
    switch (TREE_CODE(value)) {
    case INTEGER_CST:
    case REAL_CST:
        *result = {0, bits_of(value)};
        return true;
    case ADDR_EXPR:
        return evaluate_address(TREE_OPERAND(value, 0), result);
    CASE_CONVERT:
    case NON_LVALUE_EXPR:
        return !FLOAT_TYPE_P(TREE_TYPE(value)) && evaluate(TREE_OPERAND(value, 0), result) &&
               (!result->object || TYPE_PRECISION(TREE_TYPE(value)) == POINTER_SIZE);
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
        return evaluate_sum(value, false, result);
    case MINUS_EXPR:
    case POINTER_DIFF_EXPR:
        return evaluate_sum(value, true, result);
    default:
        return false;
    }
}

static variable_id address_constant(type_id type, static_value value)
{
    return unit_address_constant(the_unit, type, value.object, (uint64_t)value.bits);
}

variable_id constant_for(tree value)
{
    static_value result;
    if (!evaluate(value, &result))
        return 0;
    type_id type = type_for(TREE_TYPE(value));
    if (!result.object)
        return unit_constant(the_unit, type, result.bits);
    return POINTER_TYPE_P(TREE_TYPE(value)) ? address_constant(type, result) : 0;
}

struct contents {
    std::vector<uint8_t> bytes;
    std::vector<relocation> pointers;
};

/* The contents start as zeros, and stay as short as they can. */
static void put_bits(contents &into, uint64_t bit_offset, uint64_t count, wide_bits bits)
{
    bits &= wide_mask(count);
    while (bits) {
        unsigned shift = bit_offset % 8;
        if (into.bytes.size() <= bit_offset / 8)
            into.bytes.resize(bit_offset / 8 + 1);
        into.bytes[bit_offset / 8] |= (uint8_t)(bits << shift);
        bits >>= 8 - shift;
        bit_offset += 8 - shift;
    }
}

static bool put_value(contents &into, uint64_t bit_offset, uint64_t bit_size, tree value);

static bool put_elements(contents &into, uint64_t bit_offset, tree constructor)
{
    uint64_t stride = int_size_in_bytes(TREE_TYPE(TREE_TYPE(constructor))) * 8, next = 0;
    bool is_complete = true;
    unsigned item;
    tree index, value;
    FOR_EACH_CONSTRUCTOR_ELT(CONSTRUCTOR_ELTS(constructor), item, index, value)
    {
        bool is_range = index && TREE_CODE(index) == RANGE_EXPR;
        if (index)
            next = tree_to_uhwi(is_range ? TREE_OPERAND(index, 0) : index);
        std::string bytes = run_of_bytes(value);
        for (uint8_t byte : bytes)
            put_bits(into, bit_offset + next++ * stride, 8, byte);
        if (!bytes.empty())
            continue;
        for (uint64_t last = is_range ? tree_to_uhwi(TREE_OPERAND(index, 1)) : next; next <= last;)
            is_complete &= put_value(into, bit_offset + next++ * stride, stride, value);
    }
    return is_complete;
}

static bool put_members(contents &into, uint64_t bit_offset, tree constructor)
{
    bool is_complete = !TYPE_REVERSE_STORAGE_ORDER(TREE_TYPE(constructor));
    unsigned item;
    tree field, value;
    FOR_EACH_CONSTRUCTOR_ELT(CONSTRUCTOR_ELTS(constructor), item, field, value)
    {
        uint64_t size = DECL_SIZE(field) ? tree_to_uhwi(DECL_SIZE(field)) : UINT64_MAX;
        is_complete &= put_value(into, bit_offset + int_bit_position(field), size, value);
    }
    return is_complete;
}

static bool put_value(contents &into, uint64_t bit_offset, uint64_t bit_size, tree value)
{
    if (TREE_CODE(value) == COMPOUND_LITERAL_EXPR)
        value = DECL_INITIAL(COMPOUND_LITERAL_EXPR_DECL(value));
    if (TREE_CODE(value) == CONSTRUCTOR)
        return RECORD_OR_UNION_TYPE_P(TREE_TYPE(value)) ? put_members(into, bit_offset, value)
                                                        : put_elements(into, bit_offset, value);
    if (TREE_CODE(value) == STRING_CST) {
        for (uint64_t at = 0; at < MIN((uint64_t)TREE_STRING_LENGTH(value), bit_size / 8); at++)
            put_bits(into, bit_offset + 8 * at, 8, (uint8_t)TREE_STRING_POINTER(value)[at]);
        return true;
    }
    static_value scalar;
    if (evaluate(value, &scalar)) {
        if (scalar.object)
            into.pointers.push_back(
                {bit_offset / 8, address_constant(type_for(ptr_type_node), scalar), 0});
        else
            put_bits(into, bit_offset, MIN(bit_size, 128), scalar.bits);
        return true;
    }
    uint8_t encoded[128];
    int length = native_encode_expr(value, encoded, sizeof encoded);
    for (int at = 0; at < length; at++)
        put_bits(into, bit_offset + 8 * at, 8, encoded[at]);
    return length;
}

bool set_contents(object_id id, tree initialiser)
{
    contents initial;
    /* Even of contents that are not all known, the addresses count as taken. */
    bool is_complete = put_value(initial, 0, unit_object(the_unit, id)->size * 8, initialiser);
    object *target = unit_object(the_unit, id);
    target->bytes = unit_add_bytes(the_unit, initial.bytes.data(), initial.bytes.size());
    target->pointers = {initial.pointers.empty() ? 0 : the_unit->relocations->len,
                        (uint32_t)initial.pointers.size()};
    for (const relocation &pointer : initial.pointers)
        unit_add_relocation(the_unit, pointer);
    return is_complete;
}

} // namespace vouch
