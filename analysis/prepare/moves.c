#include "analysis/prepare/moves.h"

#include "analysis/cfa/flow.h"

object_id add_object_for(struct unit *unit, struct variable variable)
{
    uint32_t size = (uint32_t)unit_type(unit, variable.type)->size;
    struct object object = {.size = size,
                            .kind = OBJECT_STATIC,
                            .linkage = variable.linkage,
                            .alignment = size,
                            .name = variable.name,
                            .type = variable.type,
                            .position = variable.position};
    if (variable.value_object) {
        struct relocation pointer = {.address = unit_address_constant(unit, variable.type,
                                                                      variable.value_object,
                                                                      variable.value_low)};
        object.pointers = (struct span){unit_add_relocation(unit, pointer), 1};
    } else {
        uint8_t bytes[sizeof(wide_bits)];
        for (uint32_t index = 0; index < size; index++)
            bytes[index] = (uint8_t)(variable_value(&variable) >> 8 * index);
        object.bytes = unit_add_bytes(unit, bytes, size);
    }
    return unit_add_object(unit, object);
}

/* By variable: its new address, or none. */
struct moves {
    const variable_id *addresses;
    variable_id count;
};

static variable_id address_for(const struct moves *moves, variable_id variable)
{
    return variable < moves->count ? moves->addresses[variable] : 0;
}

/* A _Bool takes up a whole byte. */
static type_id stored_type(struct unit *unit, variable_id variable)
{
    return unit_type_of(unit, variable)->bits == 1 ? unit_scalar_type(unit, TYPE_INTEGER, 8, false)
                                                   : type_of(unit, variable);
}

static variable_id loaded(struct emitter *out, const struct moves *moves, variable_id variable)
{
    variable_id address = address_for(moves, variable);
    if (!address)
        return variable;
    variable_id value = emit_value(out, OP_LOAD, stored_type(out->unit, variable), address, 0);
    return emit_convert(out, value, type_of(out->unit, variable));
}

static bool mentions_moved(const struct unit *unit, const struct moves *moves,
                           const struct operation *operation)
{
    bool mentions = address_for(moves, operation->result);
    for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
        mentions |= address_for(moves, operation->operands[index]) != 0;
    for (uint32_t index = 0; index < operation->arguments.count; index++)
        mentions |= address_for(moves, unit_list_item(unit, operation->arguments, index)) != 0;
    return mentions;
}

static void rewrite(struct emitter *out, const struct moves *moves, struct operation operation)
{
    struct unit *unit = out->unit;
    for (size_t index = 0; index < G_N_ELEMENTS(operation.operands); index++)
        operation.operands[index] = loaded(out, moves, operation.operands[index]);
    g_autofree variable_id *arguments = g_new(variable_id, operation.arguments.count);
    for (uint32_t index = 0; index < operation.arguments.count; index++) {
        variable_id argument = unit_list_item(unit, operation.arguments, index);
        arguments[index] = operation.opcode == OP_LOOP || operation.opcode == OP_LABEL
                               ? address_for(moves, argument) ?: argument
                               : loaded(out, moves, argument);
    }
    operation.arguments = unit_add_list(unit, arguments, operation.arguments.count);
    variable_id target = operation.result, address = address_for(moves, target);
    if (!address) {
        *unit_operation(unit, out->end) = operation;
        return;
    }
    operation.result = unit_temporary(unit, out->function, type_of(unit, target));
    emit(out, operation);
    variable_id value = emit_convert(out, operation.result, stored_type(unit, target));
    emit(out, (struct operation){.opcode = OP_STORE,
                                 .operands = {address, value},
                                 .text = unit_variable(unit, target)->name});
    emit_jump(out, operation.next);
}

void move_into_memory(const struct emitter *base, const variable_id *addresses, variable_id count)
{
    struct unit *unit = base->unit;
    struct moves moves = {addresses, count};
    FOR_EACH_ID(function, unit->functions) {
        g_autoptr(GArray) locations = flow_locations(unit, function);
        FOR_EACH(location_id, location, locations) {
            struct operation operation = *unit_operation(unit, *location);
            if (!mentions_moved(unit, &moves, &operation))
                continue;
            struct emitter out = emitter_replace(base, function, *location);
            rewrite(&out, &moves, operation);
        }
    }
    FOR_EACH(struct word_binding, binding, unit->bindings)
        if (binding->kind == BINDING_VARIABLE && address_for(&moves, binding->value))
            *binding = (struct word_binding){BINDING_OBJECT, binding->name,
                                             address_for(&moves, binding->value), binding->type};
}
