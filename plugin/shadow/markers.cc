#include "plugin/shadow/markers.h"

namespace vouch
{

static std::vector<site> sites(1);

tree as_argument(tree operand)
{
    bool has_place = TREE_CODE(operand) == CALL_EXPR && CALL_EXPR_FN(operand);
    return has_place ? build1(NON_LVALUE_EXPR, TREE_TYPE(operand), operand) : operand;
}

static tree build_marker(marker_kind kind, tree type, size_t index, std::vector<tree> operands)
{
    operands.insert(operands.begin(), {build_int_cst(integer_type_node, kind),
                                       build_int_cst(integer_type_node, index)});
    tree marker = build_call_expr_internal_loc_array(UNKNOWN_LOCATION, IFN_UNIQUE, type,
                                                     operands.size(), operands.data());
    TREE_SIDE_EFFECTS(marker) = 1;
    return marker;
}

tree make_marker(marker_kind kind, tree type, const site &place, std::vector<tree> operands)
{
    std::transform(operands.begin(), operands.end(), operands.begin(), as_argument);
    if (kind == MARK_OPERATION)
        operands.push_back(build_int_cst(build_pointer_type(type), 0));
    sites.push_back(place);
    return build_marker(kind, type, sites.size() - 1, operands);
}

tree make_barrier(marker_kind kind, tree operand)
{
    tree type = build_qualified_type(TREE_TYPE(operand), TYPE_UNQUALIFIED);
    tree barrier = build_marker(kind, type, 0, {operand});
    SET_EXPR_LOCATION(barrier, EXPR_LOCATION(operand));
    return barrier;
}

site site_at(tree index)
{
    return sites[tree_to_uhwi(index)];
}

marker_kind marker_kind_of(tree expression)
{
    if (TREE_CODE(expression) != CALL_EXPR || CALL_EXPR_FN(expression) ||
        CALL_EXPR_IFN(expression) != IFN_UNIQUE)
        return MARK_NONE;
    return (marker_kind)tree_to_uhwi(CALL_EXPR_ARG(expression, 0));
}

bool is_barrier(tree expression)
{
    marker_kind kind = marker_kind_of(expression);
    return kind == MARK_OPERAND || kind == MARK_NEGATED || kind == MARK_CONVERTED;
}

tree *under_wrappers(tree *slot)
{
    for (;;) {
        if (is_barrier(*slot))
            slot = &marker_operand(*slot);
        else if (CONVERT_EXPR_P(*slot) || TREE_CODE(*slot) == NON_LVALUE_EXPR)
            slot = &TREE_OPERAND(*slot, 0);
        else
            return slot;
    }
}

} // namespace vouch
