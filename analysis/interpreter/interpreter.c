#include "analysis/interpreter/interpreter.h"

#include <string.h>

#include "analysis/interpreter/choices.h"
#include "analysis/interpreter/guess.h"
#include "analysis/interpreter/order.h"
#include "analysis/interpreter/quick.h"

enum {
    DEFAULT_MEMORY_LIMIT = 512 << 20,
    STEPS_BETWEEN_POLLS = 1 << 20,
    STEPS_BEFORE_STRIDES = 1 << 14,
    FIRST_LEAK_TEST = 1 << 12,
    DEATHS_BEFORE_FIRST_COLLECTION = 1 << 12
};

static void sort_variables(struct interpreter *machine)
{
    FOR_EACH_ID(id, machine->unit->variables) {
        const struct variable *variable = unit_variable(machine->unit, id);
        if (variable->storage == STORAGE_CONSTANT) {
            machine->values[id] = memory_constant(&machine->memory, variable);
        } else if (variable->storage == STORAGE_GLOBAL) {
            g_array_append_val(machine->globals, id);
        } else if (variable->name) {
            struct routine *routine = &machine->routines[variable->function];
            if (!routine->named)
                routine->named = g_array_new(FALSE, FALSE, sizeof(variable_id));
            g_array_append_val(routine->named, id);
        }
    }
}

struct interpreter *interpreter_new(const struct program *program, const gint *stop)
{
    const struct unit *unit = program->unit;
    struct interpreter *machine = g_new(struct interpreter, 1);
    *machine = (struct interpreter){.program = program,
                                    .unit = unit,
                                    .stop = stop,
                                    .memory_limit = DEFAULT_MEMORY_LIMIT,
                                    .routines = g_new0(struct routine, unit->functions->len),
                                    .globals = g_array_new(FALSE, FALSE, sizeof(variable_id)),
                                    .kept = g_new0(GArray *, unit->operations->len),
                                    .code = g_new0(struct instruction, unit->operations->len),
                                    .is_in_cycle = g_new0(bool, unit->operations->len),
                                    .is_reached = g_new0(bool, unit->operations->len),
                                    .is_settled = g_new0(bool, unit->checks->len),
                                    .outside = outside_new(program),
                                    .order = order_watch_new(),
                                    .choices = choices_new(unit),
                                    .values = g_new0(struct value, unit->variables->len),
                                    .locals = g_array_new(FALSE, FALSE, sizeof(struct local)),
                                    .latest_local = g_new0(uint32_t, unit->objects->len),
                                    .outside_calls = g_array_new(FALSE, FALSE, sizeof(location_id)),
                                    .pending = g_array_new(FALSE, FALSE, sizeof(instance_id))};
    memory_init(&machine->memory, unit);
    sort_variables(machine);
    FOR_EACH_ID(id, unit->objects)
        machine->has_leak_checks |=
            unit_object(unit, id)->leak_check || unit_object(unit, id)->cleanup_check;
    return machine;
}

static void free_caches(struct interpreter *machine)
{
    for (function_id id = 0; id < machine->unit->functions->len; id++) {
        g_clear_pointer(&machine->routines[id].named, g_array_unref);
        liveness_free(machine->routines[id].liveness);
        detours_free(machine->routines[id].dominance);
    }
    FOR_EACH_ID(location, machine->unit->operations)
        g_clear_pointer(&machine->kept[location], g_array_unref);
}

void interpreter_free(struct interpreter *interpreter)
{
    if (!interpreter)
        return;
    free_caches(interpreter);
    memory_clear(&interpreter->memory);
    outside_free(interpreter->outside);
    order_watch_free(interpreter->order);
    choices_free(interpreter->choices);
    guess_free(interpreter->guesser);
    GArray *arrays[] = {interpreter->globals, interpreter->locals, interpreter->outside_calls,
                        interpreter->pending};
    for (size_t index = 0; index < G_N_ELEMENTS(arrays); index++)
        g_array_unref(arrays[index]);
    void *blocks[] = {interpreter->routines,    interpreter->kept,       interpreter->code,
                      interpreter->is_in_cycle, interpreter->is_reached, interpreter->is_settled,
                      interpreter->is_observed, interpreter->values,     interpreter->latest_local,
                      interpreter->frames,      interpreter->saved,      interpreter};
    for (size_t index = 0; index < G_N_ELEMENTS(blocks); index++)
        g_free(blocks[index]);
}

void machine_start(struct interpreter *machine, function_id harness, uint64_t step_limit)
{
    calls_unwind(machine);
    memory_reset(&machine->memory);
    outside_reset(machine->outside);
    order_stop_watching(machine);
    FOR_EACH(variable_id, id, machine->globals) {
        const struct variable *variable = unit_variable(machine->unit, *id);
        machine->values[*id] = memory_constant(&machine->memory, variable);
        if (variable->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK))
            machine->values[*id].taint = TAINT_OUTSIDE;
    }
    caller_prepare(machine);
    machine->path = machine->choice = machine->choice_depth = 0;
    machine->has_written_foreign = false;
    machine->steps = machine->strided_steps = 0;
    machine->step_limit = step_limit;
    machine->next_leak_test = FIRST_LEAK_TEST;
    machine->deaths_before_collection = DEATHS_BEFORE_FIRST_COLLECTION;
    machine->may_vary = machine->must_restart = machine->is_over = false;
    machine->doubt = 0;
    machine->leaked = 0;
    machine->latest_leak = 0;
    function_id earlier = machine->caller ? machine->caller->earlier : 0;
    machine->next_harness = earlier ? harness : 0;
    calls_enter(machine, earlier ?: harness, NULL);
}

void machine_end(struct interpreter *machine, enum run_end end, check_id check, taint mark)
{
    if (machine->is_over)
        return;
    machine->is_over = true;
    /* An operand that has yet to run could have come first. */
    if (machine->is_watching && end != RUN_EXHAUSTED)
        order_give_up(machine);
    if (end != RUN_FAILED)
        mark = taint_join(machine->doubt, mark);
    mark = taint_join(taint_join(mark, machine->path), blame_choices(machine, check));
    if (end == RUN_FAILED && !(mark & TAINT_OUTSIDE))
        mark = taint_join(mark, detours_taint(machine));
    /* What was unknown from the start has no operation to blame. */
    location_id culprit = mark & TAINT_CULPRIT ? mark & TAINT_CULPRIT : machine->location;
    machine->run = (struct run){
        .end = end,
        .check = check,
        .location = machine->location,
        .dependence = (mark & TAINT_OUTSIDE ? DEPENDS_ON_OUTSIDE : 0) |
                      (mark & (TAINT_UNMODELLED | TAINT_LAYOUT) ? DEPENDS_ON_UNMODELLED : 0),
        .culprit = mark ? culprit : 0,
        .steps = machine->steps - machine->strided_steps,
        .is_only_run = !machine->may_vary && !machine->memory.has_read_uninitialised};
}

void machine_advance(struct interpreter *machine, uint64_t steps)
{
    while (!machine->is_over && machine->steps < steps) {
        uint64_t horizon = MIN(machine->steps + STEPS_BETWEEN_POLLS, machine->next_leak_test);
        quick_run(machine, MIN(horizon, MIN(steps, machine->step_limit)));
        if (!machine->is_over && machine->steps >= STEPS_BEFORE_STRIDES)
            machine_stride(machine, steps);
        if (machine->is_over)
            return;
        bool is_spent = machine->steps >= machine->step_limit;
        if (is_spent || machine->steps >= machine->next_leak_test) {
            reach_test_leaks(machine, false);
            machine->next_leak_test = 2 * machine->steps;
        }
        if (is_spent || (machine->stop && g_atomic_int_get(machine->stop)))
            machine_end(machine, RUN_EXHAUSTED, 0, 0);
    }
}

struct run interpreter_run(struct interpreter *interpreter, const struct scenario *scenario,
                           uint64_t step_limit)
{
    uint64_t steps = 0;
    do {
        choices_follow(interpreter, scenario);
        machine_start(interpreter, scenario->harness, step_limit);
        machine_advance(interpreter, G_MAXUINT64);
        steps += interpreter->run.steps;
    } while (interpreter->must_restart);
    interpreter->run.steps = steps;
    return interpreter->run;
}

struct run interpreter_try(struct interpreter *interpreter, function_id harness, uint64_t attempt,
                           uint64_t step_limit, struct scenario **scenario)
{
    if (!interpreter->guesser)
        interpreter->guesser = guess_new(interpreter->unit);
    struct scenario *record = NULL;
    uint64_t steps = 0;
    uint32_t reached_before = interpreter->reached_count;
    do {
        scenario_free(record);
        record = scenario_new(harness);
        guess_begin(interpreter->guesser, record, attempt);
        choices_guess(interpreter, record);
        machine_start(interpreter, harness, step_limit);
        machine_advance(interpreter, G_MAXUINT64);
        steps += interpreter->run.steps;
    } while (interpreter->must_restart);
    interpreter->run.steps = steps;
    if (interpreter->reached_count > reached_before)
        guess_remember(interpreter->guesser);
    if (interpreter->run.end == RUN_FAILED && scenario)
        *scenario = record;
    else
        scenario_free(record);
    return interpreter->run;
}

void interpreter_doubt(struct interpreter *interpreter, check_id check)
{
    interpreter->doubted = check;
}

void interpreter_settle(struct interpreter *interpreter, check_id check)
{
    interpreter->is_settled[check] = true;
}

void interpreter_limit_memory(struct interpreter *interpreter, uint64_t bytes)
{
    interpreter->memory_limit = bytes;
}

void interpreter_observe(struct interpreter *interpreter, const GArray *locations,
                         interpreter_observer *observer, void *data)
{
    guint count = interpreter->unit->operations->len;
    memset(interpreter->code, 0, count * sizeof *interpreter->code);
    g_clear_pointer(&interpreter->is_observed, g_free);
    interpreter->observer = observer;
    interpreter->observer_data = data;
    if (!observer)
        return;
    interpreter->is_observed = g_new0(bool, count);
    FOR_EACH(const location_id, location, locations)
        interpreter->is_observed[*location] = true;
}

wide_bits interpreter_value(const struct interpreter *interpreter, variable_id variable)
{
    struct value value = interpreter->values[variable];
    if (unit_type_of(interpreter->unit, variable)->kind == TYPE_POINTER)
        return memory_offset(&interpreter->memory, value);
    return value_bits(value);
}
