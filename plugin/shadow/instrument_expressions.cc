#include "plugin/shadow/instrument.h"
#include "plugin/shadow/order.h"
#include "plugin/shadow/source.h"
#include "plugin/shadow/symbols.h"

namespace vouch
{

static tree enclosing;
static std::set<tree> visited;
/* For each read that an order plan repeats, the value that it gave first. */
static std::map<tree, tree> earlier_values;

static bool has_range(tree expression)
{
    location_t location = EXPR_LOCATION(expression);
    return location && get_start(location) != get_finish(location);
}

enclosing_expression::enclosing_expression(tree expression) : outer(enclosing)
{
    if (EXPR_HAS_LOCATION(expression) && !is_barrier(expression))
        enclosing = expression;
}

enclosing_expression::~enclosing_expression()
{
    enclosing = outer;
}

site site_with_text(tree expression, const std::string &text)
{
    tree located = EXPR_HAS_LOCATION(expression) || !enclosing ? expression : enclosing;
    return {position_at(EXPR_LOCATION(located)), add_text(text), TREE_CODE(expression), false};
}

site site_of(tree expression)
{
    return site_with_text(expression, source_text(expression));
}

bool is_first_visit(tree node)
{
    return visited.insert(node).second;
}

tree evaluate_once(tree instrumented)
{
    tree saved = build1(SAVE_EXPR, TYPE_MAIN_VARIANT(TREE_TYPE(instrumented)), instrumented);
    TREE_SIDE_EFFECTS(saved) = 1;
    visited.insert(saved);
    return saved;
}

tree in_sequence(tree first, tree second)
{
    return first ? build2(COMPOUND_EXPR, TREE_TYPE(second), first, second) : second;
}

static tree with_operands(tree expression)
{
    tree copy = copy_node(expression);
    bool is_call = TREE_CODE(copy) == CALL_EXPR;
    for (int index = is_call; index < TREE_OPERAND_LENGTH(copy); index++) {
        tree &operand = TREE_OPERAND(copy, index);
        if (!operand)
            continue;
        operand = is_call ? as_argument(instrument_value(operand)) : instrument_value(operand);
        if (!TYPE_P(operand) && TREE_SIDE_EFFECTS(operand)) {
            TREE_SIDE_EFFECTS(copy) = 1;
            TREE_CONSTANT(copy) = 0;
        }
    }
    return copy;
}

/* GCC builds arithmetic of its own, for sizes and offsets, and only the source's has barriers. */
static bool is_from_source(tree operation)
{
    for (int index = 0; index < TREE_OPERAND_LENGTH(operation); index++) {
        tree operand = TREE_OPERAND(operation, index);
        while (CONVERT_EXPR_P(operand) || TREE_CODE(operand) == NON_LVALUE_EXPR)
            operand = TREE_OPERAND(operand, 0);
        if (marker_kind_of(operand) == MARK_OPERAND)
            return true;
    }
    return false;
}

static bool can_overflow(tree type)
{
    return INTEGRAL_TYPE_P(type) && !TYPE_OVERFLOW_WRAPS(type);
}

static bool needs_checks(tree operation)
{
    tree type = TREE_TYPE(operation);
    switch (TREE_CODE(operation)) {
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
        if (VECTOR_TYPE_P(type) || TREE_CODE(type) == COMPLEX_TYPE)
            return can_overflow(TREE_TYPE(type));
        return can_overflow(type) && is_from_source(operation);
    case NEGATE_EXPR:
    case ABS_EXPR:
        return can_overflow(type);
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
    case FIX_TRUNC_EXPR:
    case POINTER_DIFF_EXPR:
        return true;
    case LT_EXPR:
    case LE_EXPR:
    case GT_EXPR:
    case GE_EXPR:
        return POINTER_TYPE_P(TREE_TYPE(TREE_OPERAND(operation, 0)));
    default:
        return false;
    }
}

static tree checked_operation(tree operation, tree described)
{
    site place = site_of(described);
    place.code = TREE_CODE(operation);
    std::vector<tree> operands;
    for (int index = 0; index < TREE_OPERAND_LENGTH(operation); index++) {
        tree operand = TREE_OPERAND(operation, index);
        bool is_negated = place.code == NEGATE_EXPR && marker_kind_of(operand) == MARK_NEGATED;
        operands.push_back(instrument_value(is_negated ? marker_operand(operand) : operand));
    }
    return make_marker(MARK_OPERATION, TREE_TYPE(operation), place, operands);
}

/* `if (-a)` becomes `if (a)`, which leaves the barrier without its minus. */
static tree restore_negation(tree barrier)
{
    tree operand = marker_operand(barrier), type = TREE_TYPE(barrier);
    if (!can_overflow(type))
        return instrument_value(operand);
    tree saved = evaluate_once(instrument_value(operand));
    site place = site_with_text(barrier, spell(build1(NEGATE_EXPR, type, operand)));
    place.code = NEGATE_EXPR;
    return in_sequence(make_marker(MARK_OPERATION, type, place, {saved}), saved);
}

/* A type narrower than int steps in int, where it cannot overflow. A _BitInt does not. */
static tree instrument_step(tree step)
{
    tree_code code = TREE_CODE(step);
    tree target = instrument_reference(TREE_OPERAND(step, 0), USE_ACCESS);
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(target));
    bool is_promoted = !is_bit_precise(type) && INTEGRAL_TYPE_P(type) &&
                       TYPE_PRECISION(type) < TYPE_PRECISION(integer_type_node);
    if (!can_overflow(type) || is_promoted) {
        tree copy = copy_node(step);
        TREE_OPERAND(copy, 0) = target;
        TREE_OPERAND(copy, 1) = instrument_value(TREE_OPERAND(step, 1));
        return copy;
    }
    target = stabilize_reference(target);
    site place = site_of(step);
    place.code = code == PREINCREMENT_EXPR || code == POSTINCREMENT_EXPR ? PLUS_EXPR : MINUS_EXPR;
    tree before = evaluate_once(target);
    tree after = make_marker(MARK_OPERATION, type, place, {before, build_one_cst(type)});
    tree update = build2_loc(EXPR_LOCATION(step), MODIFY_EXPR, type, target, after);
    bool yields_new = code == PREINCREMENT_EXPR || code == PREDECREMENT_EXPR;
    return yields_new ? update : in_sequence(update, before);
}

static tree instrument_assignment(tree assignment)
{
    tree copy = copy_node(assignment);
    /* The operation in `a += b` is located at the operator alone. */
    tree operation = unwrapped(TREE_OPERAND(assignment, 1));
    if (BINARY_CLASS_P(operation) && has_range(assignment) &&
        get_pure_location(EXPR_LOCATION(operation)) == get_pure_location(EXPR_LOCATION(assignment)))
        SET_EXPR_LOCATION(operation, EXPR_LOCATION(assignment));
    TREE_OPERAND(copy, 1) = instrument_value(TREE_OPERAND(assignment, 1));
    TREE_OPERAND(copy, 0) = instrument_reference(TREE_OPERAND(assignment, 0), USE_ACCESS);
    return copy;
}

static bool is_absolute_value(tree call, tree callee)
{
    static const std::set<std::string> names = {"abs", "labs", "llabs", "imaxabs"};
    return names.count(library_name(callee)) && !has_body(callee) && call_expr_nargs(call) == 1 &&
           (flag_hosted || library_name(callee) != name_of(callee)) &&
           INTEGRAL_TYPE_P(TREE_TYPE(call)) && !TYPE_UNSIGNED(TREE_TYPE(call)) &&
           INTEGRAL_TYPE_P(TREE_TYPE(CALL_EXPR_ARG(call, 0)));
}

static tree instrument_call(tree call)
{
    tree callee = get_callee_fndecl(call);
    if (callee && is_absolute_value(call, callee)) {
        tree operand = build1(NOP_EXPR, TREE_TYPE(call), CALL_EXPR_ARG(call, 0));
        return checked_operation(build1(ABS_EXPR, TREE_TYPE(call), operand), call);
    }
    if (callee && is_normal_builtin(callee))
        keep_from_folding(callee);
    tree copy = with_operands(call);
    tree &address = CALL_EXPR_FN(copy);
    if (callee)
        instrument_block_call(call, copy);
    else if (address)
        address = make_marker(MARK_ACCESS, TREE_TYPE(address),
                              site_with_text(call, spell(CALL_EXPR_FN(call))), {address});
    return copy;
}

static tree instrument_constructor(tree constructor)
{
    tree copy = copy_node(constructor);
    CONSTRUCTOR_ELTS(copy) = vec_safe_copy(CONSTRUCTOR_ELTS(constructor));
    for (unsigned index = 0; index < CONSTRUCTOR_NELTS(copy); index++) {
        tree &element = CONSTRUCTOR_ELT(copy, index)->value;
        element = instrument_value(element);
    }
    recompute_constructor_flags(copy);
    TREE_STATIC(copy) &= TREE_CONSTANT(copy);
    return copy;
}

static tree instrument_in_place(tree node, tree &part)
{
    if (part && is_first_visit(node))
        part = instrument_value(part);
    TREE_SIDE_EFFECTS(node) = 1;
    return node;
}

static tree instrument_address(tree address)
{
    tree copy = copy_node(address);
    TREE_OPERAND(copy, 0) = instrument_reference(TREE_OPERAND(address, 0), USE_ADDRESS);
    recompute_tree_invariant_for_addr_expr(copy);
    return copy;
}

static tree instrument_conversion(tree conversion)
{
    tree copy = with_operands(conversion), operand = TREE_OPERAND(copy, 0), type = TREE_TYPE(copy);
    if (TREE_CODE(operand) != INTEGER_CST || !(INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)))
        return copy;
    return fold_convert(type, operand);
}

static tree instrument_unordered(tree expression)
{
    switch (TREE_CODE(expression)) {
    case SAVE_EXPR:
        return instrument_in_place(expression, TREE_OPERAND(expression, 0));
    case TARGET_EXPR:
        return instrument_in_place(expression, TARGET_EXPR_INITIAL(expression));
    case COMPOUND_LITERAL_EXPR:
        if (TREE_STATIC(COMPOUND_LITERAL_EXPR_DECL(expression)))
            return expression;
        return instrument_in_place(expression,
                                   DECL_INITIAL(COMPOUND_LITERAL_EXPR_DECL(expression)));
    case COMPOUND_EXPR: {
        tree first = instrument_effect(TREE_OPERAND(expression, 0));
        return in_sequence(first, instrument_value(TREE_OPERAND(expression, 1)));
    }
    case COND_EXPR:
        return instrument_choice(expression);
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
        return build1(NOP_EXPR, TREE_TYPE(expression), instrument_condition(expression));
    case MODIFY_EXPR:
    case INIT_EXPR:
        return instrument_assignment(expression);
    case PREINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
    case POSTINCREMENT_EXPR:
    case POSTDECREMENT_EXPR:
        return instrument_step(expression);
    case ADDR_EXPR:
        return instrument_address(expression);
    case CALL_EXPR:
        return instrument_call(expression);
    CASE_CONVERT:
        return instrument_conversion(expression);
    case ANNOTATE_EXPR:
        return instrument_value(TREE_OPERAND(expression, 0));
    case CONSTRUCTOR:
        return instrument_constructor(expression);
    default:
        if (REFERENCE_CLASS_P(expression))
            return instrument_reference(expression, USE_ACCESS);
        if (!EXPR_P(expression))
            return expression;
        return needs_checks(expression) ? checked_operation(expression, expression)
                                        : with_operands(expression);
    }
}

static site order_site(tree expression)
{
    return site_with_text(expression,
                          "the order of evaluation in '" + source_text(expression) + "'");
}

static tree blur(const order_plan &plan, const site &place, origin mark, tree prefix)
{
    tree effects =
        plan.blurs_state ? make_marker(MARK_UNMODELLED, void_type_node, place) : NULL_TREE;
    for (tree variable : plan.blurred_variables) {
        tree type = TYPE_MAIN_VARIANT(TREE_TYPE(variable));
        /* Another order may keep an address that it holds now. */
        tree value = is_global_var(variable) ? make_marker(MARK_UNMODELLED, type, place, {variable})
                                             : make_marker(MARK_UNMODELLED, type, place);
        effects = in_sequence(effects, build2(MODIFY_EXPR, type, variable, value));
    }
    if (!effects)
        return prefix;
    tree is_unordered =
        make_marker(MARK_ORDER, boolean_type_node, place, {build_int_cst(integer_type_node, mark)});
    return in_sequence(prefix, build3(COND_EXPR, void_type_node, is_unordered, effects, NULL_TREE));
}

static tree instrument_by_plan(tree expression, const order_plan &plan)
{
    site place = order_site(expression);
    std::map<tree, tree> first_values = earlier_values;
    tree prefix = NULL_TREE;
    for (tree read : plan.repeated_reads) {
        tree first = evaluate_once(instrument_value(read));
        first_values[read] = make_marker(MARK_EITHER, TREE_TYPE(first), place, {first, first});
        prefix = in_sequence(prefix, first);
    }
    for (tree *slot : plan.acting) {
        *slot = evaluate_once(instrument_value(*slot));
        origin mark = slot == plan.acting[0] ? ORIGIN_BEFORE_OPERANDS : ORIGIN_BETWEEN_OPERANDS;
        prefix = in_sequence(blur(plan, place, mark, prefix), *slot);
    }
    prefix = blur(plan, place, ORIGIN_AFTER_OPERANDS, prefix);
    earlier_values.swap(first_values);
    tree rest = instrument_unordered(expression);
    earlier_values.swap(first_values);
    return in_sequence(prefix, rest);
}

/* Such a barrier stays, or the gimplifier would fold `x & 0` without reading an unwritten x. */
static bool reads_local(tree barrier)
{
    tree operand = marker_operand(barrier);
    if (CONVERT_EXPR_P(operand))
        operand = TREE_OPERAND(operand, 0);
    return VAR_P(operand) && !is_global_var(operand) && !earlier_values.count(operand);
}

tree instrument_value(tree expression)
{
    if (TYPE_P(expression))
        return expression;
    if (is_statement(expression))
        return instrument_statement(expression);
    if (EXPR_P(expression) && TREE_TYPE(expression) && VOID_TYPE_P(TREE_TYPE(expression)) &&
        (CONVERT_EXPR_P(expression) || INDIRECT_REF_P(expression)))
        return build1(NOP_EXPR, void_type_node, instrument_effect(TREE_OPERAND(expression, 0)));
    if (marker_kind_of(expression) == MARK_NEGATED)
        return restore_negation(expression);
    if (is_barrier(expression))
        return reads_local(expression) ? expression : instrument_value(marker_operand(expression));
    enclosing_expression around(expression);
    order_plan plan = plan_order(expression, visited);
    if (!plan.acting.empty())
        return instrument_by_plan(expression, plan);
    tree result = instrument_unordered(expression);
    auto earlier = earlier_values.find(expression);
    if (earlier == earlier_values.end())
        return result;
    tree either = copy_node(earlier->second);
    marker_operand(either, 1) = result;
    return either;
}

tree instrument_effect(tree expression)
{
    tree inner = unwrapped(expression);
    if (DECL_P(inner) && !TREE_THIS_VOLATILE(inner) && marker_kind_of(expression) != MARK_NEGATED)
        return build_empty_stmt(EXPR_LOCATION(expression));
    if (TREE_CODE(inner) == COMPOUND_EXPR) {
        tree first = instrument_effect(TREE_OPERAND(inner, 0));
        return in_sequence(first, instrument_effect(TREE_OPERAND(inner, 1)));
    }
    tree value = instrument_value(expression), type = TREE_TYPE(value);
    bool needs_use = REFERENCE_CLASS_P(inner) || UNARY_CLASS_P(inner) || BINARY_CLASS_P(inner) ||
                     COMPARISON_CLASS_P(inner) || TREE_CODE(inner) == CALL_EXPR ||
                     TREE_CODE(inner) == COND_EXPR;
    if (!needs_use || !type || !COMPLETE_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE ||
        TREE_CODE(TYPE_SIZE(type)) != INTEGER_CST)
        return value;
    if (AGGREGATE_TYPE_P(type))
        return TREE_CODE(inner) == CALL_EXPR ? value : evaluate_once(value);
    return make_marker(MARK_KEEP, void_type_node, {}, {value});
}

} // namespace vouch
