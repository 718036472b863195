/* Calls of functions that have neither a body nor a model. */
#include <string.h>

#include "analysis/cfa/liveness.h"
#include "analysis/prepare/standard.h"
#include "analysis/prepare/preparation.h"

static uint32_t callee_flags(const struct call *call)
{
    return unit_function(call->out->unit, call->callee)->flags;
}

static void emit_unmodelled_call(const struct call *call, enum unmodelled_reach reach)
{
    struct unit *unit = call->out->unit;
    g_autofree char *construct = g_strdup_printf("the function '%s'", call_name(call));
    emit(call->out,
         (struct operation){.opcode = OP_UNMODELLED,
                            .result = call->result,
                            .arguments = unit_add_list(unit, call->arguments, call->count),
                            .detail = reach,
                            .text = unit_add_string(unit, construct)});
}

/* An input pointer is a plain address. Where accesses are assumed to be valid, every run that
   follows it would be discarded, so one address stands for the pointers to memory outside. */
static void allow_valid_pointer(const struct call *call)
{
    enum {
        STANDS_FOR_OUTSIDE = 0x5a5a5a50
    };
    struct emitter *out = call->out;
    variable_id address =
        unit_constant(out->unit, type_of(out->unit, call->result), STANDS_FOR_OUTSIDE);
    struct emitter plain =
        emit_branch(out, emit_value(out, OP_EQUAL, out->bit, call->result, address));
    call_yield_any(call, ORIGIN_OUTSIDE);
    emit_jump(&plain, out->end);
}

void lower_input_call(const struct call *call)
{
    const struct unit *unit = call->out->unit;
    /* Its implicit type is int, but no definition of it returns more than 0 or 1. */
    if (callee_flags(call) & FUNCTION_UNDECLARED && call->result &&
        !strcmp(call_name(call), "__VERIFIER_nondet_bool")) {
        variable_id truth = emit_havoc(call->out, call->out->bit, ORIGIN_INPUT, call->site->name);
        emit_assign(call->out, call->result,
                    emit_convert(call->out, truth, type_of(unit, call->result)));
        return;
    }
    if (!(callee_flags(call) & FUNCTION_RETURNS_OBJECT) || !call->count) {
        call_yield_any(call, ORIGIN_INPUT);
        if (call->result && is_pointer(unit, call->result) &&
            !(call->preparation->options->properties & PROPERTY_VALID_DEREF))
            allow_valid_pointer(call);
        return;
    }
    uint64_t size = unit_type(unit, unit_type_of(unit, call->arguments[0])->target)->size;
    if (!size) {
        emit_unmodelled_call(call, UNMODELLED_STATE);
        return;
    }
    emit(call->out,
         (struct operation){.opcode = OP_SCRAMBLE,
                            .operands = {call->arguments[0], emitter_size(call->out, size)},
                            .detail = ORIGIN_INPUT,
                            .text = call->site->name});
}

static void append_global_pointers(const struct emitter *out, GArray *pointers)
{
    FOR_EACH_ID(variable, out->unit->variables)
        if (unit_variable(out->unit, variable)->storage == STORAGE_GLOBAL &&
            is_pointer(out->unit, variable))
            g_array_append_val(pointers, variable);
    FOR_EACH_ID(object, out->unit->objects) {
        const struct object *record = unit_object(out->unit, object);
        if (record->kind == OBJECT_STATIC && !(record->flags & OBJECT_READ_ONLY)) {
            variable_id address = emitter_address(out, object);
            g_array_append_val(pointers, address);
        }
    }
}

/* The front end has already made the state arbitrary after a second return. Blocks may also have
   been freed by then, which only outside code can stand for. */
static void lower_returning_twice(const struct call *call)
{
    struct emitter *out = call->out;
    struct unit *unit = out->unit;
    emit_jump(out, call->next);
    struct liveness *liveness = liveness_new(unit, out->function);
    g_autoptr(GArray) pointers = liveness_list(liveness, call->next);
    liveness_free(liveness);
    for (guint index = pointers->len; index--;)
        if (g_array_index(pointers, variable_id, index) == call->result)
            g_array_remove_index(pointers, index);
    append_global_pointers(out, pointers);

    emit_unmodelled_call(call, UNMODELLED_RESULT);
    if (call->result && strstr(call_name(call), "setjmp")) {
        struct emitter first = emit_branch(out, emit_is_nonzero(out, call->result));
        emit_jump(&first, call->next);
    }
    emit_outside(out, call->site->name, OUTSIDE_NO_CALLBACK, (variable_id *)(void *)pointers->data,
                 pointers->len);
}

/* The frames that a jump abandons may hold the last pointer to a block. */
static void lower_long_jump(const struct call *call)
{
    struct emitter *out = call->out;
    if (unit_find_function(out->unit, "malloc") || unit_find_function(out->unit, "calloc") ||
        unit_find_function(out->unit, "realloc") || unit_find_function(out->unit, "strdup"))
        call_check(call, site_check(out->unit, call->site, CHECK_LEAK, false),
                   emit_unmodelled(out, out->bit, UNMODELLED_RESULT, "the function 'longjmp'"), 0,
                   0);
    emit_stop(out, ENDING_PAUSE, 0);
}

static bool has_pointer_argument(const struct call *call)
{
    for (uint32_t index = 0; index < call->count; index++)
        if (is_pointer(call->out->unit, call->arguments[index]))
            return true;
    return false;
}

static bool only_computes(const struct call *call)
{
    uint32_t flags = callee_flags(call);
    return flags & (FUNCTION_PURE | FUNCTION_CONST) && !(flags & FUNCTION_RETURNS_OBJECT);
}

static void lower_outside_call(const struct call *call)
{
    struct emitter *out = call->out;
    uint32_t flags = callee_flags(call);
    uint32_t limits = flags & FUNCTION_LEAF ? OUTSIDE_NO_CALLBACK : 0;
    if (only_computes(call))
        limits |= OUTSIDE_NO_WRITE | OUTSIDE_NO_FREE;
    if (limits || flags & (FUNCTION_NORETURN | FUNCTION_RETURNS_NONNULL))
        call->preparation->reliances |= RELIES_ON_ATTRIBUTES;
    emit_outside(out, call->site->name, limits, call->arguments, call->count);
    call_yield_any(call, ORIGIN_OUTSIDE);
    if (call->result && flags & FUNCTION_RETURNS_NONNULL)
        emit_assume(out, emit_is_nonzero(out, call->result), ASSUME_MODEL);
}

/* Under svcomp the library keeps its meaning, so what has no model is unknown, not an input. */
static void lower_opaque_call(const struct call *call)
{
    if (!has_pointer_argument(call) || only_computes(call)) {
        emit_unmodelled_call(call, UNMODELLED_RESULT);
        return;
    }
    emit_outside(call->out, call->site->name, OUTSIDE_NO_CALLBACK, call->arguments, call->count);
    emit_unmodelled_call(call, UNMODELLED_STATE);
}

void lower_unseen_call(const struct call *call)
{
    const char *name = call_name(call);
    uint32_t flags = callee_flags(call);
    bool is_svcomp = call->preparation->options->svcomp;
    bool is_builtin = g_str_has_prefix(name, "__builtin_") || g_str_has_prefix(name, "__atomic_") ||
                      g_str_has_prefix(name, "__sync_");
    bool starts_concurrency = note_concurrency(call);
    if (flags & FUNCTION_RETURNS_TWICE && call->next)
        lower_returning_twice(call);
    else if (standard_is_long_jump(name))
        lower_long_jump(call);
    else if (starts_concurrency || !(is_builtin || is_svcomp))
        lower_outside_call(call);
    else if (is_builtin || flags & FUNCTION_SYSTEM || standard_has_function(name))
        lower_opaque_call(call);
    else
        lower_input_call(call);
    if (flags & FUNCTION_NORETURN)
        emit_stop(call->out, ENDING_PAUSE, 0);
}
