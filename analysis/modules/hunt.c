#include "analysis/modules/hunt.h"

#include "analysis/interpreter/insight.h"

enum {
    STEPS_PER_WORK = 8,
    WORK_PER_RUN = 8
};

static void note_novelty(struct hunt *hunt, const struct interpreter *interpreter)
{
    if (interpreter_coverage(interpreter) > hunt->coverage)
        hunt->novel_calls = hunt->calls_begun;
    hunt->coverage = interpreter_coverage(interpreter);
}

static void observe(void *data, const struct interpreter *interpreter, location_id location)
{
    struct hunt *hunt = data;
    const struct operation *operation = unit_operation(hunt->client->unit, location);
    if (location == hunt->client->next_call) {
        note_novelty(hunt, interpreter);
        hunt->calls_begun++;
        hunt->has_tested_outside_value = false;
    } else if (operation->opcode == OP_BRANCH) {
        hunt->has_tested_outside_value |=
            interpreter_value_depends(interpreter, operation->operands[0]);
    } else {
        g_hash_table_add(hunt->writes, GUINT_TO_POINTER(location));
    }
}

struct run hunt_run(struct hunt *hunt, const GArray *calls, enum strictness strictness)
{
    struct scenario *scenario = client_scenario(hunt->client, calls, strictness);
    hunt->calls_begun = hunt->novel_calls = 0;
    struct run run = interpreter_run(hunt->interpreter, scenario, STEPS_PER_RUN);
    scenario_free(scenario);
    budget_spend(hunt->budget, WORK_PER_RUN + run.steps / STEPS_PER_WORK);
    return hunt->run = run;
}

GArray *copy_calls(const GArray *calls, guint count)
{
    GArray *copy = g_array_new(FALSE, FALSE, sizeof(struct module_call));
    return calls ? g_array_append_vals(copy, calls->data, MIN(count, calls->len)) : copy;
}

void hunt_observe(struct hunt *hunt,
                  bool (*is_wanted)(const struct unit *, const struct operation *))
{
    const struct unit *unit = hunt->habits->unit;
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(location_id));
    g_array_append_val(locations, hunt->client->next_call);
    for (location_id location = 1; is_wanted && location < unit->operations->len; location++)
        if (is_wanted(unit, unit_operation(unit, location)))
            g_array_append_val(locations, location);
    interpreter_observe(hunt->interpreter, locations, observe, hunt);
}
