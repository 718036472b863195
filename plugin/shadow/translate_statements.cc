/* Control flow, and a function's entry and exits. */
#include "plugin/shadow/translate.h"

#include "gimple-iterator.h"

namespace vouch
{

function_body body;

struct destination {
    label_id label;
    scope *within;
};

static std::map<tree, destination> destinations;
static std::vector<tree> labels_with_addresses;

/* Where a function's computed jumps meet, and the address that they bring. */
static label_id dispatcher;
static variable_id dispatched;

/* Finds every scope and label, since a jump may come before them. */
static void survey(gimple_seq sequence, scope *within)
{
    for (gimple *statement = sequence; statement; statement = statement->next) {
        if (gbind *block = dyn_cast<gbind *>(statement)) {
            scope &inner = body.scopes[statement];
            inner.outer = within;
            declare_scope(inner, block);
            survey(gimple_bind_body(block), &inner);
        } else if (is_a<gtry *>(statement)) {
            scope &inner = body.scopes[statement];
            inner.outer = within;
            if (gimple_try_kind(statement) == GIMPLE_TRY_FINALLY)
                inner.cleanup = gimple_try_cleanup(statement);
            survey(gimple_try_eval(statement), &inner);
        } else if (glabel *label = dyn_cast<glabel *>(statement)) {
            destinations[gimple_label_label(label)] = {new_label(), within};
            if (FORCED_LABEL(gimple_label_label(label)))
                labels_with_addresses.push_back(gimple_label_label(label));
        } else if (is_array_allocation(statement)) {
            within->arrays.push_back(body.array_addresses[statement] = temporary(pointer_type()));
        }
    }
}

void give_up(const std::string &construct)
{
    site place = site_here(construct);
    unmodelled_state(construct);
    for (uint32_t kind = 0; kind < CHECK_CLAUSE; kind++)
        if (kind != CHECK_LEAK && kind != CHECK_CLEANUP)
            emit_undecided((check_kind)kind, place, construct);
    for (tree function : defined_functions())
        if (TREE_USED(function) && !DECL_IN_SYSTEM_HEADER(function))
            allow_unseen_call(function, construct);
}

static void jump_to(tree label)
{
    auto found = destinations.find(label);
    if (found == destinations.end()) {
        give_up("a jump out of the function");
        emit(OP_STOP).detail = ENDING_DISCARD;
        return;
    }
    cross_scopes(found->second.within);
    emit_jump(found->second.label);
}

static void jump_if(variable_id bit, tree label, branch_role role, string_id text = 0)
{
    auto found = destinations.find(label);
    if (found != destinations.end() && is_plain_jump(found->second.within))
        return emit_branch(bit, found->second.label, 0, role, text);
    label_id taken = new_label(), skipped = new_label();
    emit_branch(bit, taken, skipped, role, text);
    define_label(taken);
    jump_to(label);
    define_label(skipped);
}

static void translate_condition(gcond *statement)
{
    tree left = gimple_cond_lhs(statement), right = gimple_cond_rhs(statement);
    tree when_set = gimple_cond_true_label(statement),
         when_clear = gimple_cond_false_label(statement);
    tree_code relation = gimple_cond_code(statement);
    std::string obstacle = unmodelled_part(boolean_type_node, {left, right});
    site place = body.remarks[left].place;
    if (place.where.line)
        code.here = place.where;
    variable_id bit;
    if (!obstacle.empty()) {
        let_operand_escape(left);
        let_operand_escape(right);
        bit = unmodelled(bit_type(), obstacle);
    } else if ((relation == NE_EXPR || relation == EQ_EXPR) && integer_zerop(right)) {
        bit = is_nonzero(left);
        if (relation == EQ_EXPR)
            std::swap(when_set, when_clear);
    } else {
        variable_id first = value_of(left);
        bit = comparison(relation, first, value_of(right));
    }
    /* `while (1)` has no exit. Other dead branches stay, so that their checks count as proved. */
    if (is_constant(bit) && !code.steps.empty() &&
        (code.steps.back().opcode == OP_LOOP ||
         (code.steps.back().opcode == OP_LABEL && code.steps.back().operands[0])))
        return jump_to(constant_value(bit) ? when_set : when_clear);
    bool is_ghost = body.ghost_bits.count(bit);
    jump_if(bit, when_set,
            is_ghost || body.remarks[left].is_internal ? BRANCH_INTERNAL : BRANCH_CONDITION,
            is_ghost ? 0 : place.subject);
    jump_to(when_clear);
}

static void translate_switch(gswitch *statement)
{
    variable_id index = value_of(gimple_switch_index(statement));
    for (unsigned item = 1; item < gimple_switch_num_labels(statement); item++) {
        tree arm = gimple_switch_label(statement, item);
        variable_id low = number_like(index, bits_of(CASE_LOW(arm))), matches;
        std::string text = "case " + spell(CASE_LOW(arm));
        if (EXPR_HAS_LOCATION(arm))
            code.here = position_at(EXPR_LOCATION(arm));
        if (CASE_HIGH(arm)) {
            variable_id is_above = test(OP_LESS_EQUAL, low, index);
            variable_id high = number_like(index, bits_of(CASE_HIGH(arm)));
            matches = combine(OP_AND, is_above, test(OP_LESS_EQUAL, index, high));
            text += " ... " + spell(CASE_HIGH(arm));
        } else {
            matches = test(OP_EQUAL, index, low);
        }
        jump_if(matches, CASE_LABEL(arm), BRANCH_CASE, add_text(text));
    }
    jump_to(CASE_LABEL(gimple_switch_default_label(statement)));
}

static bool labels_share_scope()
{
    for (tree label : labels_with_addresses)
        if (destinations[label].within != destinations[labels_with_addresses[0]].within)
            return false;
    return !labels_with_addresses.empty();
}

/* With one dispatcher, a threaded interpreter is a plain loop, and not a jump from each of its
   labels to every other. */
static void translate_goto(tree target)
{
    if (TREE_CODE(target) == LABEL_DECL)
        return jump_to(target);
    variable_id pointer = value_of(target);
    bool is_shared = labels_share_scope();
    if (is_shared) {
        dispatched = dispatched ?: temporary(type_of(pointer));
        assign(dispatched, pointer);
        cross_scopes(destinations[labels_with_addresses[0]].within);
        if (dispatcher)
            return emit_jump(dispatcher);
        define_label(dispatcher = new_label());
        pointer = dispatched;
    }
    for (tree label : labels_with_addresses) {
        variable_id matches = test(OP_EQUAL, pointer, number_like(pointer, label_address(label)));
        if (is_shared)
            emit_branch(matches, destinations[label].label, 0, BRANCH_INTERNAL, 0);
        else
            jump_if(matches, label, BRANCH_INTERNAL);
    }
    emit_undecided(CHECK_DEREFERENCE, site_here(spell(target)), "a jump to what is not a label");
    emit(OP_STOP).detail = ENDING_DISCARD;
}

static void translate_label(tree label)
{
    define_label(destinations[label].label);
    if (DECL_ARTIFICIAL(label) || !DECL_NAME(label))
        return;
    emit(OP_LABEL).text = add_text(name_of(label));
    for (scope *block = body.innermost; block; block = block->outer)
        block->has_label = true;
}

static void translate_return(tree value)
{
    type_id type = unit_function(the_unit, code.function)->result_type;
    tree slot = DECL_RESULT(body.declaration);
    variable_id result = 0;
    if (type && value)
        result = converted(value_of(value), type);
    else if (type)
        result =
            arbitrary(type, ORIGIN_UNINITIALISED, unit_function(the_unit, code.function)->name);
    else if (value && value != slot && !VOID_TYPE_P(TREE_TYPE(slot)))
        store_from(slot, address_of_value(value), size_of(slot));
    position where = code.here;
    for (scope *block = body.innermost; block; block = block->outer)
        leave_scope(*block, true);
    code.here = where;
    emit(OP_RETURN, 0, result);
}

static void translate_scope(gimple *statement, gimple_seq contents)
{
    scope &inner = body.scopes[statement];
    body.innermost = &inner;
    enter_scope(inner);
    translate_sequence(contents);
    body.innermost = inner.outer;
    leave_scope(inner, !inner.outer);
}

static void translate_assembly_jumps(gasm *statement)
{
    for (unsigned index = 0; index < gimple_asm_nlabels(statement); index++)
        jump_if(unmodelled(bit_type(), "inline assembly"),
                TREE_VALUE(gimple_asm_label_op(statement, index)), BRANCH_INTERNAL);
}

static void translate_statement(gimple *statement)
{
    switch (gimple_code(statement)) {
    case GIMPLE_ASSIGN:
        return translate_assignment(as_a<gassign *>(statement));
    case GIMPLE_CALL:
        return translate_call(as_a<gcall *>(statement));
    case GIMPLE_COND:
        return translate_condition(as_a<gcond *>(statement));
    case GIMPLE_SWITCH:
        return translate_switch(as_a<gswitch *>(statement));
    case GIMPLE_GOTO:
        return translate_goto(gimple_goto_dest(statement));
    case GIMPLE_LABEL:
        return translate_label(gimple_label_label(as_a<glabel *>(statement)));
    case GIMPLE_RETURN:
        return translate_return(gimple_return_retval(as_a<greturn *>(statement)));
    case GIMPLE_BIND:
        return translate_scope(statement, gimple_bind_body(as_a<gbind *>(statement)));
    case GIMPLE_TRY:
        return translate_scope(statement, gimple_try_eval(statement));
    case GIMPLE_ASM:
        translate_assembly(as_a<gasm *>(statement));
        return translate_assembly_jumps(as_a<gasm *>(statement));
    case GIMPLE_NOP:
    case GIMPLE_DEBUG:
    case GIMPLE_PREDICT:
        return;
    default:
        return give_up(gimple_code_name[gimple_code(statement)]);
    }
}

void translate_sequence(gimple_seq sequence)
{
    location_t last = UNKNOWN_LOCATION;
    position where = code.here;
    for (gimple *statement = sequence; statement; statement = statement->next) {
        location_t location = gimple_location(statement);
        if (LOCATION_LOCUS(location) > BUILTINS_LOCATION &&
            location != DECL_SOURCE_LOCATION(body.declaration)) {
            where = location == last ? where : position_at(location);
            last = location;
            code.here = where;
        }
        translate_statement(statement);
    }
}

static variable_id hidden_parameter(type_id type)
{
    return unit_temporary(the_unit, code.function, type);
}

/* Gives the variable that receives it, and copies it to its object if it has one. */
static variable_id receive_parameter(tree parameter)
{
    body.scoped.insert(parameter);
    if (variable_id variable = variable_for(parameter))
        return variable;
    begin_lifetime(parameter);
    tree type = TREE_TYPE(parameter);
    variable_id incoming = hidden_parameter(is_scalar_type(type) ? type_for(type) : pointer_type());
    if (is_scalar_type(type))
        store(parameter, incoming);
    else if (int_size_in_bytes(type) >= 0)
        store_from(parameter, incoming, size_of(parameter));
    else
        give_up("a parameter of variable size");
    return incoming;
}

static void receive_parameters(tree function)
{
    uint32_t flags = unit_function(the_unit, code.function)->flags;
    std::vector<variable_id> parameters;
    if (flags & FUNCTION_RETURNS_OBJECT) {
        parameters.push_back(
            hidden_parameter(type_for(build_pointer_type(TREE_TYPE(DECL_RESULT(function))))));
        body.locals[DECL_RESULT(function)].address = parameters.back();
    }
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
        parameters.push_back(receive_parameter(parameter));
    if (flags & FUNCTION_VARIADIC)
        parameters.push_back(body.extra_arguments = hidden_parameter(pointer_type()));
    span list = unit_add_list(the_unit, parameters.data(), parameters.size());
    unit_function(the_unit, code.function)->parameters = list;
}

/* Only now is it known which temporaries need an object. */
static void allocate_unscoped_objects(size_t after)
{
    size_t end = code.steps.size();
    code.here = unit_function(the_unit, code.function)->position;
    for (tree declaration : body.unscoped)
        begin_lifetime(declaration);
    std::rotate(code.steps.begin() + after, code.steps.begin() + end, code.steps.end());
}

void translate_function(tree function)
{
    code_start(function_for(function));
    body = {};
    body.declaration = function;
    destinations.clear();
    labels_with_addresses.clear();
    dispatcher = dispatched = 0;

    survey(gimple_body(function), NULL);
    receive_parameters(function);
    size_t start = code.steps.size();
    translate_sequence(gimple_body(function));
    code.here = unit_function(the_unit, code.function)->end;
    translate_return(NULL_TREE);
    allocate_unscoped_objects(start);

    check_initialisation();
    tidy_code();
    location_id entry = code_finish();
    unit_function(the_unit, code.function)->entry = entry;
}

} // namespace vouch
