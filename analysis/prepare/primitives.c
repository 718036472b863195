/* The functions that library/primitives.h declares, each of which is a few operations. */
#include <string.h>

#include "analysis/prepare/library.h"

struct primitive {
    const char *name;
    void (*lower)(const struct call *call, uint32_t detail);
    uint32_t detail;
};

static uint32_t constant_argument(const struct call *call, uint32_t index)
{
    g_assert(is_constant(call->out->unit, call->arguments[index]));
    return (uint32_t)unit_variable(call->out->unit, call->arguments[index])->value_low;
}

/* The compiler may have promoted it to int. */
static variable_id condition(const struct call *call)
{
    return emit_is_nonzero(call->out, call->arguments[0]);
}

static bool is_svcomp(const struct call *call)
{
    return call->preparation->options->svcomp;
}

static void lower_plainly(const struct call *call, uint32_t opcode)
{
    struct operation operation = {.opcode = opcode, .result = call->result};
    memcpy(operation.operands, call->arguments, call->count * sizeof(variable_id));
    if (opcode == OP_FILL)
        operation.operands[1] =
            emit_convert(call->out, call->arguments[1],
                         unit_scalar_type(call->out->unit, TYPE_INTEGER, 8, false));
    emit(call->out, operation);
}

/* The last argument is the operation's detail. */
static void lower_with_detail(const struct call *call, uint32_t opcode)
{
    struct operation operation = {.opcode = opcode,
                                  .result = call->result,
                                  .detail = constant_argument(call, call->count - 1),
                                  .text = call->site->name};
    memcpy(operation.operands, call->arguments, (call->count - 1) * sizeof(variable_id));
    /* A name would present the choice as the result of the call. */
    if (opcode == OP_HAVOC && operation.detail == ORIGIN_INPUT)
        operation.text = 0;
    emit(call->out, operation);
}

static check_id leak_check(const struct call *call, enum property property, enum check_kind kind)
{
    bool is_selected = call->preparation->options->properties & property;
    return is_selected ? site_check(call->out->unit, call->site, kind, false) : 0;
}

static void allocate(const struct call *call, struct object site)
{
    struct emitter *out = call->out;
    /* The least that any C library gives. */
    site.alignment = site.alignment ?: 2 * out->unit->header.pointer_bits / 8;
    site.name = call->site->name;
    site.function = out->function;
    site.position = call->site->position;
    variable_id size = emit_convert(out, call->arguments[0], out->word);
    variable_id block = unit_temporary(out->unit, out->function, out->pointer);
    emit(out, (struct operation){.opcode = OP_ALLOCATE,
                                 .result = block,
                                 .operands = {size},
                                 .detail = unit_add_object(out->unit, site)});
    emit_assign(out, call->result, block);
}

static void lower_heap(const struct call *call, uint32_t flags)
{
    struct object site = {.kind = OBJECT_HEAP, .flags = flags};
    site.leak_check = leak_check(call, PROPERTY_VALID_MEMTRACK, CHECK_LEAK);
    site.cleanup_check = leak_check(call, PROPERTY_VALID_MEMCLEANUP, CHECK_CLEANUP);
    allocate(call, site);
}

static void lower_stack(const struct call *call, uint32_t alignment)
{
    allocate(call, (struct object){.kind = OBJECT_ALLOCA, .alignment = alignment});
}

static void lower_access_check(const struct call *call, uint32_t writes)
{
    struct emitter *out = call->out;
    variable_id pointer = call->arguments[0], size = call->arguments[1];
    variable_id is_empty = emit_value(out, OP_EQUAL, out->bit, size, emitter_size(out, 0));
    variable_id is_valid = emit_value(out, OP_VALID, out->bit, pointer, size);
    call_check(call, site_check(out->unit, call->site, CHECK_DEREFERENCE, writes),
               emit_value(out, OP_OR, out->bit, is_empty, is_valid), pointer, size);
}

static void lower_free_check(const struct call *call, uint32_t kind)
{
    struct emitter *out = call->out;
    call_check(call, site_check(out->unit, call->site, kind, false),
               emit_value(out, OP_FREEABLE, out->bit, call->arguments[0], 0), call->arguments[0],
               0);
}

static void lower_check(const struct call *call, uint32_t kind)
{
    call_check(call, site_check(call->out->unit, call->site, kind, false), condition(call),
               call->count > 1 ? call->arguments[1] : 0, call->count > 2 ? call->arguments[2] : 0);
}

static void lower_assumption(const struct call *call, uint32_t assumption)
{
    emit_assume(call->out, condition(call), assumption);
}

static void lower_failure(const struct call *call, uint32_t origin)
{
    if (is_svcomp(call))
        emit_assign(call->out, call->result, emitter_truth(call->out, false));
    else
        call_yield_any(call, origin);
}

static void lower_is_bounded(const struct call *call, G_GNUC_UNUSED uint32_t detail)
{
    emit_assign(call->out, call->result, emitter_truth(call->out, !is_svcomp(call)));
}

static void lower_reads_errno(const struct call *call, G_GNUC_UNUSED uint32_t detail)
{
    bool reads = library_reads_errno(call->out->unit);
    emit_assign(call->out, call->result, emitter_truth(call->out, reads));
}

static void lower_result(const struct call *call, uint32_t origin)
{
    call_yield_any(call, origin);
}

static void lower_smaller(const struct call *call, G_GNUC_UNUSED uint32_t detail)
{
    variable_id first = call->arguments[0], second = call->arguments[1];
    variable_id is_less = emit_value(call->out, OP_LESS, call->out->bit, first, second);
    emit(call->out, (struct operation){.opcode = OP_SELECT,
                                       .result = call->result,
                                       .operands = {is_less, first, second}});
}

static void lower_main(const struct call *call, G_GNUC_UNUSED uint32_t detail)
{
    struct call direct = *call;
    direct.callee = call->preparation->main;
    lower_call_to_body(&direct);
    emit_exit(call->preparation, call->out, call->site);
}

/* A name also stands for all that start with it, which differ only in their types. */
static const struct primitive primitives[] = {
    {"__vouch_copy", lower_plainly, OP_COPY},
    {"__vouch_fill", lower_plainly, OP_FILL},
    {"__vouch_release", lower_plainly, OP_RELEASE},
    {"__vouch_remaining", lower_plainly, OP_REMAINING},
    {"__vouch_same_object", lower_plainly, OP_SAME_OBJECT},
    {"__vouch_reinterpret", lower_plainly, OP_REINTERPRET},
    {"__vouch_square_root", lower_plainly, OP_SQUARE_ROOT},
    {"__vouch_round", lower_with_detail, OP_ROUND},
    {"__vouch_scramble", lower_with_detail, OP_SCRAMBLE},
    {"__vouch_any", lower_with_detail, OP_HAVOC},
    {"__vouch_heap", lower_heap, 0},
    {"__vouch_zeroed_heap", lower_heap, OBJECT_ZEROED},
    {"__vouch_stack", lower_stack, 0},
    {"__vouch_unaligned_stack", lower_stack, 1},
    {"__vouch_check_read", lower_access_check, false},
    {"__vouch_check_write", lower_access_check, true},
    {"__vouch_check_free", lower_free_check, CHECK_FREE},
    {"__vouch_check_apart", lower_check, CHECK_OVERLAP},
    {"__vouch_check_divisor", lower_check, CHECK_DIVISION},
    {"__vouch_check_fits", lower_check, CHECK_OVERFLOW},
    {"__vouch_assume", lower_assumption, ASSUME_MODEL},
    {"__vouch_allocation_fails", lower_failure, ORIGIN_FAILURE},
    {"__vouch_memory_is_bounded", lower_is_bounded, 0},
    {"__vouch_reads_errno", lower_reads_errno, 0},
    {"__vouch_result", lower_result, ORIGIN_INPUT},
    {"__vouch_smaller", lower_smaller, 0},
    {"__vouch_main", lower_main, 0},
};

void lower_primitive(const struct call *call, const char *name)
{
    for (size_t index = 0; index < G_N_ELEMENTS(primitives); index++) {
        if (g_str_has_prefix(name, primitives[index].name)) {
            primitives[index].lower(call, primitives[index].detail);
            return;
        }
    }
    g_error("a library model calls '%s', which is neither defined nor a primitive", name);
}
