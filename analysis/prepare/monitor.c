#include "analysis/prepare/monitor.h"

#include <string.h>

#include "analysis/cfa/flow.h"
#include "analysis/options/properties.h"
#include "analysis/prepare/preparation.h"

static variable_id state_variable(struct preparation *preparation)
{
    struct unit *unit = preparation->unit;
    if (!preparation->witness_state)
        preparation->witness_state = unit_add_variable(
            unit, (struct variable){.type = unit_scalar_type(unit, TYPE_INTEGER, 32, true),
                                    .storage = STORAGE_GLOBAL});
    return preparation->witness_state;
}

bool lower_monitor_call(const struct call *call)
{
    struct emitter *out = call->out;
    if (!call->preparation->options->monitoring ||
        !g_str_has_prefix(call_name(call), MONITOR_PREFIX))
        return false;
    const char *name = call_name(call) + strlen(MONITOR_PREFIX);
    variable_id argument = call->count ? call->arguments[0] : emitter_truth(out, true);
    if (g_str_equal(name, "state"))
        emit_assign(out, call->result, state_variable(call->preparation));
    else if (g_str_equal(name, "move"))
        emit_assign(out, state_variable(call->preparation), argument);
    else if (g_str_equal(name, "assume"))
        emit_assume(out, emit_is_nonzero(out, argument), ASSUME_MODEL);
    else if (g_str_equal(name, "claim"))
        call_check(call, site_check(out->unit, call->site, CHECK_ASSERT, false),
                   emit_is_nonzero(out, argument), 0, 0);
    else
        emit_assign(out, call->result, emit_havoc(out, out->bit, ORIGIN_INPUT, call->site->name));
    return true;
}

bool is_witness_check(const struct preparation *preparation, const struct check *check)
{
    return preparation->options->monitoring &&
           g_str_equal(unit_string(preparation->unit, check->position.file), MONITOR_FILE);
}

static uint64_t rank(uint32_t line, uint32_t column)
{
    return (uint64_t)line << 32 | column;
}

/* An ACSL clause stands in a comment, at which no witness can point. */
static bool covers(const struct unit *unit, const struct goal *goal, const struct check *check)
{
    if (!goal->first.file || property_broken_by(check->kind) == PROPERTY_ACSL)
        return true;
    if (!g_str_equal(goal->first.file, unit_string(unit, check->position.file)))
        return goal->covers_headers;
    uint64_t here = rank(check->position.line, check->position.column ?: goal->first.column);
    return rank(goal->first.line, goal->first.column) <= here &&
           here <= rank(goal->last.line, goal->last.column);
}

static void confine_check(struct preparation *preparation, function_id function,
                          location_id location)
{
    struct unit *unit = preparation->unit;
    struct operation operation = *unit_operation(unit, location);
    struct check check = *unit_check(unit, operation.detail);
    bool is_own = is_witness_check(preparation, &check);
    if (is_own && check.kind == CHECK_ASSERT)
        return;
    struct emitter out = emitter_replace(&preparation->base, function, location);
    variable_id state = state_variable(preparation);
    variable_id counts = 0;
    FOR_EACH(const struct goal, goal, preparation->options->monitoring->goals) {
        if (is_own || !covers(unit, goal, &check))
            continue;
        variable_id is_there = emit_value(&out, OP_EQUAL, out.bit, state,
                                          unit_constant(unit, type_of(unit, state), goal->state));
        counts = counts ? emit_value(&out, OP_OR, out.bit, counts, is_there) : is_there;
    }
    if (counts) {
        struct emitter elsewhere = emit_branch(&out, counts);
        emit(&out, operation);
        emit_jump(&out, operation.next);
        out = elsewhere;
    }
    emit_assume(&out, operation.operands[0], ASSUME_DEFINED);
    emit_jump(&out, operation.next);
}

void confine_checks(struct preparation *preparation)
{
    const struct monitoring *monitoring = preparation->options->monitoring;
    if (!monitoring || !monitoring->goals)
        return;
    FOR_EACH_ID(function, preparation->unit->functions) {
        g_autoptr(GArray) locations = flow_locations(preparation->unit, function);
        FOR_EACH(location_id, location, locations)
            if (unit_operation(preparation->unit, *location)->opcode == OP_CHECK)
                confine_check(preparation, function, *location);
    }
}
