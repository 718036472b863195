#include "analysis/modules/client.h"

#include "analysis/prepare/preparation.h"

enum {
    BUFFER_BYTES = 4096,
    CHOSEN_BYTES = 2,
    OUTSIDE_ADDRESS = 0x1000
};

/* Where a parameter gets its value: one location chooses between an input and an outside value. */
struct supply {
    location_id is_outside;
    location_id value[2], size[2], count[2];
};

struct builder {
    struct client *client;
    struct unit *unit;
    location_id head;
    variable_id state, handle, state_address;
    object_id block;
};

static struct supply *supply_of(const struct client *client, uint32_t method, uint32_t parameter)
{
    return &g_array_index(client->supplies, struct supply, method * MOST_PARAMETERS + parameter);
}

static variable_id emit_choice(struct emitter *out, type_id type, bool is_outside,
                               location_id *place)
{
    *place = out->end;
    return emit_havoc(out, type, is_outside ? ORIGIN_OUTSIDE : ORIGIN_INPUT, 0);
}

static variable_id emit_block(struct emitter *out, object_id site, variable_id size)
{
    variable_id block = unit_temporary(out->unit, out->function, out->pointer);
    emit(out, (struct operation){
                  .opcode = OP_ALLOCATE, .result = block, .operands = {size}, .detail = site});
    return block;
}

/* An outside count makes all of the block's contents depend on the outside. */
static void emit_supply(const struct builder *builder, struct emitter *out, variable_id argument,
                        struct supply *supply, bool is_outside)
{
    if (!is_pointer(out->unit, argument)) {
        type_id number = unit_scalar_type(out->unit, TYPE_INTEGER, 64, true);
        variable_id value = emit_choice(out, number, is_outside, &supply->value[is_outside]);
        emit(out,
             (struct operation){.opcode = OP_CONVERT, .result = argument, .operands = {value}});
        return;
    }
    type_id byte = unit_scalar_type(out->unit, TYPE_INTEGER, 8, false);
    variable_id value = emit_choice(out, byte, is_outside, &supply->value[is_outside]);
    variable_id count = emit_choice(out, out->word, is_outside, &supply->count[is_outside]);
    variable_id size = emit_choice(out, out->word, is_outside, &supply->size[is_outside]);
    emit_assign(out, argument, emit_block(out, builder->block, size));
    emit(out, (struct operation){.opcode = OP_FILL, .operands = {argument, value, count}});
}

static variable_id emit_argument(const struct builder *builder, struct emitter *out,
                                 const struct parameter_role *parameter, struct supply *supply)
{
    variable_id argument = unit_temporary(out->unit, out->function, parameter->type);
    variable_id null = emitter_address(out, 0);
    if (parameter->passing == PASS_STATE) {
        emit_assign(out, argument, builder->state);
    } else if (parameter->passing == PASS_STATE_ADDRESS) {
        emit_assign(out, argument, builder->state_address);
    } else if (parameter->passing == PASS_HANDLE) {
        struct emitter none = emit_branch(out, emit_is_nonzero(out, builder->handle));
        emit_jump(&none, builder->head);
        emit_assign(out, argument, builder->handle);
        emit_assign(out, builder->handle, null);
    } else if (parameter->passing == PASS_CALLBACK) {
        emit_assign(out, argument, emit_choice(out, out->pointer, true, &supply->value[true]));
    } else {
        struct emitter input =
            emit_branch(out, emit_choice(out, out->bit, false, &supply->is_outside));
        emit_supply(builder, out, argument, supply, true);
        emit_supply(builder, &input, argument, supply, false);
        emit_jump(&input, out->end);
    }
    return argument;
}

/* A negative number and `false` say that it failed. */
static void emit_success(const struct builder *builder, struct emitter *out,
                         const struct method *method, variable_id result)
{
    struct type type = *unit_type_of(out->unit, result);
    if (type.kind == TYPE_INTEGER && type.bits == 1)
        emit_assume(out, result, ASSUME_STATED);
    if (type.kind == TYPE_INTEGER && type.is_signed)
        emit_assume(out,
                    emit_value(out, OP_LESS_EQUAL, out->bit,
                               unit_constant(out->unit, type_of(out->unit, result), 0), result),
                    ASSUME_STATED);
    if (method->returns_state)
        emit_assign(out, builder->state, result);
    for (uint32_t index = 0; index < method->parameter_count; index++)
        if (method->parameters[index].passing == PASS_STATE_ADDRESS)
            emit_assign(out, builder->state,
                        emit_value(out, OP_LOAD, out->pointer, builder->state_address, 0));
}

static void emit_method(const struct builder *builder, struct emitter *out, uint32_t number)
{
    const struct module *module = builder->client->module;
    const struct method *method = module_method(module, number);
    variable_id arguments[MOST_PARAMETERS] = {0};
    if (module->state && method->role != METHOD_OPENS)
        emit_assume(out, emit_value(out, OP_VALID, out->bit, builder->state, emitter_size(out, 1)),
                    ASSUME_MODEL);
    for (uint32_t index = 0; index < method->parameter_count; index++)
        arguments[index] = emit_argument(builder, out, &method->parameters[index],
                                         supply_of(builder->client, number, index));
    variable_id result = emit_entry_call(out, method->function, arguments);
    if (method->role == METHOD_OPENS)
        emit_success(builder, out, method, result);
    if (method->returns_handle)
        emit_assign(out, builder->handle, result);
    if (method->role == METHOD_CLOSES)
        emit_stop(out, ENDING_DISCARD, 0);
    else
        emit_jump(out, builder->head);
}

/* Method number N is chosen by N + 1, and 0 ends the run. */
static void emit_dispatch(const struct builder *builder, struct emitter *out, variable_id choice,
                          uint32_t first, uint32_t last)
{
    if (first == last && !first) {
        emit_stop(out, ENDING_DISCARD, 0);
    } else if (first == last) {
        emit_method(builder, out, first - 1);
    } else {
        uint32_t middle = (first + last) / 2;
        struct emitter later = emit_branch(
            out, emit_value(out, OP_LESS_EQUAL, out->bit, choice, emitter_size(out, middle)));
        emit_dispatch(builder, out, choice, first, middle);
        emit_dispatch(builder, &later, choice, middle + 1, last);
    }
}

/* What the module has not written in a caller's struct is the caller's. */
static void emit_start(struct builder *builder, struct emitter *out)
{
    const struct module *module = builder->client->module;
    struct unit *unit = builder->unit;
    builder->state = unit_temporary(unit, out->function, out->pointer);
    builder->handle = unit_temporary(unit, out->function, out->pointer);
    emit_assign(out, builder->handle, emitter_address(out, 0));
    emit_assign(out, builder->state, emitter_address(out, 0));
    builder->state_address =
        emit_block(out, builder->block, emitter_size(out, unit->header.pointer_bits / 8));
    if (!module->is_callers)
        return;
    const struct type *type = unit_type(unit, module->state);
    /* A flexible array member has as many elements as the caller likes. */
    const struct member *last = unit_member(unit, type->members.first + type->members.count - 1);
    bool is_flexible = type->members.count && !unit_type(unit, last->type)->size;
    uint64_t bytes = type->size + (is_flexible ? BUFFER_BYTES : 0);
    variable_id nothing = emit_havoc(out, out->word, ORIGIN_OUTSIDE, 0);
    variable_id size = emitter_size(out, bytes);
    if (is_flexible)
        size = emit_value(out, OP_ADD, out->word, size, nothing);
    emit_assign(out, builder->state, emit_block(out, builder->block, size));
    variable_id zero = unit_constant(unit, unit_scalar_type(unit, TYPE_INTEGER, 8, false), 0);
    emit(out, (struct operation){.opcode = OP_FILL, .operands = {builder->state, zero, nothing}});
}

static bool has_exported_state(const struct unit *unit)
{
    FOR_EACH(const struct variable, variable, unit->variables)
        if (variable->linkage)
            return true;
    FOR_EACH(const struct object, object, unit->objects)
        if (object->kind == OBJECT_STATIC && object->linkage && !(object->flags & OBJECT_READ_ONLY))
            return true;
    return false;
}

struct client client_new(struct unit *unit, const struct module *module)
{
    struct emitter base = emitter_new(unit);
    struct position position = unit_function(unit, module_method(module, 0)->function)->position;
    struct emitter out = emitter_new_function(&base, "a caller", position);
    struct client client = {unit, module, out.function, 0,
                            g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct supply)),
                                             module->methods->len * MOST_PARAMETERS)};
    struct builder builder = {.client = &client,
                              .unit = unit,
                              .block =
                                  unit_add_object(unit, (struct object){.kind = OBJECT_HEAP,
                                                                        .flags = OBJECT_ZEROED,
                                                                        .alignment = 16,
                                                                        .function = out.function,
                                                                        .position = position})};
    emit_start(&builder, &out);
    builder.head = out.end;
    if (has_exported_state(unit))
        emit_outside(&out, unit_add_string(unit, "the caller"), OUTSIDE_NO_CALLBACK, NULL, 0);
    variable_id choice = emit_choice(&out, out.word, false, &client.next_call);
    emit_dispatch(&builder, &out, choice, 0, module->methods->len);
    return client;
}

void client_clear(struct client *client)
{
    g_array_unref(client->supplies);
}

static void choose(struct scenario *scenario, location_id location, int64_t value)
{
    g_array_append_vals(scenario->choices, &(struct choice){(uint64_t)value, location}, 1);
}

static void supply_argument(const struct client *client, struct scenario *scenario,
                            const struct module_call *call, uint32_t index, bool is_strict)
{
    const struct parameter_role *parameter =
        &module_method(client->module, call->method)->parameters[index];
    const struct supply *supply = supply_of(client, call->method, index);
    if (parameter->passing == PASS_CALLBACK)
        choose(scenario, supply->value[true], OUTSIDE_ADDRESS);
    if (!supply->is_outside)
        return;
    bool is_number = parameter->passing == PASS_NUMBER;
    bool is_outside =
        parameter->passing == PASS_RECORD ||
        (is_strict && !(is_number && is_within_limits(parameter, call->values[index])));
    choose(scenario, supply->is_outside, is_outside);
    choose(scenario, supply->value[is_outside], call->values[index]);
    if (is_number)
        return;
    uint64_t element =
        unit_type(client->unit, unit_type(client->unit, parameter->type)->target)->size;
    choose(scenario, supply->size[is_outside], (int64_t)MAX(element, BUFFER_BYTES));
    choose(scenario, supply->count[is_outside], call->values[index] ? CHOSEN_BYTES : 0);
}

struct scenario *client_scenario(const struct client *client, const GArray *calls,
                                 enum strictness strictness)
{
    struct scenario *scenario = scenario_new(client->harness);
    FOR_EACH(const struct module_call, call, calls) {
        bool is_strict =
            strictness &
            (call->method < client->module->opener_count ? STRICT_IN_OPENERS : STRICT_AFTERWARDS);
        choose(scenario, client->next_call, call->method + 1);
        for (uint32_t index = 0;
             index < module_method(client->module, call->method)->parameter_count; index++)
            supply_argument(client, scenario, call, index, is_strict);
    }
    return scenario;
}

GArray *client_calls(const struct client *client, const struct scenario *scenario)
{
    const struct module *module = client->module;
    g_autoptr(GArray) calls = g_array_new(FALSE, TRUE, sizeof(struct module_call));
    struct module_call *call = NULL;
    FOR_EACH(const struct choice, choice, scenario->choices) {
        if (choice->location == client->next_call) {
            wide_bits method = choice->value - 1;
            if (method >= module->methods->len ||
                MIN(method, module->opener_count) != MIN(calls->len, module->opener_count))
                return NULL;
            g_array_append_vals(calls, &(struct module_call){.method = (uint32_t)method}, 1);
            call = &g_array_index(calls, struct module_call, calls->len - 1);
        }
        for (uint32_t index = 0; call && index < MOST_PARAMETERS; index++) {
            const struct supply *supply = supply_of(client, call->method, index);
            if (supply->is_outside &&
                (choice->location == supply->value[0] || choice->location == supply->value[1]))
                call->values[index] = (int64_t)choice->value;
        }
    }
    return calls->len > module->opener_count ? g_steal_pointer(&calls) : NULL;
}

static void spell_argument(GString *text, enum passing passing, int64_t value)
{
    static const char *const words[] = {[PASS_STATE] = "state",
                                        [PASS_STATE_ADDRESS] = "&state",
                                        [PASS_HANDLE] = "result",
                                        [PASS_CALLBACK] = "callback"};
    if (passing == PASS_NUMBER)
        g_string_append_printf(text, "%" G_GINT64_FORMAT, value);
    else if (passing < PASS_BUFFER)
        g_string_append(text, words[passing]);
    else if (value)
        g_string_append_printf(text, "buffer[%u]", (uint8_t)value);
    else
        g_string_append(text, "buffer");
}

char *client_spell(const struct client *client, const struct module_call *call)
{
    const struct method *method = module_method(client->module, call->method);
    GString *text = g_string_new(method->returns_state    ? "state = "
                                 : method->returns_handle ? "result = "
                                                          : "");
    g_string_append(text,
                    unit_string(client->unit, unit_function(client->unit, method->function)->name));
    g_string_append_c(text, '(');
    for (uint32_t index = 0; index < method->parameter_count; index++) {
        g_string_append(text, index ? ", " : "");
        spell_argument(text, method->parameters[index].passing, call->values[index]);
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}
