/* Applies the rule for blame to a failing sequence. Runs in which the doubtful arguments count as
   outside values show what flows into the failing operand. */
#include "analysis/interpreter/insight.h"
#include "analysis/modules/chronicle.h"
#include "analysis/modules/dice.h"
#include "analysis/modules/hunt.h"
#include "analysis/modules/operands.h"

enum {
    MOST_CALLS = 32,      /* after those that open the module */
    MOST_EXAMINATIONS = 8 /* of failures at one location */
};

static bool is_users_branch(G_GNUC_UNUSED const struct unit *unit,
                            const struct operation *operation)
{
    return operation->opcode == OP_BRANCH && operation->detail == BRANCH_CONDITION;
}

static bool fails_cleanly(struct hunt *hunt, const GArray *calls, location_id location,
                          enum strictness strictness, int operand)
{
    struct run run = hunt_run(hunt, calls, strictness);
    const struct operation *check = unit_operation(hunt->client->unit, location);
    return run.end == RUN_FAILED && run.location == location &&
           !interpreter_value_depends(hunt->interpreter, check->operands[operand]);
}

static bool gives_fair_capacities(const struct hunt *hunt, const GArray *calls)
{
    for (uint32_t number = 0; number < hunt->client->module->opener_count; number++) {
        const struct method *opener = module_method(hunt->client->module, number);
        for (uint32_t index = 0; index < opener->parameter_count; index++) {
            const struct parameter_role *parameter = &opener->parameters[index];
            int64_t value = g_array_index(calls, struct module_call, number).values[index];
            if (parameter->passing >= PASS_BUFFER ||
                (parameter->passing == PASS_NUMBER && value < FAIR_CAPACITY &&
                 !is_within_limits(parameter, value)))
                return false;
        }
    }
    return true;
}

/* Whether the last call fails there, with nothing outside to explain it and with an operand into
   which only arguments within their limits have flowed. The size of the block that an access misses
   may come from the initialiser's arguments. */
static bool fails_at(struct hunt *hunt, const GArray *calls, location_id location)
{
    if (!fails_cleanly(hunt, calls, location, STRICT_NOWHERE, 0) || hunt->run.dependence ||
        hunt->calls_begun != calls->len || interpreter_was_steered(hunt->interpreter))
        return false;
    return fails_cleanly(hunt, calls, location, STRICT_EVERYWHERE, 0) ||
           (unit_check(hunt->client->unit, hunt->run.check)->kind == CHECK_DEREFERENCE &&
            gives_fair_capacities(hunt, calls) &&
            fails_cleanly(hunt, calls, location, STRICT_AFTERWARDS, 0) &&
            fails_cleanly(hunt, calls, location, STRICT_IN_OPENERS, 1));
}

/* A function that never tests the capacity it was given leaves that to its caller. */
static bool relies_on_capacity(struct hunt *hunt, const GArray *calls, location_id location)
{
    if (fails_cleanly(hunt, calls, location, STRICT_EVERYWHERE, 0))
        return false;
    const struct unit *unit = hunt->client->unit;
    variable_id pointer = unit_operation(unit, location)->operands[1];
    if (wide_sign_extend(interpreter_value(hunt->interpreter, pointer), unit->header.pointer_bits) <
        0)
        return false;
    hunt_observe(hunt, is_users_branch);
    hunt_run(hunt, calls, STRICT_IN_OPENERS);
    hunt_observe(hunt, NULL);
    return !hunt->has_tested_outside_value;
}

/* Takes over the candidate, which replaces the calls if it fails too. */
static bool try_instead(struct hunt *hunt, GArray **calls, GArray *candidate, location_id location)
{
    bool fails = fails_at(hunt, candidate, location);
    g_array_unref(fails ? *calls : candidate);
    *calls = fails ? candidate : *calls;
    return fails;
}

/* Gives each method the same arguments throughout, so that its calls can be told as one. */
static void unify_arguments(struct hunt *hunt, GArray **calls, location_id location)
{
    const struct module *module = hunt->client->module;
    for (uint32_t method = module->opener_count; method < module->methods->len; method++) {
        GArray *candidate = g_array_copy(*calls);
        const struct module_call *first = NULL;
        FOR_EACH(struct module_call, call, candidate)
            if (call->method == method)
                *call = *(first = first ?: call);
        if (first)
            try_instead(hunt, calls, candidate, location);
        else
            g_array_unref(candidate);
    }
}

static void shorten(struct hunt *hunt, GArray **calls, location_id location)
{
    static const guint lengths[] = {32, 16, 8, 4, 2, 1, 2, 1};
    guint first = hunt->client->module->opener_count;
    for (size_t round = 0; round < G_N_ELEMENTS(lengths); round++) {
        guint length = lengths[round];
        for (guint index = first; index + length < (*calls)->len;)
            if (!try_instead(hunt, calls, g_array_remove_range(g_array_copy(*calls), index, length),
                             location))
                index += MAX(length / 2, 1);
        if (length == 4 || round + 1 == G_N_ELEMENTS(lengths))
            unify_arguments(hunt, calls, location);
    }
}

static void report(struct hunt *hunt, const GArray *calls)
{
    struct scenario *scenario = client_scenario(hunt->client, calls, STRICT_NOWHERE);
    struct run run = interpreter_run(hunt->interpreter, scenario, STEPS_PER_RUN);
    struct finding story = {.kind = unit_check(hunt->client->unit, run.check)->kind};
    interpreter_narrate(hunt->interpreter, scenario, run.steps + 1, &story);
    chronicle_retell(hunt->client, calls, &story);
    ledger_record_story(hunt->ledger, hunt->interpreter, scenario, &run, "call sequences", &story);
    scenario_free(scenario);
    hunt->found++;
}

void hunt_examine(struct hunt *hunt, const GArray *failing, const struct run *run)
{
    const struct module *module = hunt->client->module;
    const struct operation *check = unit_operation(hunt->client->unit, run->location);
    enum verdict verdict = ledger_verdict(hunt->ledger, run->check);
    if (check->opcode != OP_CHECK || check->detail != run->check || verdict == VERDICT_VIOLATED ||
        verdict == VERDICT_NOT_ANALYSED || hunt->examinations[run->location] >= MOST_EXAMINATIONS)
        return;
    hunt->examinations[run->location]++;
    uint32_t last = g_array_index(failing, struct module_call, failing->len - 1).method;
    struct sequence_failure failure = {
        run->location, module_method(module, last)->function,
        .is_null = interpreter_points_nowhere(hunt->interpreter, check->operands[1])};
    if (!is_modules_fault(hunt->habits, module, &failure) ||
        !fails_at(hunt, failing, run->location))
        return;
    uint64_t spent = hunt->budget->spent;
    g_autoptr(GArray) calls = copy_calls(failing, failing->len);
    shorten(hunt, &calls, run->location);
    failure.is_in_first_call = calls->len == module->opener_count + 1;
    if (!is_modules_fault(hunt->habits, module, &failure) ||
        relies_on_capacity(hunt, calls, run->location)) {
        hunt->examinations[run->location] = MOST_EXAMINATIONS;
    } else if (calls->len <= module->opener_count + MOST_CALLS) {
        report(hunt, calls);
        hunt->budget->spent = spent; /* so that one warning hides no other */
    }
}

void hunt_confirm(struct hunt *hunt, const GArray *calls)
{
    hunt_observe(hunt, NULL);
    struct run run = hunt_run(hunt, calls, STRICT_NOWHERE);
    if (run.end == RUN_FAILED && ledger_is_open(hunt->ledger, run.check) &&
        unit_operation(hunt->client->unit, run.location)->opcode == OP_CHECK &&
        fails_at(hunt, calls, run.location))
        report(hunt, calls);
}
