/* The synthetic functions in which runs start. */
#include "analysis/cfa/liveness.h"
#include "analysis/prepare/library.h"

static struct emitter begin_harness(const struct preparation *preparation, function_id function,
                                    struct site *site)
{
    struct function entry = *unit_function(preparation->unit, function);
    *site = (struct site){.caller = function, .name = entry.name, .position = entry.position};
    g_autofree char *name =
        g_strconcat("start of ", unit_string(preparation->unit, entry.name), NULL);
    return emitter_new_function(&preparation->base, name, entry.position);
}

/* Priorities are not recorded, so with several functions the state between them is unknown. */
void emit_attributed_calls(const struct call *call, enum function_flag attribute)
{
    const struct unit *unit = call->out->unit;
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(function_id));
    FOR_EACH_ID(function, unit->functions)
        if (unit_function(unit, function)->flags & attribute &&
            unit_function(unit, function)->entry)
            g_array_append_val(functions, function);
    const char *construct = "the order of several constructors or destructors";
    FOR_EACH(function_id, function, functions) {
        if (functions->len > 1)
            emit_unmodelled(call->out, 0, UNMODELLED_STATE, construct);
        struct call direct = *call;
        direct.callee = *function;
        lower_call_to_body(&direct);
    }
    if (functions->len > 1)
        emit_unmodelled(call->out, 0, UNMODELLED_STATE, construct);
}

static bool is_set_elsewhere(const struct preparation *preparation, uint32_t linkage)
{
    return linkage & LINKAGE_UNDEFINED || (linkage & LINKAGE_WEAK && !preparation->options->svcomp);
}

static void emit_any_variable(struct emitter *out, variable_id variable)
{
    emit(out, (struct operation){.opcode = OP_HAVOC,
                                 .result = variable,
                                 .detail = ORIGIN_OUTSIDE,
                                 .text = unit_variable(out->unit, variable)->name});
}

static void emit_foreign_initial_values(const struct preparation *preparation, struct emitter *out)
{
    const struct unit *unit = out->unit;
    FOR_EACH_ID(variable, unit->variables)
        if (unit_variable(unit, variable)->storage == STORAGE_GLOBAL &&
            is_set_elsewhere(preparation, unit_variable(unit, variable)->linkage))
            emit_any_variable(out, variable);
}

static bool is_parameter_read(const struct unit *unit, function_id function, uint32_t index)
{
    const struct function *entry = unit_function(unit, function);
    if (index >= entry->parameters.count)
        return false;
    struct liveness *liveness = liveness_new(unit, function);
    bool is_read =
        liveness_is_live(liveness, entry->entry, unit_list_item(unit, entry->parameters, index));
    liveness_free(liveness);
    return is_read;
}

/* No pointer is a declared input. One that is never read is null, to keep the program closed. */
variable_id *any_arguments(struct emitter *out, function_id function, enum origin origin)
{
    struct span parameters = unit_function(out->unit, function)->parameters;
    variable_id *arguments = g_new0(variable_id, parameters.count + 1);
    for (uint32_t index = 0; index < parameters.count; index++) {
        variable_id parameter = unit_list_item(out->unit, parameters, index);
        struct variable record = *unit_variable(out->unit, parameter);
        if (!is_pointer(out->unit, parameter))
            arguments[index] = emit_havoc(out, record.type, origin, record.name);
        else if (origin == ORIGIN_INPUT && !is_parameter_read(out->unit, function, index))
            arguments[index] = unit_constant(out->unit, record.type, 0);
        else
            arguments[index] = emit_havoc(out, record.type, ORIGIN_OUTSIDE, record.name);
    }
    return arguments;
}

variable_id emit_entry_call(struct emitter *out, function_id function, const variable_id *arguments)
{
    struct function entry = *unit_function(out->unit, function);
    variable_id result =
        entry.result_type ? unit_temporary(out->unit, out->function, entry.result_type) : 0;
    emit(out, (struct operation){.opcode = OP_CALL,
                                 .result = result,
                                 .operands = {emitter_address(out, entry.address)},
                                 .arguments =
                                     unit_add_list(out->unit, arguments, entry.parameters.count)});
    return result;
}

static void assume_positive(struct emitter *out, variable_id count)
{
    variable_id zero = unit_constant(out->unit, type_of(out->unit, count), 0);
    emit_assume(out, emit_value(out, OP_LESS, out->bit, zero, count), ASSUME_MODEL);
}

static bool emit_command_line(const struct call *call)
{
    struct unit *unit = call->out->unit;
    struct span parameters = unit_function(unit, call->preparation->main)->parameters;
    struct variable first = *unit_variable(unit, unit_list_item(unit, parameters, 0));
    variable_id count = emit_havoc(call->out, first.type, ORIGIN_INPUT, first.name);
    assume_positive(call->out, count);
    return library_call_helper(call, "run_main", &count, 1, 0);
}

function_id build_start_harness(struct preparation *preparation, function_id function)
{
    struct site site;
    struct emitter out = begin_harness(preparation, function, &site);
    struct call call = {.preparation = preparation, .out = &out, .site = &site};
    emit_foreign_initial_values(preparation, &out);
    emit_attributed_calls(&call, FUNCTION_CONSTRUCTOR);

    bool is_main = function == preparation->main;
    if (!is_main || !is_parameter_read(out.unit, function, 1) || !emit_command_line(&call)) {
        g_autofree variable_id *arguments = any_arguments(&out, function, ORIGIN_INPUT);
        if (is_main && arguments[0])
            assume_positive(&out, arguments[0]);
        emit_entry_call(&out, function, arguments);
        emit_exit(preparation, &out, &site);
    }
    emit_stop(&out, ENDING_DISCARD, 0);
    return out.function;
}

struct emitter begin_call_harness(struct preparation *preparation, function_id function,
                                  const GArray *hidden)
{
    struct site site;
    struct emitter out = begin_harness(preparation, function, &site);
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(variable_id));
    FOR_EACH(const variable_id, item, hidden)
        if (is_constant(out.unit, *item))
            g_array_append_val(addresses, *item);
    emit_outside(&out, unit_add_string(out.unit, "earlier calls"), 0,
                 (variable_id *)(void *)addresses->data, addresses->len);
    FOR_EACH(const variable_id, item, hidden)
        if (!is_constant(out.unit, *item))
            emit_any_variable(&out, *item);
    return out;
}
