#include "analysis/modules/invariants.h"

#include "analysis/modules/walk.h"

enum {
    BUILD_WORK = 60000,
    DEEP_WORK = 1500000
};

static void assume_order(struct emitter *out, variable_id lesser, variable_id greater)
{
    emit_assume(out, emit_value(out, OP_LESS_EQUAL, out->bit, lesser, greater), ASSUME_MODEL);
}

static void assume_fact(const struct emitter *base, const struct range_fact *fact)
{
    struct unit *unit = base->unit;
    type_id id = type_of(unit, fact->variable);
    struct type type = *unit_type(unit, id);
    if (type.bits > RANGE_WIDEST || range_is_empty(&fact->range))
        return;
    struct progression hull = range_hull(&fact->range, type.is_signed);
    bool has_least = hull.low > type_least(type.bits, type.is_signed);
    bool has_greatest = hull.high < type_greatest(type.bits, type.is_signed);
    if (!has_least && !has_greatest)
        return;
    struct function function = *unit_function(unit, fact->function);
    struct operation before = *unit_operation(unit, fact->location);
    location_id start = unit_add_operation(
        unit, (struct operation){.position = fact->location ? before.position : function.position});
    struct emitter out = emitter_replace(base, fact->function, start);
    if (has_least)
        assume_order(&out, unit_constant(unit, id, (wide_bits)hull.low), fact->variable);
    if (has_greatest)
        assume_order(&out, fact->variable, unit_constant(unit, id, (wide_bits)hull.high));
    emit_jump(&out, fact->location ? before.next : function.entry);
    if (fact->location)
        unit_operation(unit, fact->location)->next = start;
    else
        unit_function(unit, fact->function)->entry = start;
}

void assume_module_invariants(struct preparation *preparation)
{
    const struct options *options = preparation->options;
    struct program *program = preparation->program;
    program->has_every_entry = !options->entries && !options->svcomp && !options->monitoring &&
                               !preparation->concurrent->len && !preparation->has_threads;
    struct cells *cells = program->has_every_entry && program_has_callbacks(program)
                              ? cells_find(program->unit)
                              : NULL;
    if (!cells)
        return;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(function_id));
    FOR_EACH(struct entry_point, entry, program->entries)
        g_array_append_vals(entries, entry->harness ? &entry->harness : &entry->function, 1);
    g_autoptr(GArray) facts =
        walk_module(cells, entries, options->effort == EFFORT_DEEP ? DEEP_WORK : BUILD_WORK);
    cells_free(cells);
    FOR_EACH(struct range_fact, fact, facts)
        assume_fact(&preparation->base, fact);
}
