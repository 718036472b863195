/* Markers for full expressions, loops, array lengths and operations that the parser folded. */
#include "plugin/shadow/annotations.h"
#include "plugin/shadow/instrument.h"
#include "plugin/shadow/order.h"
#include "plugin/shadow/source.h"

#include "tree-iterator.h"

namespace vouch
{

static tree position_marker(marker_kind kind, position where)
{
    site place = {};
    place.where = where;
    return make_marker(kind, void_type_node, place);
}

static tree statement_marker(tree expression, location_t fallback)
{
    return position_marker(MARK_STATEMENT, start_at(EXPR_LOC_OR_LOC(expression, fallback)));
}

static tree full_condition(tree condition, tree statement)
{
    tree marker = statement_marker(condition, EXPR_LOCATION(statement));
    return in_sequence(marker, instrument_condition(condition));
}

static void instrument_slot(tree &slot)
{
    if (!slot || marker_kind_of(slot) == MARK_ANNOTATION)
        return;
    if (is_statement(slot)) {
        slot = instrument_statement(slot);
    } else if (EXPR_HAS_LOCATION(slot) && !IS_EMPTY_STMT(slot)) {
        tree marker = statement_marker(slot, UNKNOWN_LOCATION);
        slot = in_sequence(marker, instrument_effect(slot));
    } else {
        slot = instrument_effect(slot);
    }
}

static void instrument_loop(tree loop, tree &condition, tree &body)
{
    bool repeats = !condition || !integer_zerop(condition);
    if (repeats)
        condition = condition ? full_condition(condition, loop) : boolean_true_node;
    instrument_slot(body);
    tree &start = TREE_CODE(loop) == DO_STMT ? body : condition;
    for (tree marker : iteration_markers(loop))
        start = start ? in_sequence(marker, start) : marker;
    if (repeats)
        condition =
            in_sequence(position_marker(MARK_LOOP, position_at(EXPR_LOCATION(loop))), condition);
}

static tree length_checks(tree variable)
{
    tree checks = NULL_TREE;
    for (tree type = TREE_TYPE(variable); TREE_CODE(type) == ARRAY_TYPE; type = TREE_TYPE(type)) {
        tree last = TYPE_DOMAIN(type) ? TYPE_MAX_VALUE(TYPE_DOMAIN(type)) : NULL_TREE;
        if (!last || TREE_CODE(last) == INTEGER_CST)
            continue;
        tree length =
            fold_convert(ssizetype, fold_build2(PLUS_EXPR, sizetype, last, size_one_node));
        site place = {position_at(DECL_SOURCE_LOCATION(variable)), add_text(name_of(variable)),
                      ERROR_MARK, false};
        checks = in_sequence(checks, make_marker(MARK_LENGTH, void_type_node, place, {length}));
    }
    return checks;
}

static tree instrument_declaration(tree statement)
{
    tree variable = DECL_EXPR_DECL(statement);
    if (!VAR_P(variable) || is_global_var(variable))
        return statement;
    /* Else the gimplifier would read one part of it to write the other. */
    if (TREE_CODE(TREE_TYPE(variable)) == COMPLEX_TYPE)
        DECL_NOT_GIMPLE_REG_P(variable) = 1;
    tree marker;
    if (tree &initial = DECL_INITIAL(variable)) {
        marker = statement_marker(initial, DECL_SOURCE_LOCATION(variable));
        initial = instrument_value(initial);
    } else {
        site place = {};
        place.where = position_at(DECL_SOURCE_LOCATION(variable));
        marker = make_marker(MARK_STATEMENT, void_type_node, place, {size_int(DECL_UID(variable))});
    }
    if (tree checks = length_checks(variable))
        marker = in_sequence(marker, checks);
    return in_sequence(marker, statement);
}

/* The expression that the statement is sure to evaluate first, or NULL. */
static tree leading_expression(tree statement)
{
    switch (TREE_CODE(statement)) {
    case DECL_EXPR:
        return DECL_INITIAL(DECL_EXPR_DECL(statement));
    case RETURN_EXPR:
    case SWITCH_STMT:
        return TREE_OPERAND(statement, 0);
    case COND_EXPR:
        return is_statement(statement) ? COND_EXPR_COND(statement) : statement;
    default:
        return is_statement(statement) ? NULL_TREE : statement;
    }
}

static bool is_translation_time(tree statement)
{
    if (TREE_CODE(statement) != DECL_EXPR)
        return TREE_CODE(statement) == CASE_LABEL_EXPR;
    tree declared = DECL_EXPR_DECL(statement);
    return !VAR_P(declared) || is_global_var(declared) || !DECL_INITIAL(declared);
}

/* The folded operation was part of the statement that follows it, unless that starts on a later
   line: then it was in something that leaves no code, such as an enumerator. */
static tree instrument_folded(tree folded, tree statement)
{
    location_t location = statement ? EXPR_LOCATION(statement) : UNKNOWN_LOCATION;
    position start = start_at(location);
    if (!statement || is_translation_time(statement) ||
        start.line > (uint32_t)expand_location(EXPR_LOCATION(folded)).line)
        return build_empty_stmt(UNKNOWN_LOCATION);
    tree operation = marker_operand(folded), type = TREE_TYPE(operation);
    site place = site_at(CALL_EXPR_ARG(operation, 1));
    std::vector<tree> operands = {marker_operand(operation)};
    tree spelt;
    if (TREE_CODE_LENGTH(place.code) == 2) {
        operands.push_back(marker_operand(operation, 1));
        spelt = build2(place.code, type, operands[0], operands[1]);
    } else {
        spelt = build1(place.code, type, operands[0]);
    }
    place.subject = add_text(spell(spelt));
    place.where = position_at(location ? location : EXPR_LOCATION(folded));
    tree leading = leading_expression(statement);
    tree checks = leading && !has_conditional_part(leading)
                      ? make_marker(MARK_OPERATION, type, place, operands)
                      : make_marker(MARK_UNDECIDED, void_type_node, place, operands);
    return in_sequence(position_marker(MARK_STATEMENT, start), checks);
}

static void instrument_list(tree list)
{
    for (tree_stmt_iterator item = tsi_start(list); !tsi_end_p(item); tsi_next(&item)) {
        tree &statement = *tsi_stmt_ptr(item);
        if (marker_kind_of(statement) != MARK_FOLDED) {
            instrument_slot(statement);
            continue;
        }
        tree_stmt_iterator next = item;
        while (!tsi_end_p(next) && (marker_kind_of(tsi_stmt(next)) == MARK_FOLDED ||
                                    TREE_CODE(tsi_stmt(next)) == DEBUG_BEGIN_STMT))
            tsi_next(&next);
        statement = instrument_folded(statement, tsi_end_p(next) ? NULL_TREE : tsi_stmt(next));
    }
}

static void instrument_assembly(tree statement)
{
    for (tree output = ASM_OUTPUTS(statement); output; output = TREE_CHAIN(output))
        TREE_VALUE(output) = instrument_reference(TREE_VALUE(output), USE_ACCESS);
    for (tree input = ASM_INPUTS(statement); input; input = TREE_CHAIN(input))
        TREE_VALUE(input) = instrument_value(TREE_VALUE(input));
}

bool is_statement(tree node)
{
    if (TREE_CODE(node) == COND_EXPR)
        return VOID_TYPE_P(TREE_TYPE(node));
    return STATEMENT_CLASS_P(node) || TREE_CODE(node) == STATEMENT_LIST ||
           TREE_CODE(node) == BIND_EXPR || TREE_CODE(node) == PREDICT_EXPR ||
           marker_kind_of(node) == MARK_FOLDED;
}

tree instrument_statement(tree node)
{
    if (marker_kind_of(node) == MARK_FOLDED)
        return instrument_folded(node, NULL_TREE);
    if (!is_first_visit(node))
        return node;
    enclosing_expression around(node);
    TREE_SIDE_EFFECTS(node) = 1;
    switch (TREE_CODE(node)) {
    case STATEMENT_LIST:
        instrument_list(node);
        break;
    case BIND_EXPR:
        instrument_slot(BIND_EXPR_BODY(node));
        /* Else code without a location of its own would get that of the brace. */
        SET_EXPR_LOCATION(node, UNKNOWN_LOCATION);
        break;
    case DECL_EXPR:
        return instrument_declaration(node);
    case COND_EXPR:
        COND_EXPR_COND(node) = full_condition(COND_EXPR_COND(node), node);
        instrument_slot(COND_EXPR_THEN(node));
        instrument_slot(COND_EXPR_ELSE(node));
        break;
    case FOR_STMT:
        instrument_slot(FOR_INIT_STMT(node));
        instrument_loop(node, FOR_COND(node), FOR_BODY(node));
        instrument_slot(FOR_EXPR(node));
        break;
    case WHILE_STMT: // NOLINT(bugprone-branch-clone): the accessors only happen to agree
        instrument_loop(node, WHILE_COND(node), WHILE_BODY(node));
        break;
    case DO_STMT:
        instrument_loop(node, DO_COND(node), DO_BODY(node));
        break;
    case SWITCH_STMT:
        instrument_slot(SWITCH_STMT_BODY(node));
        gcc_fallthrough();
    case RETURN_EXPR:
    case GOTO_EXPR:
        if (tree &operand = TREE_OPERAND(node, 0)) {
            tree value = TREE_CODE(operand) == MODIFY_EXPR ? TREE_OPERAND(operand, 1) : operand;
            tree marker = statement_marker(value, EXPR_LOCATION(node));
            if (value != operand && TREE_CODE(node) == RETURN_EXPR)
                TREE_OPERAND(operand, 1) = instrument_value(value);
            else
                operand = instrument_value(operand);
            return TREE_CODE(operand) == LABEL_DECL ? node : in_sequence(marker, node);
        }
        break;
    case TRY_FINALLY_EXPR:
        instrument_slot(TREE_OPERAND(node, 0));
        instrument_slot(TREE_OPERAND(node, 1));
        break;
    case ASM_EXPR:
        instrument_assembly(node);
        return in_sequence(statement_marker(node, UNKNOWN_LOCATION), node);
    default:
        break;
    }
    return node;
}

tree opaque_body(tree function, const char *construct)
{
    site place = {position_at(DECL_SOURCE_LOCATION(function)), add_text(construct), ERROR_MARK,
                  false};
    tree marker = make_marker(MARK_OPAQUE, void_type_node, place), result = DECL_RESULT(function);
    if (VOID_TYPE_P(TREE_TYPE(result)))
        return marker;
    tree value = make_marker(MARK_UNMODELLED, TREE_TYPE(result), place);
    return in_sequence(marker, build1(RETURN_EXPR, void_type_node,
                                      build2(MODIFY_EXPR, TREE_TYPE(result), result, value)));
}

tree instrument_body(tree body)
{
    instrument_slot(body);
    return body;
}

} // namespace vouch
