#include "plugin/shadow/barriers.h"

#include "plugin/shadow/markers.h"

namespace vouch
{

static gcc_target original;
/* Promoting to this private type makes `convert` hand over the operand itself. */
static tree operand_request;
static bool is_busy, is_negating;
/* The last two operands handed back: those of the binary operator that is announced next. */
static tree recent[2];

static bool is_parsing_code()
{
    return current_function_decl && !is_busy;
}

static bool is_scalar(const_tree type)
{
    return INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type) || POINTER_TYPE_P(type);
}

static bool is_number(tree value)
{
    return TREE_CODE(value) == INTEGER_CST || TREE_CODE(value) == REAL_CST;
}

/* Its value if a static initialiser could use the expression, else NULL. */
static tree as_constant(tree expression)
{
    if (VAR_P(expression) && DECL_WEAK(expression))
        return NULL_TREE;
    tree value = c_fully_fold(expression, true, NULL, false);
    return TREE_CONSTANT(value) && !TREE_SIDE_EFFECTS(value) ? value : NULL_TREE;
}

/* Whether a constant must stay one is known only when its operator is announced. So each gets a
   node of its own, with room to become a barrier. */
static tree private_copy(tree number)
{
    static const size_t barrier_size = tree_size(make_barrier(MARK_OPERAND, integer_zero_node));
    tree copy = ggc_alloc_cleared_tree_node_stat(MAX(barrier_size, tree_size(number)));
    memcpy(copy, number, tree_size(number));
    return copy;
}

static void hide_in_place(tree operand)
{
    if (!is_number(operand))
        return;
    tree number = TREE_CODE(operand) == INTEGER_CST
                      ? wide_int_to_tree(TREE_TYPE(operand), wi::to_wide(operand))
                      : build_real(TREE_TYPE(operand), TREE_REAL_CST(operand));
    tree barrier = make_barrier(MARK_OPERAND, number);
    memcpy(operand, barrier, tree_size(barrier));
}

/* The parser must evaluate constant operations, since a case label or an enumerator may need them.
   An undefined one leaves a marker before its statement. */
static void record_folded(tree_code code, tree type, std::vector<tree> operands)
{
    if (c_inhibit_evaluation_warnings || !building_stmt_list_p())
        return;
    site place = {};
    place.code = code;
    tree marker = make_marker(MARK_FOLDED, void_type_node, place, {build_zero_cst(type)});
    for (tree &operand : operands)
        operand = TREE_OVERFLOW(operand) ? drop_tree_overflow(operand) : operand;
    marker_operand(marker) = make_marker(MARK_OPERATION, type, place, operands);
    SET_EXPR_LOCATION(marker, input_location);
    add_stmt(marker);
}

static bool is_undefined_shift(tree_code code, tree value, tree count)
{
    tree type = TREE_TYPE(value);
    if (wi::geu_p(wi::to_widest(count), TYPE_PRECISION(type)))
        return true;
    if (code == RSHIFT_EXPR || TYPE_OVERFLOW_WRAPS(type))
        return false;
    return tree_int_cst_sgn(value) < 0 ||
           !wi::fits_to_tree_p(wi::lshift(wi::to_widest(value), tree_to_uhwi(count)), type);
}

static void examine_constants(tree_code code, tree left, tree right)
{
    if (code == LSHIFT_EXPR || code == RSHIFT_EXPR) {
        if (is_undefined_shift(code, left, right))
            record_folded(code, TREE_TYPE(left), {left, right});
        return;
    }
    bool divides = code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR;
    if (divides && integer_zerop(right)) {
        /* The parser tests this quotient's truth with no barrier, and folds `a / b == 0` to `a <
         * b`. */
        for (tree type : {TREE_TYPE(left), TREE_TYPE(right)})
            if (code == TRUNC_DIV_EXPR && TYPE_UNSIGNED(type)) {
                record_folded(code, type, {fold_convert(type, left), fold_convert(type, right)});
                break;
            }
        hide_in_place(left);
        hide_in_place(right);
        return;
    }
    if (!divides && code != PLUS_EXPR && code != MINUS_EXPR && code != MULT_EXPR)
        return;
    bool left_is_wider = TYPE_PRECISION(TREE_TYPE(left)) > TYPE_PRECISION(TREE_TYPE(right));
    bool same_width = TYPE_PRECISION(TREE_TYPE(left)) == TYPE_PRECISION(TREE_TYPE(right));
    tree type = TREE_TYPE(left_is_wider ? left : right);
    if (TYPE_UNSIGNED(type) || (same_width && TYPE_UNSIGNED(TREE_TYPE(left))))
        return;
    if (!divides && TYPE_OVERFLOW_WRAPS(type))
        return;
    left = wide_int_to_tree(type, wi::to_widest(left));
    right = wide_int_to_tree(type, wi::to_widest(right));
    if (TREE_OVERFLOW(int_const_binop(divides ? TRUNC_DIV_EXPR : code, left, right)))
        record_folded(code, type, {left, right});
}

static bool is_integer_constant(tree value)
{
    return TREE_CODE(value) == INTEGER_CST && INTEGRAL_TYPE_P(TREE_TYPE(value));
}

static const char *announce_binary(int operation, const_tree left_type, const_tree right_type)
{
    tree left = recent[0], right = recent[1];
    tree_code code = (tree_code)operation;
    recent[0] = recent[1] = NULL_TREE;
    if (is_parsing_code() && left && right && TREE_TYPE(left) == left_type &&
        TREE_TYPE(right) == right_type && code != TRUTH_ANDIF_EXPR && code != TRUTH_ORIF_EXPR) {
        if (is_barrier(left) || is_barrier(right)) {
            hide_in_place(left);
            hide_in_place(right);
        } else if (is_integer_constant(left) && is_integer_constant(right)) {
            examine_constants(code, left, right);
        }
    }
    return original.invalid_binary_op(operation, left_type, right_type);
}

static const char *announce_unary(int operation, const_tree type)
{
    is_negating = operation == NEGATE_EXPR && is_parsing_code() && INTEGRAL_TYPE_P(type);
    return original.invalid_unary_op(operation, type);
}

static tree request_operand(const_tree type)
{
    if (tree promoted = original.promoted_type(type))
        return promoted;
    if (is_parsing_code() && is_scalar(type))
        return operand_request;
    recent[0] = recent[1] = NULL_TREE;
    return NULL_TREE;
}

static tree promote(tree operand)
{
    return INTEGRAL_TYPE_P(TREE_TYPE(operand)) ? perform_integral_promotions(operand) : operand;
}

static tree protect_operand(tree operand, bool is_negated)
{
    tree constant = as_constant(operand);
    if (!constant) {
        tree inner = c_fully_fold(operand, false, NULL, false);
        tree promoted = promote(inner);
        /* Promotion could narrow or reassociate what it is given. */
        if (promoted != inner)
            promoted = build1_loc(EXPR_LOCATION(inner), NOP_EXPR, TREE_TYPE(promoted), inner);
        return make_barrier(is_negated ? MARK_NEGATED : MARK_OPERAND, promoted);
    }
    if (!is_number(constant))
        return promote(operand);
    constant = promote(constant);
    tree type = TREE_TYPE(constant);
    if (is_negated && !TYPE_OVERFLOW_WRAPS(type) && wi::only_sign_bit_p(wi::to_wide(constant)))
        record_folded(NEGATE_EXPR, type, {constant});
    return private_copy(constant);
}

static tree protect_conversion(tree type, tree operand)
{
    if (is_barrier(operand) || !is_scalar(TREE_TYPE(operand)))
        return NULL_TREE;
    tree constant = as_constant(operand);
    if (!constant)
        return convert(type,
                       make_barrier(MARK_CONVERTED, c_fully_fold(operand, false, NULL, false)));
    if (TREE_CODE(constant) == REAL_CST && INTEGRAL_TYPE_P(type) &&
        TREE_CODE(type) != BOOLEAN_TYPE) {
        tree result = fold_unary(FIX_TRUNC_EXPR, type, constant);
        if (result && TREE_OVERFLOW_P(result))
            record_folded(FIX_TRUNC_EXPR, type, {constant});
    }
    return NULL_TREE;
}

static tree intercept_conversion(tree type, tree operand)
{
    if (!is_parsing_code())
        return original.convert_to_type(type, operand);
    is_busy = true;
    tree result;
    if (type == operand_request) {
        result = protect_operand(operand, is_negating);
        is_negating = false;
        recent[0] = recent[1];
        recent[1] = result;
    } else {
        result = protect_conversion(type, operand);
    }
    is_busy = false;
    return result ? result : original.convert_to_type(type, operand);
}

void barriers_start()
{
    original = targetm;
    operand_request = build_variant_type_copy(integer_type_node);
    targetm.promoted_type = request_operand;
    targetm.convert_to_type = intercept_conversion;
    targetm.invalid_unary_op = announce_unary;
    targetm.invalid_binary_op = announce_binary;
}

void barriers_stop()
{
    is_busy = true;
}

} // namespace vouch
