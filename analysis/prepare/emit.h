/* Writes a sequence of operations into a function. The sequence always ends in an OP_NOTHING,
   which the next operation overwrites. */
#ifndef VOUCH_PREPARE_EMIT_H
#define VOUCH_PREPARE_EMIT_H

#include "analysis/cfa/unit.h"

struct emitter {
    struct unit *unit;
    function_id function;
    struct position position;
    location_id end;
    type_id bit, word, pointer;
};

/* An emitter that is not yet anywhere. It is costly, so the others are made from it. */
struct emitter emitter_new(struct unit *unit);
/* Starts in place of the operation at `location`, and at its position. */
struct emitter emitter_replace(const struct emitter *base, function_id function,
                               location_id location);
/* Starts the body of a new synthetic function. */
struct emitter emitter_new_function(const struct emitter *base, const char *name,
                                    struct position position);

/* The emitter fills in the successor and the position. */
location_id emit(struct emitter *emitter, struct operation operation);
/* Ends the sequence: it goes on at `next`. */
void emit_jump(struct emitter *emitter, location_id next);
/* Goes on where `condition` holds, and returns an emitter for where it does not. */
struct emitter emit_branch(struct emitter *emitter, variable_id condition);
/* What is emitted afterwards is unreachable. */
void emit_stop(struct emitter *emitter, enum ending ending, variable_id value);

/* These return a new temporary, or a constant or operand where that will do. */
variable_id emit_value(struct emitter *emitter, enum opcode opcode, type_id type, variable_id first,
                       variable_id second);
variable_id emit_havoc(struct emitter *emitter, type_id type, enum origin origin, string_id source);
variable_id emit_unmodelled(struct emitter *emitter, type_id type, enum unmodelled_reach reach,
                            const char *construct);
/* Between any two scalar types, as a call with mismatched types passes a value. */
variable_id emit_convert(struct emitter *emitter, variable_id value, type_id type);
variable_id emit_is_nonzero(struct emitter *emitter, variable_id value);

/* Nothing happens when there is no target. */
void emit_assign(struct emitter *emitter, variable_id target, variable_id value);
void emit_assume(struct emitter *emitter, variable_id condition, enum assumption assumption);
/* Passes on those of the values that can hold an address. */
void emit_outside(struct emitter *emitter, string_id name, uint32_t limits,
                  const variable_id *values, uint32_t count);

static inline variable_id emitter_truth(const struct emitter *emitter, bool truth)
{
    return unit_constant(emitter->unit, emitter->bit, truth);
}

static inline variable_id emitter_size(const struct emitter *emitter, uint64_t size)
{
    return unit_constant(emitter->unit, emitter->word, size);
}

static inline variable_id emitter_address(const struct emitter *emitter, object_id object)
{
    return unit_address_constant(emitter->unit, emitter->pointer, object, 0);
}

static inline type_id type_of(const struct unit *unit, variable_id variable)
{
    return unit_variable(unit, variable)->type;
}

static inline bool is_constant(const struct unit *unit, variable_id variable)
{
    return unit_variable(unit, variable)->storage == STORAGE_CONSTANT;
}

static inline bool is_pointer(const struct unit *unit, variable_id variable)
{
    return unit_type_of(unit, variable)->kind == TYPE_POINTER;
}

#endif
