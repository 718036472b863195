/* Functions whose names have a meaning of their own: inputs, assumptions, failures and endings. */
#include <string.h>

#include "analysis/prepare/library.h"

char *constant_text(const struct unit *unit, variable_id pointer)
{
    const struct variable *constant = unit_variable(unit, pointer);
    const struct object *object = unit_object(unit, constant->value_object);
    if (constant->storage != STORAGE_CONSTANT || !(object->flags & OBJECT_READ_ONLY) ||
        object->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK) || object->pointers.count ||
        constant->value_low >= object->size)
        return NULL;
    if (constant->value_low >= object->bytes.count)
        return g_strdup("");
    const char *start = (const char *)unit->bytes->data + object->bytes.first + constant->value_low;
    size_t room = object->bytes.count - constant->value_low;
    bool is_terminated = object->bytes.count < object->size || memchr(start, 0, room);
    return is_terminated ? g_strndup(start, room) : NULL;
}

static bool is_selected(const struct call *call, enum property property)
{
    return call->preparation->options->properties & property;
}

/* A block that was lost earlier is still a leak, but none needs to have been freed. */
static void lower_abort(const struct call *call)
{
    emit_stop(call->out, ENDING_PAUSE, 0);
}

static void fail(const struct call *call, enum check_kind kind)
{
    call_check(call, site_check(call->out->unit, call->site, kind, false),
               emitter_truth(call->out, false), 0, 0);
    emit_stop(call->out, ENDING_DISCARD, 0);
}

static void lower_failed_assertion(const struct call *call)
{
    struct unit *unit = call->out->unit;
    if (!is_selected(call, PROPERTY_ASSERT)) {
        lower_abort(call);
        return;
    }
    /* The expression comes first for glibc and musl, and last for newlib. */
    uint32_t index = strcmp(call_name(call), "__assert_func") ? 0 : 3;
    g_autofree char *text =
        index < call->count ? constant_text(unit, call->arguments[index]) : NULL;
    call->site->name = unit_add_string(unit, text ? text : "0");
    fail(call, CHECK_ASSERT);
}

static variable_id first_argument_holds(const struct call *call)
{
    return call->count ? emit_is_nonzero(call->out, call->arguments[0])
                       : emitter_truth(call->out, true);
}

static void lower_assertion(const struct call *call)
{
    variable_id holds = first_argument_holds(call);
    if (is_selected(call, PROPERTY_ASSERT)) {
        call_check(call, site_check(call->out->unit, call->site, CHECK_ASSERT, false), holds, 0, 0);
    } else {
        struct emitter failing = emit_branch(call->out, holds);
        emit_stop(&failing, ENDING_PAUSE, 0);
    }
    call_yield_any(call, ORIGIN_UNMODELLED);
}

static void lower_assumption(const struct call *call)
{
    emit_assume(call->out, first_argument_holds(call), ASSUME_STATED);
    call_yield_any(call, ORIGIN_UNMODELLED);
}

static void lower_unreachable(const struct call *call)
{
    fail(call, CHECK_UNREACHABLE);
}

static void lower_alloca(const struct call *call)
{
    if (call->count)
        lower_primitive(call, "__vouch_stack");
    else
        lower_unseen_call(call);
}

void emit_exit(struct preparation *preparation, struct emitter *out, struct site *site)
{
    struct unit *unit = preparation->unit;
    struct call call = {.preparation = preparation, .out = out, .site = site};
    if (unit_find_function(unit, "atexit"))
        library_call_helper(&call, "run_exit_handlers", NULL, 0, 0);
    emit_attributed_calls(&call, FUNCTION_DESTRUCTOR);
    emit_stop(out, ENDING_EXIT, 0);
}

/* Outside a whole program, the rest of it may still free what is left. */
static void lower_exit(const struct call *call)
{
    if (call->preparation->main)
        emit_exit(call->preparation, call->out, call->site);
    else
        lower_abort(call);
}

static void lower_immediate_exit(const struct call *call)
{
    emit_stop(call->out, call->preparation->main ? ENDING_EXIT : ENDING_PAUSE, 0);
}

static const struct {
    const char *name;
    void (*lower)(const struct call *call);
    bool needs_hosted;
} meanings[] = {
    {"reach_error", lower_abort, false},
    {"__VERIFIER_error", lower_abort, false},
    {"__VERIFIER_assume", lower_assumption, false},
    {"__VERIFIER_assert", lower_assertion, false},
    {"assert", lower_assertion, true},
    {"__assert_fail", lower_failed_assertion, false},
    {"__assert_func", lower_failed_assertion, false},
    {"__assert", lower_failed_assertion, true},
    {"__builtin_unreachable", lower_unreachable, false},
    {"__builtin_trap", lower_abort, false},
    {"abort", lower_abort, true},
    {"exit", lower_exit, true},
    {"_exit", lower_immediate_exit, true},
    {"_Exit", lower_immediate_exit, true},
    {"alloca", lower_alloca, false},
    {"__builtin_alloca", lower_alloca, false},
};

bool is_error_function(const struct options *options, const char *name)
{
    if (!(options->properties & PROPERTY_UNREACH_CALL))
        return false;
    if (options->error_function)
        return !strcmp(name, options->error_function);
    return !strcmp(name, "reach_error") || !strcmp(name, "__VERIFIER_error");
}

bool lower_special_call(const struct call *call)
{
    const struct unit *unit = call->out->unit;
    const char *name = call_name(call);
    if (is_error_function(call->preparation->options, name)) {
        fail(call, CHECK_UNREACH_CALL);
        return true;
    }
    if (unit_function(unit, call->callee)->entry)
        return false;
    if (g_str_has_prefix(name, "__VERIFIER_nondet_")) {
        lower_input_call(call);
        return true;
    }
    for (size_t index = 0; index < G_N_ELEMENTS(meanings); index++) {
        if (!strcmp(name, meanings[index].name) &&
            (!meanings[index].needs_hosted || unit->header.flags & UNIT_HOSTED)) {
            meanings[index].lower(call);
            return true;
        }
    }
    return false;
}
