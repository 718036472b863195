#include "analysis/portfolio/lifetime.h"

#include "analysis/engine/ledger.h"
#include "analysis/modules/census.h"
#include "analysis/modules/operands.h"
#include "analysis/modules/replica.h"
#include "analysis/portfolio/summary.h"
#include "analysis/prepare/preparation.h"

enum {
    WORK_PER_OPERATION = 40 /* with less, a model is hardly built */
};

static bool is_wanted(const struct modular *modular, struct habits *habits, location_id location)
{
    const struct operation *operation = unit_operation(habits->unit, location);
    return operation->opcode == OP_CHECK && ledger_is_open(modular->ledger, operation->detail) &&
           check_reads_statics(habits, location);
}

/* The checks to work on; none unless the harness has every run. */
static GArray *wanted_checks(const struct modular *modular, struct habits *habits, uint64_t work)
{
    const struct unit *unit = habits->unit;
    GArray *wanted = g_array_new(FALSE, FALSE, sizeof(check_id));
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(location_id));
    FOR_EACH(const struct entry_point, entry, modular->program->entries)
        habit_of(habits, entry->function);
    FOR_EACH_ID(function, unit->functions) {
        const GArray *own = habits->of_function[function].locations;
        if (own)
            g_array_append_vals(locations, own->data, own->len);
    }
    FOR_EACH(location_id, location, locations)
        if (operation_yields(unit_operation(unit, *location)))
            return wanted;
    g_autofree bool *is_listed = g_new0(bool, unit->checks->len);
    for (guint index = 0; locations->len <= work / WORK_PER_OPERATION && index < locations->len;
         index++) {
        location_id location = g_array_index(locations, location_id, index);
        check_id check = unit_operation(unit, location)->detail;
        if (is_wanted(modular, habits, location) && !is_listed[check]) {
            is_listed[check] = true;
            g_array_append_val(wanted, check);
        }
    }
    return wanted;
}

static variable_id emit_any_call(struct emitter *out, function_id function)
{
    struct span parameters = unit_function(out->unit, function)->parameters;
    g_autofree variable_id *arguments = g_new0(variable_id, parameters.count + 1);
    for (uint32_t index = 0; index < parameters.count; index++) {
        variable_id parameter = unit_list_item(out->unit, parameters, index);
        arguments[index] = emit_havoc(out, type_of(out->unit, parameter), ORIGIN_OUTSIDE, 0);
    }
    return emit_entry_call(out, function, arguments);
}

/* Between calls, outside code may change all that it can name or has been handed. */
static function_id build_harness(struct unit *unit, const GArray *entries)
{
    struct emitter base = emitter_new(unit);
    struct emitter out = emitter_new_function(&base, "any caller", (struct position){0});
    string_id caller = unit_add_string(unit, "the caller");
    emit_outside(&out, caller, OUTSIDE_NO_CALLBACK, NULL, 0);
    location_id head = emit(&out, (struct operation){.opcode = OP_LOOP});
    FOR_EACH(const struct entry_point, entry, entries) {
        struct emitter other = emit_branch(&out, emit_havoc(&out, out.bit, ORIGIN_INPUT, 0));
        variable_id result = emit_any_call(&out, entry->function);
        emit_outside(&out, caller, OUTSIDE_NO_CALLBACK, &result, result != 0);
        emit_jump(&out, head);
        out = other;
    }
    emit_stop(&out, ENDING_DISCARD, 0);
    return out.function;
}

static void adopt_proofs(const struct modular *modular, const struct task *task, check_id *given)
{
    const struct unit *unit = modular->program->unit;
    g_autofree bool *is_doubtful = g_new0(bool, unit->checks->len);
    g_autofree check_id *leans_on = g_new0(check_id, unit->checks->len);
    FOR_EACH_ID(check, unit->checks) {
        if (task->proved[check])
            ledger_settle(modular->ledger, check, "a module invariant");
        is_doubtful[check] = ledger_verdict(modular->ledger, check) != VERDICT_PROVED;
    }
    summary_find_givens(task, is_doubtful, leans_on);
    FOR_EACH_ID(check, unit->checks)
        if (task->proved[check])
            given[check] = leans_on[check];
}

/* A failure here may rest on any arguments, so the task reports to a ledger of its own. */
static void run_task(const struct modular *modular, const struct program *replica,
                     function_id harness, const GArray *wanted, uint64_t work, check_id *given)
{
    struct results *scratch = results_new();
    struct ledger *ledger = ledger_new(replica, scratch, &modular->supervision->lock);
    FOR_EACH(const check_id, check, wanted)
        ledger_expect(ledger, *check);
    struct options options = *modular->options;
    options.witness_formats = 0;
    struct interpreter *interpreter = replica_interpreter(replica, &modular->supervision->stop);
    struct task *task =
        task_new(replica, &options, harness, wanted, modular->smt, interpreter, ledger);
    schedule_run(task, work, modular->results, modular->supervision);
    adopt_proofs(modular, task, given);
    task_free(task);
    interpreter_free(interpreter);
    ledger_free(ledger);
    results_free(scratch);
}

void prove_over_lifetime(const struct modular *modular, struct habits *habits, uint64_t work,
                         check_id *given)
{
    const struct program *program = modular->program;
    /* Some clauses may be proved from the contracts alone. */
    if (program->contracts || !has_private_state(program->unit))
        return;
    g_autoptr(GArray) wanted = wanted_checks(modular, habits, work);
    if (!wanted->len)
        return;
    struct program *replica = replica_new(program);
    function_id harness = build_harness(replica->unit, program->entries);
    replica_complete(replica);
    run_task(modular, replica, harness, wanted, work, given);
    program_free(replica);
}
