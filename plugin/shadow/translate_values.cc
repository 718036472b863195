/* Assignments, and the total operations behind C's operators. */
#include "plugin/shadow/translate.h"

namespace vouch
{

static std::string unmodelled_type(tree type)
{
    if (VECTOR_TYPE_P(type))
        return "vector arithmetic";
    if (TREE_CODE(type) == COMPLEX_TYPE)
        return "complex arithmetic";
    if (!is_scalar_type(type))
        return std::string("arithmetic in '") +
               unit_string(the_unit, unit_type(the_unit, type_for(type))->name) + "'";
    bool is_loose = flag_unsafe_math_optimizations || flag_finite_math_only || !flag_signed_zeros ||
                    flag_associative_math || flag_reciprocal_math;
    if (SCALAR_FLOAT_TYPE_P(type) && (is_loose || flag_rounding_math))
        return is_loose ? "floating point under -ffast-math"
                        : "floating point under -frounding-math";
    return "";
}

std::string unmodelled_part(tree type, const std::vector<tree> &operands)
{
    std::string obstacle = unmodelled_type(type);
    for (tree operand : operands)
        if (obstacle.empty())
            obstacle = unmodelled_type(TREE_TYPE(operand));
    return obstacle;
}

variable_id float_like(variable_id model, double value)
{
    float narrow = (float)value;
    uint32_t narrow_bits;
    uint64_t bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&bits, &value, sizeof value);
    return number_like(model, shape_of(model).bits == 32 ? narrow_bits : bits);
}

variable_id is_nonzero(tree operand)
{
    variable_id value = value_of(operand);
    if (variable_id bit = body.remarks[operand].bit)
        return bit;
    if (shape_of(value).bits == 1 && !shape_of(value).is_signed)
        return value;
    return test(OP_NOT_EQUAL, value, number_like(value, 0));
}

variable_id comparison(tree_code relation, variable_id a, variable_id b)
{
    switch (relation) {
    case EQ_EXPR:
        return test(OP_EQUAL, a, b);
    case NE_EXPR:
        return test(OP_NOT_EQUAL, a, b);
    case LT_EXPR:
        return test(OP_LESS, a, b);
    case LE_EXPR:
        return test(OP_LESS_EQUAL, a, b);
    case GT_EXPR:
        return test(OP_LESS, b, a);
    case GE_EXPR:
        return test(OP_LESS_EQUAL, b, a);
    case LTGT_EXPR: {
        variable_id is_less = test(OP_LESS, a, b);
        return combine(OP_OR, is_less, test(OP_LESS, b, a));
    }
    case ORDERED_EXPR: {
        variable_id is_number = test(OP_EQUAL, a, a);
        return combine(OP_AND, is_number, test(OP_EQUAL, b, b));
    }
    default: {
        /* Each unordered relation is the opposite of an ordered one. */
        static const std::map<tree_code, tree_code> opposites = {
            {UNORDERED_EXPR, ORDERED_EXPR}, {UNEQ_EXPR, LTGT_EXPR}, {UNLT_EXPR, GE_EXPR},
            {UNLE_EXPR, GT_EXPR},           {UNGT_EXPR, LE_EXPR},   {UNGE_EXPR, LT_EXPR}};
        return combine(OP_NOT, comparison(opposites.at(relation), a, b));
    }
    }
}

static variable_id absolute_value(variable_id value)
{
    type shape = shape_of(value);
    if (shape.kind == TYPE_FLOAT) {
        variable_id bits = reinterpreted(value, integer_type(shape.bits, false));
        bits = combine(OP_AND, bits, number_like(bits, wide_mask(shape.bits - 1)));
        return reinterpreted(bits, type_of(value));
    }
    variable_id is_negative = test(OP_LESS, value, number_like(value, 0));
    return choice(is_negative, combine(OP_NEGATE, value), value);
}

static variable_id rotation(bool is_left, variable_id value, variable_id count)
{
    uint32_t width = shape_of(value).bits;
    variable_id bits = converted(value, integer_type(width, false));
    variable_id rest = combine(OP_SUBTRACT, number_like(count, width), count);
    variable_id high = combine(OP_SHIFT_LEFT, bits, is_left ? count : rest);
    return combine(OP_OR, high, combine(OP_SHIFT_RIGHT, bits, is_left ? rest : count));
}

static variable_id as_number(variable_id value)
{
    return shape_of(value).kind == TYPE_POINTER ? converted(value, word_type()) : value;
}

variable_id apply(tree_code kind, type_id type, variable_id a, variable_id b)
{
    static const std::map<tree_code, opcode> plain = {{PLUS_EXPR, OP_ADD},
                                                      {MINUS_EXPR, OP_SUBTRACT},
                                                      {MULT_EXPR, OP_MULTIPLY},
                                                      {TRUNC_DIV_EXPR, OP_DIVIDE},
                                                      {EXACT_DIV_EXPR, OP_DIVIDE},
                                                      {RDIV_EXPR, OP_DIVIDE},
                                                      {TRUNC_MOD_EXPR, OP_REMAINDER},
                                                      {NEGATE_EXPR, OP_NEGATE},
                                                      {BIT_AND_EXPR, OP_AND},
                                                      {BIT_IOR_EXPR, OP_OR},
                                                      {BIT_XOR_EXPR, OP_XOR},
                                                      {BIT_NOT_EXPR, OP_NOT},
                                                      {LSHIFT_EXPR, OP_SHIFT_LEFT},
                                                      {RSHIFT_EXPR, OP_SHIFT_RIGHT}};
    auto found = plain.find(kind);
    if (found != plain.end()) {
        if (shape_of(a).kind == TYPE_FLOAT)
            add_note("floating point has no excess precision, and no operations are fused");
        a = as_number(a);
        return combine(found->second, a, b ? as_number(b) : 0);
    }
    if (TREE_CODE_CLASS(kind) == tcc_comparison)
        return comparison(kind, a, b);
    switch (kind) {
    CASE_CONVERT:
    case FLOAT_EXPR:
    case FIX_TRUNC_EXPR:
    case PAREN_EXPR:
        return converted(a, type);
    case POINTER_PLUS_EXPR:
        return advanced(a, b);
    case POINTER_DIFF_EXPR:
        return compute(OP_POINTER_DIFFERENCE, type, a, b);
    case ABS_EXPR:
    case ABSU_EXPR:
        return absolute_value(a);
    case MIN_EXPR:
        return choice(test(OP_LESS, a, b), a, b);
    case MAX_EXPR:
        return choice(test(OP_LESS, a, b), b, a);
    case LROTATE_EXPR:
    case RROTATE_EXPR:
        return rotation(kind == LROTATE_EXPR, a, b);
    default:
        return 0;
    }
}

/* Whether the gimplifier made it to hold one value. Its other temporaries join two branches. */
static bool is_written_once(tree target)
{
    return TREE_CODE(target) == SSA_NAME;
}

static void copy_scalar(tree target, tree source)
{
    tree inner = REFERENCE_CLASS_P(source) ? TREE_OPERAND(source, 0) : NULL_TREE;
    if (inner && body.remarks[inner].parts[0])
        return store(target, body.remarks[inner].parts[TREE_CODE(source) == IMAGPART_EXPR]);
    if (TREE_CODE(source) == VIEW_CONVERT_EXPR && is_scalar_type(TREE_TYPE(inner)))
        return store(target, reinterpreted(value_of(inner), type_for(TREE_TYPE(source))));
    store(target, value_of(source));
    if (is_written_once(target) && is_written_once(source))
        body.remarks[target] = body.remarks[source];
}

static void copy_value(tree target, tree source)
{
    if (TREE_CLOBBER_P(source))
        return;
    if (is_scalar_type(TREE_TYPE(source)))
        return copy_scalar(target, source);
    if (body.remarks[source].parts[0]) {
        body.remarks[target] = body.remarks[source];
    } else if (TREE_CODE(source) == CONSTRUCTOR && !CONSTRUCTOR_NELTS(source)) {
        store_zeros(target);
    } else {
        variable_id address = address_of_value(source);
        bool is_shorter =
            TREE_CODE(source) == STRING_CST &&
            int_size_in_bytes(TREE_TYPE(source)) < int_size_in_bytes(TREE_TYPE(target));
        if (is_shorter)
            store_zeros(target);
        bool is_sized = is_shorter || TREE_CODE(source) == WITH_SIZE_EXPR;
        store_from(target, address, size_of(is_sized ? source : target));
    }
}

static variable_id evaluate(tree_code kind, type_id type, const std::vector<tree> &operands)
{
    if (kind == NE_EXPR && integer_zerop(operands[1]))
        return is_nonzero(operands[0]);
    if (kind == EQ_EXPR && integer_zerop(operands[1]) && body.remarks[operands[0]].bit)
        return combine(OP_NOT, is_nonzero(operands[0]));
    if (operands.size() > 2)
        return 0;
    variable_id first = value_of(operands[0]);
    return apply(kind, type, first, operands.size() > 1 ? value_of(operands[1]) : 0);
}

/* The optimiser may join a sum to any product that reaches it, and round only once. */
static bool may_be_fused(tree_code kind, tree type)
{
    return (kind == PLUS_EXPR || kind == MINUS_EXPR) && SCALAR_FLOAT_TYPE_P(type) &&
           flag_fp_contract_mode == FP_CONTRACT_FAST && flag_expensive_optimizations &&
           direct_internal_fn_supported_p(IFN_FMA, type, OPTIMIZE_FOR_BOTH);
}

void translate_assignment(gassign *statement)
{
    tree target = gimple_assign_lhs(statement);
    if (gimple_assign_single_p(statement))
        return copy_value(target, gimple_assign_rhs1(statement));
    tree_code kind = gimple_assign_rhs_code(statement);
    std::vector<tree> operands(gimple_ops(statement) + 1,
                               gimple_ops(statement) + gimple_num_ops(statement));
    std::string obstacle = unmodelled_part(TREE_TYPE(target), operands);
    if (obstacle.empty() && may_be_fused(kind, TREE_TYPE(target)))
        obstacle = "a sum that -ffp-contract=fast may fuse with a product";
    variable_id value =
        obstacle.empty() ? evaluate(kind, type_for(TREE_TYPE(target)), operands) : 0;
    if (!value) {
        std::for_each(operands.begin(), operands.end(), let_operand_escape);
        return store_unmodelled(target, obstacle.empty() ? get_tree_code_name(kind) : obstacle);
    }
    store(target, value);
    if (CONVERT_EXPR_CODE_P(kind) && is_written_once(target))
        body.remarks[target].bit = body.remarks[operands[0]].bit;
}

} // namespace vouch
