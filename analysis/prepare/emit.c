#include "analysis/prepare/emit.h"

#include "analysis/cfa/opcodes.h"

struct emitter emitter_new(struct unit *unit)
{
    uint32_t bits = unit->header.pointer_bits;
    struct emitter emitter = {.unit = unit};
    emitter.bit = unit_scalar_type(unit, TYPE_INTEGER, 1, false);
    emitter.word = unit_scalar_type(unit, TYPE_INTEGER, bits, false);
    emitter.pointer = unit_scalar_type(unit, TYPE_POINTER, bits, false);
    return emitter;
}

static location_id new_end(const struct emitter *emitter)
{
    return unit_add_operation(emitter->unit, (struct operation){.position = emitter->position});
}

struct emitter emitter_replace(const struct emitter *base, function_id function,
                               location_id location)
{
    struct emitter emitter = *base;
    emitter.function = function;
    emitter.position = unit_operation(base->unit, location)->position;
    emitter.end = location;
    *unit_operation(base->unit, location) = (struct operation){.position = emitter.position};
    return emitter;
}

struct emitter emitter_new_function(const struct emitter *base, const char *name,
                                    struct position position)
{
    struct emitter emitter = *base;
    emitter.position = position;
    emitter.end = new_end(&emitter);
    emitter.function =
        unit_add_function(base->unit, (struct function){.name = unit_add_string(base->unit, name),
                                                        .flags = FUNCTION_SYNTHETIC,
                                                        .entry = emitter.end,
                                                        .position = position,
                                                        .end = position});
    return emitter;
}

location_id emit(struct emitter *emitter, struct operation operation)
{
    location_id location = emitter->end;
    emitter->end = new_end(emitter);
    bool ends = operation.opcode == OP_STOP || operation.opcode == OP_RETURN;
    operation.next = ends ? 0 : emitter->end;
    operation.position = emitter->position;
    *unit_operation(emitter->unit, location) = operation;
    return location;
}

void emit_jump(struct emitter *emitter, location_id next)
{
    unit_operation(emitter->unit, emitter->end)->next = next;
}

struct emitter emit_branch(struct emitter *emitter, variable_id condition)
{
    struct emitter otherwise = *emitter;
    otherwise.end = new_end(emitter);
    emit(emitter, (struct operation){.opcode = OP_BRANCH,
                                     .operands = {condition},
                                     .detail = BRANCH_INTERNAL,
                                     .otherwise = otherwise.end});
    return otherwise;
}

void emit_stop(struct emitter *emitter, enum ending ending, variable_id value)
{
    emit(emitter, (struct operation){.opcode = OP_STOP, .operands = {value}, .detail = ending});
}

static variable_id emit_result(struct emitter *emitter, type_id type, struct operation operation)
{
    operation.result = type ? unit_temporary(emitter->unit, emitter->function, type) : 0;
    emit(emitter, operation);
    return operation.result;
}

variable_id emit_value(struct emitter *emitter, enum opcode opcode, type_id type, variable_id first,
                       variable_id second)
{
    return emit_result(emitter, type,
                       (struct operation){.opcode = opcode, .operands = {first, second}});
}

variable_id emit_havoc(struct emitter *emitter, type_id type, enum origin origin, string_id source)
{
    return emit_result(emitter, type,
                       (struct operation){.opcode = OP_HAVOC, .detail = origin, .text = source});
}

variable_id emit_unmodelled(struct emitter *emitter, type_id type, enum unmodelled_reach reach,
                            const char *construct)
{
    return emit_result(emitter, type,
                       (struct operation){.opcode = OP_UNMODELLED,
                                          .detail = reach,
                                          .text = unit_add_string(emitter->unit, construct)});
}

variable_id emit_convert(struct emitter *emitter, variable_id value, type_id type)
{
    struct type from = *unit_type_of(emitter->unit, value), to = *unit_type(emitter->unit, type);
    if (types_agree(&from, &to))
        return value;
    if ((from.kind == TYPE_FLOAT) != (to.kind == TYPE_FLOAT))
        return emit_unmodelled(emitter, type, UNMODELLED_RESULT, "a call with mismatched types");
    if (from.kind != to.kind && from.bits != to.bits)
        value = emit_value(emitter, OP_CONVERT, emitter->word, value, 0);
    return emit_value(emitter, OP_CONVERT, type, value, 0);
}

variable_id emit_is_nonzero(struct emitter *emitter, variable_id value)
{
    if (unit_type_of(emitter->unit, value)->bits == 1)
        return value;
    variable_id zero = unit_constant(emitter->unit, type_of(emitter->unit, value), 0);
    return emit_value(emitter, OP_NOT_EQUAL, emitter->bit, value, zero);
}

void emit_assign(struct emitter *emitter, variable_id target, variable_id value)
{
    if (!target)
        return;
    value = emit_convert(emitter, value, type_of(emitter->unit, target));
    emit(emitter, (struct operation){.opcode = OP_CONVERT, .result = target, .operands = {value}});
}

void emit_assume(struct emitter *emitter, variable_id condition, enum assumption assumption)
{
    emit(emitter,
         (struct operation){.opcode = OP_ASSUME, .operands = {condition}, .detail = assumption});
}

/* An integer as wide as a pointer may be one in disguise. */
static bool can_hold_address(const struct emitter *emitter, variable_id value)
{
    const struct type *type = unit_type_of(emitter->unit, value);
    bool is_wide = type->kind == TYPE_INTEGER && type->bits == emitter->unit->header.pointer_bits;
    if (is_constant(emitter->unit, value))
        return unit_variable(emitter->unit, value)->value_object;
    return type->kind == TYPE_POINTER || is_wide;
}

void emit_outside(struct emitter *emitter, string_id name, uint32_t limits,
                  const variable_id *values, uint32_t count)
{
    g_autofree variable_id *kept = g_new(variable_id, count + 1);
    uint32_t kept_count = 0;
    for (uint32_t index = 0; index < count; index++)
        if (can_hold_address(emitter, values[index]))
            kept[kept_count++] = values[index];
    emit(emitter, (struct operation){.opcode = OP_OUTSIDE,
                                     .arguments = unit_add_list(emitter->unit, kept, kept_count),
                                     .detail = limits,
                                     .text = name});
}
