#include "driver/report/reasoning.h"

#include "analysis/cfa/flow.h"
#include "analysis/explain/explain.h"
#include "analysis/system/process.h"
#include "driver/bounds.h"

enum {
    WORK_PER_VIOLATION = 3000000,
    WORK_PER_CHECK = 300000,
    WORK_PER_FUNCTION = 600000
};

struct selection {
    const struct reasoning *reasoning;
    enum verdict verdict;
};

/* It is asked just before each check, so the work ends on time and keeps what it has. */
static bool is_selected(const struct finding *finding, const void *data)
{
    const struct selection *selection = data;
    return finding->verdict == selection->verdict &&
           g_strcmp0(finding->place.file, selection->reasoning->record->source) == 0 &&
           cpu_seconds_used() < selection->reasoning->seconds;
}

static void explain_all(json_t *explained, const struct program *program,
                        const struct reasoning *reasoning, enum verdict verdict)
{
    struct inquiry inquiry = {is_selected, &(struct selection){reasoning, verdict}, G_MAXINT64,
                              .work_per_check = verdict == VERDICT_VIOLATED ? WORK_PER_VIOLATION
                                                                            : WORK_PER_CHECK};
    json_auto_t *checks = explain_checks(program, reasoning->record->results, &inquiry);
    for (size_t index = 0; index < json_array_size(checks); index++)
        json_object_del(json_array_get(checks, index), "message");
    json_array_extend(explained, checks);
}

json_t *reason_about_violations(const struct program *program, const void *reasoning)
{
    json_t *explained = json_array();
    explain_all(explained, program, reasoning, VERDICT_VIOLATED);
    return json_pack("{so}", "explained", explained);
}

static bool has_loop(const struct unit *unit, function_id function)
{
    g_autoptr(GArray) locations = flow_locations(unit, function);
    FOR_EACH(location_id, location, locations)
        if (unit_operation(unit, *location)->opcode == OP_LOOP)
            return true;
    return false;
}

/* They get a third of the time. */
static json_t *bounds_of(const struct program *program, const struct reasoning *reasoning)
{
    const struct unit *unit = program->unit;
    double start = cpu_seconds_used(), end = start + (reasoning->seconds - start) / 3;
    json_t *bounds = json_object();
    FOR_EACH_ID(id, unit->functions) {
        const struct function *function = unit_function(unit, id);
        if (function->entry &&
            g_str_equal(unit_string(unit, function->position.file), reasoning->record->source) &&
            cpu_seconds_used() < end && has_loop(unit, id))
            json_object_update_new(bounds, loop_bounds(program, unit_string(unit, function->name),
                                                       G_MAXUINT32, WORK_PER_FUNCTION));
    }
    return bounds;
}

json_t *reason_about_the_rest(const struct program *program, const void *reasoning)
{
    json_t *bounds = bounds_of(program, reasoning), *explained = json_array();
    explain_all(explained, program, reasoning, VERDICT_UNKNOWN);
    explain_all(explained, program, reasoning, VERDICT_CONDITIONAL);
    explain_all(explained, program, reasoning, VERDICT_PROVED);
    return json_pack("{soso}", "explained", explained, "bounds", bounds);
}
