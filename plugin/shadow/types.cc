#include "plugin/shadow/source.h"
#include "plugin/shadow/symbols.h"

namespace vouch
{

static bool is_ieee(tree type)
{
    const real_format *format = REAL_MODE_FORMAT(TYPE_MODE(type));
    return format == &ieee_single_format || format == &ieee_double_format;
}

bool needs_memory(tree declaration)
{
    bool may_hold_address = int_size_in_bytes(TREE_TYPE(declaration)) >= POINTER_SIZE_UNITS;
    return TREE_ADDRESSABLE(declaration) || (TREE_THIS_VOLATILE(declaration) && may_hold_address);
}

bool is_scalar_type(tree type)
{
    if (INTEGRAL_TYPE_P(type))
        return COMPLETE_TYPE_P(type) && TYPE_PRECISION(type) <= 128;
    return POINTER_TYPE_P(type) || (SCALAR_FLOAT_TYPE_P(type) && is_ieee(type));
}

wide_bits bits_of(tree number)
{
    if (TREE_CODE(number) == INTEGER_CST) {
        widest_int value = wi::to_widest(number);
        return (wide_bits)(uint64_t)value.elt(1) << 64 | (uint64_t)value.elt(0);
    }
    long words[4] = {};
    real_to_target(words, TREE_REAL_CST_PTR(number), TYPE_MODE(TREE_TYPE(number)));
    if (FLOAT_WORDS_BIG_ENDIAN && TYPE_PRECISION(TREE_TYPE(number)) == 64)
        std::swap(words[0], words[1]);
    return (uint64_t)(uint32_t)words[1] << 32 | (uint32_t)words[0];
}

static type_kind kind_of(tree type)
{
    if (is_scalar_type(type))
        return POINTER_TYPE_P(type)    ? TYPE_POINTER
               : INTEGRAL_TYPE_P(type) ? TYPE_INTEGER
                                       : TYPE_FLOAT;
    switch (TREE_CODE(type)) {
    case VOID_TYPE:
        return TYPE_VOID;
    case ARRAY_TYPE:
        return TYPE_ARRAY;
    case RECORD_TYPE:
        return TYPE_STRUCT;
    case UNION_TYPE:
        return TYPE_UNION;
    case FUNCTION_TYPE:
        return TYPE_FUNCTION;
    default:
        return TYPE_OPAQUE;
    }
}

static std::string spell_type(tree type, const std::string &declarator)
{
    tree name = TYPE_NAME(type);
    std::string rest = declarator.empty() ? "" : " " + declarator;
    if (name && TREE_CODE(name) == TYPE_DECL && DECL_NAME(name))
        return name_of(name) + rest;
    std::string tag = name && TREE_CODE(name) == IDENTIFIER_NODE ? IDENTIFIER_POINTER(name) : "";
    std::string inner = declarator[0] == '*' ? "(" + declarator + ")" : declarator;
    switch (TREE_CODE(type)) {
    case POINTER_TYPE:
        return spell_type(TREE_TYPE(type), "*" + declarator);
    case ARRAY_TYPE: {
        HOST_WIDE_INT size = int_size_in_bytes(type), element = int_size_in_bytes(TREE_TYPE(type));
        std::string count = size >= 0 && element > 0 ? std::to_string(size / element) : "";
        return spell_type(TREE_TYPE(type), inner + "[" + count + "]");
    }
    case FUNCTION_TYPE:
        return spell_type(TREE_TYPE(type), inner + "()");
    case RECORD_TYPE:
        return (tag.empty() ? "struct" : "struct " + tag) + rest;
    case UNION_TYPE:
        return (tag.empty() ? "union" : "union " + tag) + rest;
    case ENUMERAL_TYPE:
        return (tag.empty() ? "enum" : "enum " + tag) + rest;
    default:
        return "";
    }
}

bool is_volatile_member(tree field)
{
    return DECL_NAME(field) && TYPE_VOLATILE(strip_array_types(TREE_TYPE(field)));
}

static span members_of(tree record)
{
    std::vector<member> members;
    for (tree field = TYPE_FIELDS(record); field; field = DECL_CHAIN(field)) {
        if (TREE_CODE(field) != FIELD_DECL || !tree_fits_uhwi_p(bit_position(field)))
            continue;
        tree declared = DECL_BIT_FIELD_TYPE(field);
        if (declared && !DECL_NAME(field))
            continue;
        member entry = {};
        entry.bit_offset = tree_to_uhwi(bit_position(field));
        entry.name = add_text(name_of(field));
        entry.type = type_for(declared ? declared : TREE_TYPE(field));
        entry.bit_field_width = declared ? tree_to_uhwi(DECL_SIZE(field)) : 0;
        entry.is_volatile = is_volatile_member(field);
        members.push_back(entry);
    }
    span all = {members.empty() ? 0 : the_unit->members->len, (uint32_t)members.size()};
    for (const member &entry : members)
        unit_add_member(the_unit, entry);
    return all;
}

type_id type_for(tree source)
{
    static std::unordered_map<tree, type_id> known;
    source = TYPE_MAIN_VARIANT(source);
    auto found = known.find(source);
    if (found != known.end())
        return found->second;
    type record = {};
    record.kind = kind_of(source);
    record.size = COMPLETE_TYPE_P(source) && record.kind != TYPE_FUNCTION
                      ? MAX(int_size_in_bytes(source), 0)
                      : 0;
    record.name = add_text(spell_type(source, ""));
    if (is_scalar_type(source)) {
        record.bits = TYPE_PRECISION(source);
        record.is_signed = record.kind == TYPE_INTEGER && !TYPE_UNSIGNED(source);
    }
    type_id id = known[source] = unit_add_type(the_unit, record);
    if (record.kind == TYPE_POINTER || record.kind == TYPE_ARRAY)
        record.target = type_for(TREE_TYPE(source));
    else if (RECORD_OR_UNION_TYPE_P(source))
        record.members = members_of(source);
    *unit_type(the_unit, id) = record;
    return id;
}

} // namespace vouch
