/* Markers for what branches test. */
#include "plugin/shadow/instrument.h"
#include "plugin/shadow/source.h"

namespace vouch
{

/* Whether it is `inner != 0` or `inner == 0` for a truth value `inner`. */
static bool tests_truth(tree expression, tree *inner)
{
    if (TREE_CODE(expression) != NE_EXPR && TREE_CODE(expression) != EQ_EXPR)
        return false;
    *inner = unwrapped(TREE_OPERAND(expression, 0));
    return integer_zerop(unwrapped(TREE_OPERAND(expression, 1))) &&
           truth_value_p(TREE_CODE(*inner));
}

static bool short_circuits(tree expression)
{
    tree inner;
    if (tests_truth(expression, &inner))
        return short_circuits(inner);
    return TREE_CODE(expression) == TRUTH_ANDIF_EXPR || TREE_CODE(expression) == TRUTH_ORIF_EXPR;
}

typedef std::string (*text_source)(tree);

/* Negations move inwards, so that && and || become branches and not stored truth values. */
static tree branch_condition(tree expression, bool is_negated, text_source text)
{
    enclosing_expression around(expression);
    tree inner = unwrapped(expression);
    if (truth_value_p(TREE_CODE(inner)))
        expression = inner;
    if (!short_circuits(expression)) {
        /* An operand of && or || comes with tests against 0 that the user did not write. */
        tree written = expression;
        while (tests_truth(written, &inner) && TREE_CODE(written) == NE_EXPR)
            written = inner;
        /* The implicit test of a whole condition has the place of its first token only. */
        if (TREE_CODE(written) == NE_EXPR && zerop(unwrapped(TREE_OPERAND(written, 1))) &&
            text(written).find("!=") == std::string::npos)
            written = unwrapped(TREE_OPERAND(written, 0));
        std::string words = text(written);
        tree truth = instrument_value(expression);
        if (TREE_CODE(truth) == INTEGER_CST)
            return constant_boolean_node(integer_zerop(truth) == is_negated, boolean_type_node);
        truth = make_marker(MARK_CONDITION, TREE_TYPE(truth), site_with_text(expression, words),
                            {truth});
        return build2(is_negated ? EQ_EXPR : NE_EXPR, boolean_type_node, truth,
                      build_zero_cst(TREE_TYPE(truth)));
    }
    if (tests_truth(expression, &inner))
        return branch_condition(inner, is_negated != (TREE_CODE(expression) == EQ_EXPR), text);
    bool is_conjunction = (TREE_CODE(expression) == TRUTH_ANDIF_EXPR) != is_negated;
    tree left = branch_condition(TREE_OPERAND(expression, 0), is_negated, text);
    tree right = branch_condition(TREE_OPERAND(expression, 1), is_negated, text);
    return build2_loc(EXPR_LOCATION(expression),
                      is_conjunction ? TRUTH_ANDIF_EXPR : TRUTH_ORIF_EXPR, boolean_type_node, left,
                      right);
}

tree instrument_condition(tree expression)
{
    return branch_condition(expression, false, source_text);
}

tree instrument_choice(tree choice)
{
    tree copy = copy_node(choice);
    /* The parser may have swapped the arms and inverted the test, which keeps its location. */
    COND_EXPR_COND(copy) = branch_condition(COND_EXPR_COND(choice), false, spell);
    COND_EXPR_THEN(copy) = instrument_value(COND_EXPR_THEN(choice));
    COND_EXPR_ELSE(copy) = instrument_value(COND_EXPR_ELSE(choice));
    TREE_SIDE_EFFECTS(copy) = 1;
    return copy;
}

} // namespace vouch
