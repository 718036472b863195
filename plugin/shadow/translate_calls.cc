/* Calls that stay calls, and inline assembly. */
#include "plugin/shadow/translate.h"

namespace vouch
{

static variable_id argument_value(tree argument)
{
    return is_scalar_type(TREE_TYPE(argument)) ? value_of(argument) : address_of_value(argument);
}

/* Whether the function's type promises that this argument, counted from 1, is not null. */
static bool must_not_be_null(tree type, unsigned number)
{
    for (tree attribute = lookup_attribute("nonnull", TYPE_ATTRIBUTES(type)); attribute;
         attribute = lookup_attribute("nonnull", TREE_CHAIN(attribute))) {
        if (!TREE_VALUE(attribute))
            return true;
        for (tree item = TREE_VALUE(attribute); item; item = TREE_CHAIN(item))
            if (tree_fits_uhwi_p(TREE_VALUE(item)) && tree_to_uhwi(TREE_VALUE(item)) == number)
                return true;
    }
    return false;
}

static void check_nonnull(gcall *call, const site &place, const std::vector<variable_id> &arguments)
{
    for (unsigned index = 0; index < arguments.size(); index++) {
        tree argument = gimple_call_arg(call, index);
        variable_id pointer = arguments[index];
        if (POINTER_TYPE_P(TREE_TYPE(argument)) && TREE_CODE(argument) != ADDR_EXPR &&
            must_not_be_null(gimple_call_fntype(call), index + 1))
            emit_check(CHECK_NONNULL, place, test(OP_NOT_EQUAL, pointer, number_like(pointer, 0)),
                       pointer);
    }
}

/* `access (mode, pointer, count)` promises that many elements. */
static void check_promised_access(gcall *call, const site &place,
                                  const std::vector<variable_id> &arguments)
{
    tree type = gimple_call_fntype(call);
    rdwr_map promises;
    init_attr_rdwr_indices(&promises, TYPE_ATTRIBUTES(type));
    for (unsigned index = 0; index < arguments.size(); index++) {
        const attr_access *promise = promises.get(index);
        if (!promise || promise->ptrarg != index || promise->sizarg >= arguments.size() ||
            promise->internal_p || promise->mode == access_none)
            continue;
        variable_id pointer = arguments[index], count = arguments[promise->sizarg];
        variable_id stride =
            word(MAX(int_size_in_bytes(TREE_TYPE(type_argument_type(type, index + 1))), 1));
        variable_id size = combine(OP_MULTIPLY, converted(count, word_type()), stride);
        variable_id is_empty = test(OP_EQUAL, size, word(0));
        emit_check(CHECK_DEREFERENCE, place,
                   combine(OP_OR, is_empty, test(OP_VALID, pointer, size)), pointer, size,
                   promise->mode == access_read_only ? 0 : CHECK_WRITES);
    }
}

static variable_id called_address(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    if (callee && is_inline_definition(callee)) {
        function_id copy = function_for(callee);
        return address_of_object(unit_function(the_unit, copy)->address);
    }
    if (callee)
        return address_of(callee);
    variable_id pointer = value_of(gimple_call_fn(call));
    const remark &known = body.remarks[gimple_call_fn(call)];
    emit_check(CHECK_DEREFERENCE,
               known.is_access ? known.place : site_here(spell(gimple_call_fn(call))),
               test(OP_IS_FUNCTION, pointer), pointer);
    return pointer;
}

/* A second return finds whatever ran in between. */
static void allow_second_return(const std::string &name, variable_id result)
{
    std::string construct = "the second return of '" + name + "'";
    label_id again = new_label(), first = new_label();
    if (result && name.find("setjmp") != name.npos)
        emit_branch(test(OP_EQUAL, result, number_like(result, 0)), first, again, BRANCH_INTERNAL);
    define_label(again);
    unmodelled_state(construct);
    for (tree declaration : visible_declarations())
        if (SSA_VAR_P(declaration) && !is_global_var(declaration) && !TREE_READONLY(declaration) &&
            !DECL_HAS_VALUE_EXPR_P(declaration) && variable_for(declaration))
            store_unmodelled(declaration, construct);
    define_label(first);
}

static void translate_plain_call(gcall *call)
{
    tree callee = gimple_call_fndecl(call), target = gimple_call_lhs(call);
    tree type = gimple_call_fntype(call), result_type = TREE_TYPE(type);
    std::vector<variable_id> arguments;
    for (unsigned index = 0; index < gimple_call_num_args(call); index++)
        arguments.push_back(argument_value(gimple_call_arg(call, index)));
    variable_id address = called_address(call);
    bool is_library = callee && is_library_function(callee) && !has_body(callee);
    /* The library's models have checks of their own. */
    if (callee && !is_library) {
        check_nonnull(call, site_here(name_of(callee)), arguments);
        if (!has_body(callee))
            check_promised_access(call, site_here(name_of(callee)), arguments);
    }

    bool returns_object = !VOID_TYPE_P(result_type) && !is_scalar_type(result_type);
    if (returns_object && int_size_in_bytes(result_type) < 0)
        return give_up("a result of variable size");
    if (returns_object)
        arguments.insert(arguments.begin(), address_of(create_tmp_var_raw(result_type)));
    variable_id result = is_scalar_type(result_type) ? temporary(type_for(result_type)) : 0;
    operation &step = emit(OP_CALL, result, address);
    set_arguments(step, arguments);
    if (stdarg_p(type))
        step.detail = 1 + MIN((size_t)type_num_arguments(type) + returns_object, arguments.size());

    if (gimple_call_flags(call) & ECF_RETURNS_TWICE)
        allow_second_return(callee ? name_of(callee) : "a function", result);
    if (is_library && gimple_call_noreturn_p(call))
        emit(OP_STOP).detail = ENDING_DISCARD;
    if (target && returns_object)
        store_from(target, arguments[0], size_of(target));
    else if (result)
        store(target, result);
}

void translate_call(gcall *call)
{
    if (gimple_call_internal_p(call, IFN_UNIQUE))
        translate_marker(call);
    else if (gimple_call_internal_p(call))
        translate_internal_call(call);
    else if (!translate_builtin(call))
        translate_plain_call(call);
}

void allow_unseen_call(tree function, const std::string &construct)
{
    label_id skipped = new_label();
    emit_branch(unmodelled(bit_type(), construct), skipped, 0, BRANCH_INTERNAL);
    std::vector<variable_id> arguments;
    tree result = TREE_TYPE(TREE_TYPE(function));
    if (!VOID_TYPE_P(result) && !is_scalar_type(result))
        arguments.push_back(unmodelled(pointer_type(), construct));
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter)) {
        tree type = TREE_TYPE(parameter);
        arguments.push_back(
            unmodelled(is_scalar_type(type) ? type_for(type) : pointer_type(), construct));
    }
    variable_id address = address_of(function);
    set_arguments(emit(OP_CALL, 0, address), arguments);
    unmodelled_state(construct);
    define_label(skipped);
}

void translate_assembly(gasm *statement)
{
    const char *construct = "inline assembly", *text = gimple_asm_string(statement);
    bool touches_memory = gimple_asm_basic_p(statement) || gimple_asm_clobbers_memory_p(statement);
    std::vector<variable_id> pointers;
    for (unsigned index = 0; index < gimple_asm_ninputs(statement); index++) {
        tree input = TREE_VALUE(gimple_asm_input_op(statement, index));
        if (POINTER_TYPE_P(TREE_TYPE(input)))
            pointers.push_back(value_of(input));
        else if (AGGREGATE_TYPE_P(TREE_TYPE(input)))
            let_escape(address_of(input));
        else
            let_operand_escape(input);
    }
    /* An empty template only restrains the optimiser. */
    if (!pointers.empty() || (touches_memory && text[strspn(text, " \t\n")]))
        unmodelled_state(construct, pointers);
    for (unsigned index = 0; index < gimple_asm_noutputs(statement); index++)
        store_unmodelled(TREE_VALUE(gimple_asm_output_op(statement, index)), construct);
}

} // namespace vouch
