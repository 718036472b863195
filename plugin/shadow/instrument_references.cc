/* Markers for memory accesses, subscripts and block operations on member arrays. */
#include "plugin/shadow/instrument.h"
#include "plugin/shadow/order.h"
#include "plugin/shadow/source.h"
#include "plugin/shadow/symbols.h"

namespace vouch
{

static bool is_last_member(tree field)
{
    if (TREE_CODE(DECL_CONTEXT(field)) == UNION_TYPE)
        return true;
    for (tree next = DECL_CHAIN(field); next; next = DECL_CHAIN(next))
        if (TREE_CODE(next) == FIELD_DECL)
            return false;
    return true;
}

/* A one-element array that ends a struct behind a pointer stands for a longer one. */
static bool is_struct_hack(tree array, tree last_index)
{
    if (TREE_CODE(array) != COMPONENT_REF || !integer_zerop(last_index))
        return false;
    for (; TREE_CODE(array) == COMPONENT_REF; array = TREE_OPERAND(array, 0))
        if (!is_last_member(TREE_OPERAND(array, 1)))
            return false;
    return !DECL_P(array) && TREE_CODE(array) != ARRAY_REF;
}

/* The number of elements that the array's type promises, or NULL. */
static tree element_count(tree array)
{
    tree domain = TYPE_DOMAIN(TREE_TYPE(array));
    tree last = domain ? TYPE_MAX_VALUE(domain) : NULL_TREE;
    if (!last || integer_all_onesp(last) || is_struct_hack(array, last))
        return NULL_TREE;
    return fold_build2(PLUS_EXPR, sizetype, fold_convert(sizetype, last), size_one_node);
}

struct reference_walk {
    tree whole;
    reference_use use;
    bool allows_end;
};

static tree mark_access(const reference_walk &walk, tree part)
{
    if (walk.use == USE_ADDRESS)
        return part;
    return make_marker(MARK_ACCESS, TREE_TYPE(part), site_of(walk.whole), {part});
}

static tree instrument_subscript(const reference_walk &walk, tree element)
{
    tree array = TREE_OPERAND(element, 0), count = element_count(array);
    tree index = instrument_value(TREE_OPERAND(element, 1));
    if (walk.use == USE_ADDRESS && count && TREE_CODE(count) == INTEGER_CST &&
        TREE_CODE(index) == INTEGER_CST &&
        wi::ltu_p(wi::to_widest(index), wi::to_widest(count) + (int)walk.allows_end))
        return index;
    if (count) {
        site place = site_with_text(element, source_text(array));
        place.allows_end = walk.allows_end;
        index = make_marker(MARK_INDEX, TREE_TYPE(index), place, {index, count});
    }
    return mark_access(walk, index);
}

static tree instrument_part(reference_walk walk, tree part)
{
    if (DECL_P(part))
        return part;
    if (!REFERENCE_CLASS_P(part))
        return instrument_value(part);
    tree copy = copy_node(part);
    tree &inner = TREE_OPERAND(copy, 0);
    if (INDIRECT_REF_P(part) || TREE_CODE(part) == MEM_REF) {
        inner = mark_access(walk, instrument_value(inner));
    } else if (TREE_CODE(part) == ARRAY_REF) {
        reference_walk outer = walk;
        walk.allows_end &= integer_zerop(TREE_OPERAND(part, 1));
        inner = instrument_part(walk, inner);
        TREE_OPERAND(copy, 1) = instrument_subscript(outer, part);
        TREE_SIDE_EFFECTS(copy) |= TREE_SIDE_EFFECTS(TREE_OPERAND(copy, 1));
    } else {
        walk.allows_end = false;
        inner = instrument_part(walk, inner);
    }
    TREE_SIDE_EFFECTS(copy) |= TREE_SIDE_EFFECTS(inner);
    return copy;
}

tree instrument_reference(tree reference, reference_use use)
{
    return instrument_part({reference, use, use == USE_ADDRESS}, reference);
}

/* The member array that the pointer plainly points into, or NULL; and its offset in bytes. */
static tree member_array_at(tree pointer, tree *offset)
{
    pointer = unwrapped(pointer);
    *offset = size_zero_node;
    if (TREE_CODE(pointer) == POINTER_PLUS_EXPR) {
        *offset = TREE_OPERAND(pointer, 1);
        pointer = unwrapped(TREE_OPERAND(pointer, 0));
    }
    if (TREE_CODE(pointer) != ADDR_EXPR)
        return NULL_TREE;
    tree array = TREE_OPERAND(pointer, 0);
    if (TREE_CODE(array) == ARRAY_REF) {
        tree index = build1(NOP_EXPR, sizetype, TREE_OPERAND(array, 1));
        tree bytes = build2(MULT_EXPR, sizetype, index, TYPE_SIZE_UNIT(TREE_TYPE(array)));
        *offset = build2(PLUS_EXPR, sizetype, *offset, bytes);
        array = TREE_OPERAND(array, 0);
    }
    bool is_member = TREE_CODE(array) == COMPONENT_REF && TREE_CODE(TREE_TYPE(array)) == ARRAY_TYPE;
    return is_member && element_count(array) && !acts(*offset) ? array : NULL_TREE;
}

void instrument_block_call(tree original, tree call)
{
    /* Each touches as many bytes as its third argument says, at this many leading pointers. */
    static const std::map<std::string, int> block_functions = {
        {"memcpy", 2},        {"memmove", 2},      {"mempcpy", 2},      {"memcmp", 2},
        {"memset", 1},        {"strncpy", 1},      {"stpncpy", 1},      {"__memcpy_chk", 2},
        {"__memmove_chk", 2}, {"__memset_chk", 1}, {"__strncpy_chk", 1}};
    tree callee = get_callee_fndecl(original);
    auto found = block_functions.find(library_name(callee));
    if (found == block_functions.end() || has_body(callee) || call_expr_nargs(call) < 3 ||
        !INTEGRAL_TYPE_P(TREE_TYPE(CALL_EXPR_ARG(call, 2))))
        return;
    for (int index = 0; index < found->second; index++) {
        tree offset, array = member_array_at(CALL_EXPR_ARG(original, index), &offset);
        if (!array)
            continue;
        tree &size = CALL_EXPR_ARG(call, 2);
        size =
            make_marker(MARK_BLOCK, TREE_TYPE(size), site_with_text(original, source_text(array)),
                        {size, instrument_value(offset), TYPE_SIZE_UNIT(TREE_TYPE(array))});
        TREE_SIDE_EFFECTS(call) = 1;
    }
}

} // namespace vouch
