/* Decides what each call means, and makes calls of bodies direct and well typed. */
#include "analysis/cfa/flow.h"
#include "analysis/prepare/library.h"

enum {
    /* With more, an open unit treats the call as one of outside code, which may call any of them.
     */
    MOST_CANDIDATES = 16,
    /* `exit` runs handlers, one of which could be `exit`. */
    DEEPEST_INDIRECT_MODEL = 2
};

const char *call_name(const struct call *call)
{
    const struct unit *unit = call->preparation->unit;
    return unit_string(unit, unit_function(unit, call->callee)->name);
}

check_id site_check(struct unit *unit, struct site *site, enum check_kind kind, bool writes)
{
    check_id *check = &site->checks[kind][writes];
    if (!*check)
        *check = unit_add_check(unit, (struct check){.kind = kind,
                                                     .flags = writes ? CHECK_WRITES : 0,
                                                     .function = site->caller,
                                                     .subject = site->name,
                                                     .position = site->position,
                                                     .statement = site->position});
    return *check;
}

void call_check(const struct call *call, check_id check, variable_id holds, variable_id first,
                variable_id second)
{
    emit(call->out, (struct operation){
                        .opcode = OP_CHECK, .operands = {holds, first, second}, .detail = check});
}

void call_yield_any(const struct call *call, enum origin origin)
{
    if (call->result)
        emit(call->out, (struct operation){.opcode = OP_HAVOC,
                                           .result = call->result,
                                           .detail = origin,
                                           .text = call->site->name});
}

static uint32_t fixed_count(const struct function *function)
{
    return function->parameters.count - !!(function->flags & FUNCTION_VARIADIC);
}

static variable_id pack_extra_arguments(const struct call *call, uint32_t first)
{
    struct emitter *out = call->out;
    struct unit *unit = out->unit;
    uint32_t count = call->count - MIN(first, call->count);
    object_id site = unit_add_object(unit, (struct object){.kind = OBJECT_LOCAL,
                                                           .alignment = VARIADIC_SLOT_SIZE,
                                                           .name = unit_add_string(unit, "..."),
                                                           .function = out->function,
                                                           .position = out->position});
    variable_id slots = unit_temporary(unit, out->function, out->pointer);
    emit(out,
         (struct operation){.opcode = OP_ALLOCATE,
                            .result = slots,
                            .operands = {emitter_size(out, (uint64_t)count * VARIADIC_SLOT_SIZE)},
                            .detail = site});
    for (uint32_t index = 0; index < count; index++) {
        variable_id value = call->arguments[first + index];
        struct type type = *unit_type_of(unit, value);
        if (type.kind == TYPE_INTEGER && type.bits < 64)
            value =
                emit_convert(out, value, unit_scalar_type(unit, TYPE_INTEGER, 64, type.is_signed));
        variable_id offset = emitter_size(out, (uint64_t)index * VARIADIC_SLOT_SIZE);
        variable_id slot = emit_value(out, OP_POINTER_ADD, out->pointer, slots, offset);
        emit(out, (struct operation){.opcode = OP_STORE, .operands = {slot, value}});
    }
    return slots;
}

/* Where a declaration has a wider type than the definition, or the other way round, nobody sets
   the upper bits. Verification tasks take them to be extended. */
static variable_id pass_as(const struct call *call, variable_id value, type_id type)
{
    const struct unit *unit = call->out->unit;
    bool is_users = !(unit_function(unit, call->callee)->flags & FUNCTION_SYNTHETIC);
    bool is_zero = is_constant(unit, value) && !variable_value(unit_variable(unit, value));
    if (is_users && !is_zero && !call->preparation->options->svcomp &&
        unit_type(unit, type)->bits > MAX(unit_type_of(unit, value)->bits, unit->header.int_bits))
        return emit_unmodelled(call->out, type, UNMODELLED_RESULT, "a call with mismatched types");
    return emit_convert(call->out, value, type);
}

static variable_id argument_for(const struct call *call, uint32_t index, variable_id parameter)
{
    type_id type = type_of(call->out->unit, parameter);
    if (index < call->count)
        return pass_as(call, call->arguments[index], type);
    return emit_unmodelled(call->out, type, UNMODELLED_RESULT, "a call with too few arguments");
}

void lower_call_to_body(const struct call *call)
{
    struct emitter *out = call->out;
    struct unit *unit = out->unit;
    struct function callee = *unit_function(unit, call->callee);
    uint32_t fixed = fixed_count(&callee);
    g_autofree variable_id *arguments = g_new0(variable_id, fixed + 1);
    for (uint32_t index = 0; index < fixed; index++)
        arguments[index] =
            argument_for(call, index, unit_list_item(unit, callee.parameters, index));
    if (callee.flags & FUNCTION_VARIADIC)
        arguments[fixed] = pack_extra_arguments(call, fixed);

    bool has_result = call->result && callee.result_type;
    variable_id result = has_result ? unit_temporary(unit, out->function, callee.result_type) : 0;
    emit(out,
         (struct operation){.opcode = OP_CALL,
                            .result = result,
                            .operands = {emitter_address(out, callee.address)},
                            .arguments = unit_add_list(unit, arguments, callee.parameters.count)});
    if (arguments[fixed])
        emit(out, (struct operation){.opcode = OP_RELEASE, .operands = {arguments[fixed]}});
    if (has_result)
        emit_assign(out, call->result, pass_as(call, result, type_of(unit, call->result)));
    else
        call_yield_any(call, ORIGIN_UNMODELLED);
}

void lower_call(const struct call *call)
{
    const struct function *callee = unit_function(call->out->unit, call->callee);
    bool has_body = callee->entry;
    bool is_replaceable = callee->linkage & LINKAGE_WEAK && !call->preparation->options->svcomp;
    if (lower_monitor_call(call) || lower_special_call(call))
        return;
    if (has_body && !is_replaceable)
        lower_call_to_body(call);
    else if (has_body || !(lower_formatted_call(call) || library_lower_call(call)))
        lower_unseen_call(call);
}

/* A closed program also keeps callees that ignore some arguments, since nothing else stands in for
   them there. */
static bool is_candidate(const struct call *call, function_id function)
{
    const struct unit *unit = call->out->unit;
    const struct function *callee = unit_function(unit, function);
    if (!callee->entry) {
        struct call direct = *call;
        direct.callee = function;
        function_id model = library_model_for(&direct);
        return call->site->depth < DEEPEST_INDIRECT_MODEL &&
               (!model || library_model_fits(&direct, model));
    }
    uint32_t fixed = fixed_count(callee);
    if (fixed > call->count || !call->preparation->is_open)
        return fixed <= call->count;
    for (uint32_t index = 0; index < fixed; index++)
        if (unit_type_of(unit, unit_list_item(unit, callee->parameters, index))->kind !=
            unit_type_of(unit, call->arguments[index])->kind)
            return false;
    return fixed == call->count || callee->flags & FUNCTION_VARIADIC;
}

static GArray *find_candidates(const struct call *call)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(function_id));
    FOR_EACH(function_id, function, call->preparation->address_taken) {
        if (is_candidate(call, *function))
            g_array_append_val(candidates, *function);
        if (call->preparation->is_open && candidates->len > MOST_CANDIDATES)
            return g_array_set_size(candidates, 0);
    }
    return candidates;
}

static void lower_candidate(const struct call *call, variable_id pointer, function_id candidate)
{
    struct emitter *out = call->out;
    struct function callee = *unit_function(out->unit, candidate);
    variable_id address =
        unit_address_constant(out->unit, type_of(out->unit, pointer), callee.address, 0);
    struct emitter other = emit_branch(out, emit_value(out, OP_EQUAL, out->bit, pointer, address));
    struct site site = {.caller = call->site->caller,
                        .name = callee.name,
                        .position = call->site->position,
                        .depth = call->site->depth};
    struct call direct = *call;
    direct.callee = candidate;
    direct.site = &site;
    lower_call(&direct);
    emit_jump(out, call->next);
    *out = other;
}

void lower_call_through(const struct call *call, variable_id pointer)
{
    g_autoptr(GArray) candidates = find_candidates(call);
    FOR_EACH(function_id, candidate, candidates)
        lower_candidate(call, pointer, *candidate);
    struct stray_call stray = {call->out->function, call->out->end};
    g_array_append_val(call->preparation->stray_calls, stray);
    emit_outside(call->out, call->site->name, 0, call->arguments, call->count);
    call_yield_any(call, ORIGIN_OUTSIDE);
}

static string_id pointer_name(struct unit *unit, const struct operation *call)
{
    string_id name = call->text ? call->text : unit_variable(unit, call->operands[0])->name;
    return name ? name : unit_add_string(unit, "a function pointer");
}

static void lower_operation(struct preparation *preparation, function_id function,
                            location_id location)
{
    struct unit *unit = preparation->unit;
    struct operation operation = *unit_operation(unit, location);
    g_autofree variable_id *arguments = g_new(variable_id, operation.arguments.count + 1);
    for (uint32_t index = 0; index < operation.arguments.count; index++)
        arguments[index] = unit_list_item(unit, operation.arguments, index);
    function_id callee = unit_callee(unit, &operation);
    struct site site = {.caller = function,
                        .name = callee ? unit_function(unit, callee)->name
                                       : pointer_name(unit, &operation),
                        .position = operation.position};
    struct emitter out = emitter_replace(&preparation->base, function, location);
    struct call call = {.preparation = preparation,
                        .out = &out,
                        .site = &site,
                        .callee = callee,
                        .arguments = arguments,
                        .count = operation.arguments.count,
                        .result = operation.result,
                        .next = operation.next};
    if (callee)
        lower_call(&call);
    else
        lower_call_through(&call, operation.operands[0]);
    emit_jump(&out, operation.next);
}

/* A function that falls off its end still hands its caller some value. */
static void complete_return(struct preparation *preparation, function_id function,
                            location_id location)
{
    struct function record = *unit_function(preparation->unit, function);
    if (!record.result_type || unit_operation(preparation->unit, location)->operands[0])
        return;
    struct emitter out = emitter_replace(&preparation->base, function, location);
    variable_id value = emit_havoc(&out, record.result_type, ORIGIN_UNINITIALISED, record.name);
    emit(&out, (struct operation){.opcode = OP_RETURN, .operands = {value}});
}

void lower_calls(struct preparation *preparation, function_id function)
{
    g_autoptr(GArray) locations = flow_locations(preparation->unit, function);
    FOR_EACH(location_id, location, locations) {
        enum opcode opcode = unit_operation(preparation->unit, *location)->opcode;
        if (opcode == OP_CALL)
            lower_operation(preparation, function, *location);
        else if (opcode == OP_RETURN)
            complete_return(preparation, function, *location);
    }
}
