/* Rebuilds C text from a tree, for code whose source text is out of reach. */
#include "plugin/shadow/markers.h"
#include "plugin/shadow/source.h"

#include "tree-pretty-print.h"

namespace vouch
{

enum {
    DEEPEST_LEVEL = 6
};

static std::string spell_at(tree expression, int depth);

static tree essence(tree expression)
{
    for (;;) {
        expression = unwrapped(expression);
        marker_kind kind = marker_kind_of(expression);
        if (TREE_CODE(expression) == SAVE_EXPR || TREE_CODE(expression) == FLOAT_EXPR)
            expression = TREE_OPERAND(expression, 0);
        else if (TREE_CODE(expression) == COMPOUND_EXPR)
            expression = TREE_OPERAND(expression, 1);
        else if (kind == MARK_ACCESS || kind == MARK_INDEX || kind == MARK_CONDITION)
            expression = marker_operand(expression);
        else
            return expression;
    }
}

/* The number of elements in a pointer's offset. */
static tree unscaled(tree offset)
{
    offset = essence(offset);
    bool is_scaled = TREE_CODE(offset) == MULT_EXPR && TREE_CONSTANT(TREE_OPERAND(offset, 1));
    return is_scaled ? TREE_OPERAND(offset, 0) : offset;
}

static std::string spell_operand(tree parent, int index, int depth)
{
    tree operand = essence(TREE_OPERAND(parent, index));
    std::string text = spell_at(operand, depth + 1);
    bool is_loose = text.find(' ') != text.npos && !REFERENCE_CLASS_P(operand) &&
                    TREE_CODE(operand) != CALL_EXPR;
    return is_loose || (text[0] == '*' && REFERENCE_CLASS_P(parent)) ? "(" + text + ")" : text;
}

static std::string spell_member(tree reference, int depth)
{
    std::string name = name_of(TREE_OPERAND(reference, 1));
    tree whole = TREE_OPERAND(reference, 0);
    while (TREE_CODE(whole) == COMPONENT_REF && !DECL_NAME(TREE_OPERAND(whole, 1))) {
        reference = whole;
        whole = TREE_OPERAND(whole, 0);
    }
    if (INDIRECT_REF_P(whole) && TREE_CODE(essence(TREE_OPERAND(whole, 0))) != POINTER_PLUS_EXPR)
        return spell_operand(whole, 0, depth) + "->" + name;
    return spell_operand(reference, 0, depth) + "." + name;
}

static std::string spell_dereference(tree reference, int depth)
{
    tree pointer = essence(TREE_OPERAND(reference, 0));
    if (TREE_CODE(pointer) != POINTER_PLUS_EXPR)
        return "*" + spell_operand(reference, 0, depth);
    return spell_operand(pointer, 0, depth) + "[" +
           spell_at(unscaled(TREE_OPERAND(pointer, 1)), depth + 1) + "]";
}

static std::string spell_call(tree call, int depth)
{
    if (!CALL_EXPR_FN(call))
        return marker_kind_of(call) == MARK_OPERATION
                   ? unit_string(the_unit, site_at(CALL_EXPR_ARG(call, 1)).subject)
                   : "...";
    std::string text = spell_at(CALL_EXPR_FN(call), depth + 1) + "(";
    for (int index = 0; index < call_expr_nargs(call); index++)
        text += (index ? ", " : "") + spell_at(CALL_EXPR_ARG(call, index), depth + 1);
    return text + ")";
}

static std::string spell_constant(tree constant)
{
    char text[WIDE_INT_PRINT_BUFFER_SIZE];
    if (TREE_CODE(constant) == INTEGER_CST) {
        print_dec(wi::to_wide(constant), text, TYPE_SIGN(TREE_TYPE(constant)));
        return text;
    }
    if (TREE_CODE(constant) == REAL_CST) {
        real_to_decimal(text, TREE_REAL_CST_PTR(constant), sizeof text, 9, 1);
        return text;
    }
    if (TREE_CODE(constant) != STRING_CST)
        return "...";
    std::string start(TREE_STRING_POINTER(constant), MIN(TREE_STRING_LENGTH(constant), 60));
    g_autofree char *escaped = g_strescape(start.c_str(), NULL);
    return "\"" + std::string(escaped) + (TREE_STRING_LENGTH(constant) > 60 ? "...\"" : "\"");
}

static std::string spell_binary(tree expression, const char *symbol, int depth)
{
    return spell_operand(expression, 0, depth) + " " + symbol + " " +
           spell_operand(expression, 1, depth);
}

static std::string spell_at(tree expression, int depth)
{
    expression = essence(expression);
    if (DECL_P(expression))
        return DECL_NAME(expression) && !strchr(name_of(expression), '.') ? name_of(expression)
                                                                          : "...";
    if (CONSTANT_CLASS_P(expression))
        return spell_constant(expression);
    if (depth > DEEPEST_LEVEL)
        return "...";
    switch (tree_code code = TREE_CODE(expression)) {
    case COMPONENT_REF:
        return spell_member(expression, depth);
    case ARRAY_REF:
        return spell_operand(expression, 0, depth) + "[" +
               spell_at(TREE_OPERAND(expression, 1), depth + 1) + "]";
    case INDIRECT_REF:
    case MEM_REF:
        return spell_dereference(expression, depth);
    case ADDR_EXPR: {
        tree_code kind = TREE_CODE(TREE_TYPE(TREE_OPERAND(expression, 0)));
        return (kind == ARRAY_TYPE || kind == FUNCTION_TYPE ? "" : "&") +
               spell_operand(expression, 0, depth);
    }
    case CALL_EXPR:
        return spell_call(expression, depth);
    case NEGATE_EXPR:
    case BIT_NOT_EXPR:
    case TRUTH_NOT_EXPR:
        return op_symbol_code(code) + spell_operand(expression, 0, depth);
    case PREINCREMENT_EXPR:
        return "++" + spell_operand(expression, 0, depth);
    case PREDECREMENT_EXPR:
        return "--" + spell_operand(expression, 0, depth);
    case POSTINCREMENT_EXPR:
        return spell_operand(expression, 0, depth) + "++";
    case POSTDECREMENT_EXPR:
        return spell_operand(expression, 0, depth) + "--";
    case ABS_EXPR:
        return "abs(" + spell_at(TREE_OPERAND(expression, 0), depth + 1) + ")";
    case FIX_TRUNC_EXPR:
    case EXACT_DIV_EXPR:
    case VIEW_CONVERT_EXPR:
        return spell_at(TREE_OPERAND(expression, 0), depth);
    case POINTER_PLUS_EXPR:
        return spell_operand(expression, 0, depth) + " + " +
               spell_at(unscaled(TREE_OPERAND(expression, 1)), depth + 1);
    case COND_EXPR:
        return spell_binary(expression, "?", depth) + " : " + spell_operand(expression, 2, depth);
    case MODIFY_EXPR:
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
        return spell_binary(expression, op_symbol_code(code), depth);
    default:
        if (BINARY_CLASS_P(expression) || COMPARISON_CLASS_P(expression))
            return spell_binary(expression, op_symbol_code(code), depth);
        return "...";
    }
}

std::string spell(tree expression)
{
    return spell_at(expression, 0);
}

} // namespace vouch
