#include "analysis/sharing/counterexample.h"

#include "analysis/contracts/contracts.h"
#include "analysis/modules/sequences.h"

enum {
    HALF_BITS = 64
};

static GVariant *pack_caller(const struct caller *caller)
{
    if (!caller)
        return NULL;
    GVariantBuilder blocks, values;
    g_variant_builder_init(&blocks, G_VARIANT_TYPE("a(ttu)"));
    g_variant_builder_init(&values, G_VARIANT_TYPE("a(tttuuub)"));
    FOR_EACH(const struct caller_block, block, caller->blocks)
        g_variant_builder_add(&blocks, "(ttu)", block->address, block->size, block->name);
    FOR_EACH(const struct caller_value, value, caller->values)
        g_variant_builder_add(&values, "(tttuuub)", (uint64_t)value->bits,
                              (uint64_t)(value->bits >> HALF_BITS), value->address, value->object,
                              value->global, value->size, (gboolean)value->is_pointer);
    return g_variant_new("(ua(ttu)a(tttuuub))", caller->earlier, &blocks, &values);
}

/* A run may make millions of choices, so these two go as arrays of records and not one by one. */
struct packed_choice {
    uint64_t low, high;
    uint32_t location, padding;
};

struct packed_byte {
    uint64_t offset;
    uint32_t allocation;
    uint8_t value, padding[3];
};

static GVariant *pack_choices(const GArray *choices)
{
    g_autofree struct packed_choice *packed = g_new(struct packed_choice, choices->len);
    size_t count = 0;
    FOR_EACH(const struct choice, choice, choices)
        packed[count++] = (struct packed_choice){
            (uint64_t)choice->value, (uint64_t)(choice->value >> HALF_BITS), choice->location, 0};
    return g_variant_new_fixed_array(G_VARIANT_TYPE("(ttu)"), packed, count, sizeof *packed);
}

static GVariant *pack_bytes(const GArray *bytes)
{
    g_autofree struct packed_byte *packed = g_new(struct packed_byte, bytes->len);
    size_t count = 0;
    FOR_EACH(const struct initial_byte, byte, bytes)
        packed[count++] = (struct packed_byte){byte->offset, byte->allocation, byte->value, {0}};
    return g_variant_new_fixed_array(G_VARIANT_TYPE("(tuy)"), packed, count, sizeof *packed);
}

GVariant *counterexample_pack(uint32_t finding, const struct scenario *scenario, uint64_t steps)
{
    return g_variant_new("(utu**m@(ua(ttu)a(tttuuub)))", finding, steps, scenario->harness,
                         pack_choices(scenario->choices), pack_bytes(scenario->initial_bytes),
                         pack_caller(scenario->caller));
}

uint32_t counterexample_finding(GVariant *counterexample)
{
    guint32 finding = 0;
    g_variant_get_child(counterexample, 0, "u", &finding);
    return finding;
}

static void unpack_caller(GVariant *packed, struct caller *caller)
{
    g_autoptr(GVariantIter) blocks = NULL;
    g_autoptr(GVariantIter) values = NULL;
    g_variant_get(packed, "(ua(ttu)a(tttuuub))", &caller->earlier, &blocks, &values);
    struct caller_block block = {0};
    while (g_variant_iter_next(blocks, "(ttu)", &block.address, &block.size, &block.name))
        g_array_append_val(caller->blocks, block);
    struct caller_value value = {0};
    guint64 low = 0, high = 0;
    gboolean is_pointer = FALSE;
    while (g_variant_iter_next(values, "(tttuuub)", &low, &high, &value.address, &value.object,
                               &value.global, &value.size, &is_pointer)) {
        value.bits = (wide_bits)high << HALF_BITS | low;
        value.is_pointer = is_pointer;
        g_array_append_val(caller->values, value);
    }
}

static struct scenario *unpack_scenario(GVariant *counterexample, uint64_t *steps)
{
    struct scenario *scenario = scenario_new(0);
    g_autoptr(GVariant) choices = NULL;
    g_autoptr(GVariant) bytes = NULL;
    g_autoptr(GVariant) caller = NULL;
    g_variant_get(counterexample, "(utu**m*)", NULL, steps, &scenario->harness, &choices, &bytes,
                  &caller);
    gsize count = 0;
    const struct packed_choice *choice = g_variant_get_fixed_array(choices, &count, sizeof *choice);
    for (; count--; choice++)
        g_array_append_vals(
            scenario->choices,
            &(struct choice){(wide_bits)choice->high << HALF_BITS | choice->low, choice->location},
            1);
    const struct packed_byte *byte = g_variant_get_fixed_array(bytes, &count, sizeof *byte);
    for (; count--; byte++)
        g_array_append_vals(scenario->initial_bytes,
                            &(struct initial_byte){byte->offset, byte->allocation, byte->value}, 1);
    if (caller)
        unpack_caller(caller, scenario_caller(scenario));
    return scenario;
}

/* A run that starts anywhere else shows nothing. */
static bool is_start(const struct program *program, function_id harness)
{
    FOR_EACH(const struct entry_point, entry, program->entries)
        if (entry->harness == harness)
            return !entry->is_callback;
    if (program->contracts)
        FOR_EACH(const struct probe, probe, program->contracts->probes)
            if (probe->harness == harness)
                return true;
    return false;
}

static bool is_possible_caller(const struct program *program, const struct caller *caller)
{
    const struct unit *unit = program->unit;
    FOR_EACH(const struct caller_block, block, caller->blocks)
        if (block->name >= unit->strings->len)
            return false;
    FOR_EACH(const struct caller_value, value, caller->values)
        if (value->object >= unit->objects->len || value->global >= unit->variables->len ||
            value->size > sizeof value->bits ||
            (value->object && unit_object(unit, value->object)->kind != OBJECT_STATIC) ||
            (value->global && unit_variable(unit, value->global)->storage != STORAGE_GLOBAL))
            return false;
    return !caller->earlier || is_start(program, caller->earlier);
}

static bool is_claimed(const struct unit *unit, check_id id, const struct finding *claim)
{
    const struct check *check = unit_check(unit, id);
    return check->kind == claim->kind && check->position.line == claim->place.line &&
           check->position.column == claim->place.column &&
           g_strcmp0(unit_string(unit, check->position.file), claim->place.file) == 0;
}

static bool is_told_leak(const struct replayer *replayer, check_id check)
{
    enum check_kind kind = unit_check(replayer->program->unit, check)->kind;
    return (kind == CHECK_LEAK || kind == CHECK_CLEANUP) &&
           ledger_verdict(replayer->ledger, check) == VERDICT_VIOLATED;
}

/* The worker's run has passed over the leaks that it had found before. */
static void replay_run(struct replayer *replayer, const struct scenario *scenario, uint64_t steps,
                       const struct finding *claim)
{
    if (!replayer->interpreter) {
        replayer->interpreter = interpreter_new(replayer->program, replayer->stop);
        interpreter_limit_memory(replayer->interpreter, replayer->memory_bytes);
    }
    const struct unit *unit = replayer->program->unit;
    struct run run = interpreter_run(replayer->interpreter, scenario, steps);
    check_id settled = 0;
    while (run.end == RUN_FAILED && run.check != settled && is_told_leak(replayer, run.check)) {
        interpreter_settle(replayer->interpreter, settled = run.check);
        run = interpreter_run(replayer->interpreter, scenario, steps);
    }
    /* Only the search for blame gives a run a caller, and it has applied the rules of blame. */
    if (scenario->caller)
        run.dependence &= ~DEPENDS_ON_OUTSIDE;
    g_autofree char *engine = g_strdup(claim->engine);
    if (run.end == RUN_FAILED && !run.dependence && is_claimed(unit, run.check, claim))
        ledger_record_failure(replayer->ledger, replayer->interpreter, scenario, &run, engine);
    if (settled)
        replayer_clear(replayer);
}

void counterexample_replay(struct replayer *replayer, GVariant *counterexample,
                           const struct finding *claim)
{
    const struct program *program = replayer->program;
    uint64_t steps = 0;
    struct scenario *scenario = unpack_scenario(counterexample, &steps);
    if (scenario->harness >= program->unit->functions->len)
        replay_failing_sequence(program, replayer->ledger, scenario);
    else if (is_start(program, scenario->harness) &&
             (!scenario->caller || is_possible_caller(program, scenario->caller)))
        replay_run(replayer, scenario, steps, claim);
    scenario_free(scenario);
}

void replayer_clear(struct replayer *replayer)
{
    g_clear_pointer(&replayer->interpreter, interpreter_free);
}
