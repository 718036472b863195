#include "analysis/modules/sequences.h"

#include "analysis/interpreter/insight.h"
#include "analysis/modules/chronicle.h"
#include "analysis/modules/dice.h"
#include "analysis/modules/operands.h"
#include "analysis/modules/replica.h"

enum {
    MOST_CALLS = 32, /* in a warning, after those that open the module */
    /* A longer sequence is often one with idle calls, which shortening removes. */
    CALLS_TRIED = 48,
    LONGEST_START = 64,
    STEPS_PER_RUN = 12000,
    STEPS_PER_WORK = 8,
    WORK_PER_RUN = 8,
    OPENINGS_TRIED = 12,
    MOST_EXAMINATIONS = 8, /* of failures at one location */
    /* The search ends once this part of its budget has brought nothing new. */
    PATIENCE_DIVISOR = 3,
    WASTE_FACTOR = 8 /* for a run that rests on outside code, and so can show nothing */
};

struct hunt {
    struct habits *habits;
    struct ledger *ledger;
    struct budget *budget;
    struct interpreter *interpreter;
    const struct client *client;
    GRand *random;
    GPtrArray *starts;     /* arrays of struct module_call from which to go on; the first open */
    GPtrArray *leads;      /* likewise, but each is tried once, and before those */
    uint8_t *examinations; /* by location */
    uint32_t found;
    uint64_t idle_work;
    /* What the observer saw of the latest run. */
    guint calls_begun, novel_calls;
    uint32_t coverage;
    GHashTable *writes; /* a set of location_id */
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
    if (location != hunt->client->next_call) {
        g_hash_table_add(hunt->writes, GUINT_TO_POINTER(location));
        return;
    }
    note_novelty(hunt, interpreter);
    hunt->calls_begun++;
}

static struct run run_calls(struct hunt *hunt, const GArray *calls, bool is_strict)
{
    struct scenario *scenario = client_scenario(hunt->client, calls, is_strict);
    hunt->calls_begun = hunt->novel_calls = 0;
    struct run run = interpreter_run(hunt->interpreter, scenario, STEPS_PER_RUN);
    scenario_free(scenario);
    budget_spend(hunt->budget, WORK_PER_RUN + run.steps / STEPS_PER_WORK);
    return run;
}

static GArray *copy_calls(const GArray *calls, guint count)
{
    GArray *copy = g_array_new(FALSE, FALSE, sizeof(struct module_call));
    return calls ? g_array_append_vals(copy, calls->data, MIN(count, calls->len)) : copy;
}

static void observe_locations(struct hunt *hunt, bool with_writes)
{
    const struct unit *unit = hunt->client->unit;
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(location_id));
    g_array_append_val(locations, hunt->client->next_call);
    for (location_id location = 1; with_writes && location < hunt->habits->unit->operations->len;
         location++) {
        const struct operation *operation = unit_operation(unit, location);
        if ((operation->opcode >= OP_STORE && operation->opcode <= OP_FILL) ||
            unit_variable(unit, operation->result)->storage == STORAGE_GLOBAL)
            g_array_append_val(locations, location);
    }
    interpreter_observe(hunt->interpreter, locations, observe, hunt);
}

/* An initialiser that refuses its arguments writes less than one that accepts them. */
static void find_openings(struct hunt *hunt)
{
    const struct module *module = hunt->client->module;
    guint most_writes = module->opener_count > 0;
    observe_locations(hunt, true);
    for (int attempt = 0; attempt < OPENINGS_TRIED && budget_left(hunt->budget); attempt++) {
        g_autoptr(GArray) calls = copy_calls(NULL, 0);
        dice_open(hunt->random, hunt->client->unit, module, calls);
        g_hash_table_remove_all(hunt->writes);
        struct run run = run_calls(hunt, calls, false);
        guint writes = g_hash_table_size(hunt->writes);
        if (run.end != RUN_FINISHED || run.dependence || hunt->calls_begun <= calls->len ||
            interpreter_was_steered(hunt->interpreter) || writes < most_writes)
            continue;
        if (writes > most_writes)
            g_ptr_array_set_size(hunt->starts, 0);
        most_writes = writes;
        g_ptr_array_add(hunt->starts, g_steal_pointer(&calls));
    }
    observe_locations(hunt, false);
}

/* Whether the last call fails there, with nothing outside to explain it and with an operand into
   which only arguments within their limits have flowed. */
static bool fails_at(struct hunt *hunt, const GArray *calls, location_id location)
{
    struct run run = run_calls(hunt, calls, false);
    if (run.end != RUN_FAILED || run.location != location || run.dependence ||
        hunt->calls_begun != calls->len || interpreter_was_steered(hunt->interpreter))
        return false;
    run = run_calls(hunt, calls, true);
    return run.end == RUN_FAILED && run.location == location &&
           !interpreter_value_depends(hunt->interpreter,
                                      unit_operation(hunt->client->unit, location)->operands[0]);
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
    struct scenario *scenario = client_scenario(hunt->client, calls, false);
    struct run run = interpreter_run(hunt->interpreter, scenario, STEPS_PER_RUN);
    struct finding story = {.kind = unit_check(hunt->client->unit, run.check)->kind};
    interpreter_narrate(hunt->interpreter, scenario, run.steps + 1, &story);
    chronicle_retell(hunt->client, calls, &story);
    ledger_record_story(hunt->ledger, hunt->interpreter, scenario, &run, "call sequences", &story);
    scenario_free(scenario);
    hunt->found++;
}

/* The run has just failed in the last of the calls. */
static void examine(struct hunt *hunt, const GArray *failing, const struct run *run)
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
    if (!is_modules_fault(hunt->habits, module, &failure)) {
        hunt->examinations[run->location] = MOST_EXAMINATIONS;
    } else if (calls->len <= module->opener_count + MOST_CALLS) {
        report(hunt, calls);
        hunt->budget->spent = spent; /* so that one warning hides no other */
    }
}

/* Leads that repeat the call after the first `count`, with each of its limits as an argument. */
static void add_variants(struct hunt *hunt, const GArray *calls, guint count,
                         struct module_call call)
{
    const struct method *method = module_method(hunt->client->module, call.method);
    for (uint32_t index = 0; method->role == METHOD_WORKS && index < method->parameter_count;
         index++)
        for (uint32_t limit = 0; limit < method->parameters[index].limit_count; limit++) {
            struct module_call variant = call;
            variant.values[index] = method->parameters[index].limits[limit];
            g_ptr_array_add(hunt->leads,
                            g_array_append_vals(copy_calls(calls, count), &variant, 1));
        }
}

/* A sequence is worth going on from when it has reached new code. */
static void keep_if_novel(struct hunt *hunt, const GArray *calls)
{
    guint count = hunt->novel_calls;
    if (count <= hunt->client->module->opener_count || count > MIN(calls->len, LONGEST_START))
        return;
    struct module_call last = g_array_index(calls, struct module_call, count - 1);
    hunt->idle_work = 0;
    g_ptr_array_add(hunt->starts, copy_calls(calls, count));
    add_variants(hunt, calls, count - 1, last);
    add_variants(hunt, calls, count, last);
}

/* A sequence that fails goes on without its last call, so that no failure hides another. */
static void try_sequence(struct hunt *hunt, const GArray *start, guint count)
{
    const struct module *module = hunt->client->module;
    g_autoptr(GArray) calls = copy_calls(start, start->len);
    dice_extend(hunt->random, hunt->client->unit, module, calls, count);
    uint64_t spent = hunt->budget->spent;
    struct run run = run_calls(hunt, calls, false);
    guint begun = hunt->calls_begun;
    hunt->idle_work += (hunt->budget->spent - spent) * (run.dependence ? WASTE_FACTOR : 1);
    hunt->coverage = interpreter_coverage(hunt->interpreter);
    if (run.dependence)
        return;
    keep_if_novel(hunt, calls);
    if (run.end != RUN_FAILED || begun <= module->opener_count || begun > calls->len)
        return;
    examine(hunt, g_array_set_size(calls, begun), &run);
    if (begun < CALLS_TRIED && g_rand_int_range(hunt->random, 0, 3))
        g_ptr_array_add(hunt->leads, copy_calls(calls, begun - 1));
}

static void hunt_in(struct hunt *hunt, uint64_t patience)
{
    hunt->idle_work = 0;
    g_ptr_array_set_size(hunt->starts, 0);
    g_ptr_array_set_size(hunt->leads, 0);
    find_openings(hunt);
    while (hunt->starts->len && budget_left(hunt->budget) && hunt->idle_work < patience) {
        bool follows_lead = hunt->leads->len && g_rand_int_range(hunt->random, 0, 4);
        g_autoptr(GArray) start = follows_lead
                                      ? g_ptr_array_steal_index(hunt->leads, hunt->leads->len - 1)
                                      : g_array_ref(hunt->starts->pdata[g_rand_int_range(
                                            hunt->random, 0, (int)hunt->starts->len)]);
        bool is_long = g_rand_int_range(hunt->random, 0, follows_lead ? 4 : 2) == 0;
        try_sequence(hunt, start, is_long ? CALLS_TRIED : CALLS_TRIED / 8);
    }
}

static void hunt_in_all(struct hunt *hunt, const struct program *program, const GArray *modules)
{
    struct program *replica = replica_new(program);
    g_autofree struct client *clients = g_new(struct client, modules->len);
    for (guint index = 0; index < modules->len; index++)
        clients[index] = client_new(replica->unit, &g_array_index(modules, struct module, index));
    replica_complete(replica);
    hunt->interpreter = replica_interpreter(replica, hunt->budget->stop);
    g_autofree uint8_t *examinations = hunt->examinations =
        g_new0(uint8_t, replica->unit->operations->len);
    uint64_t limit = hunt->budget->limit;
    for (guint index = 0; index < modules->len; index++) {
        hunt->client = &clients[index];
        hunt->budget->limit = limit;
        hunt->budget->limit =
            hunt->budget->spent + budget_left(hunt->budget) / (modules->len - index);
        hunt_in(hunt, limit / PATIENCE_DIVISOR);
        client_clear(&clients[index]);
    }
    interpreter_free(hunt->interpreter);
    program_free(replica);
}

uint32_t find_failing_sequences(const struct program *program, struct habits *habits,
                                struct ledger *ledger, struct budget *budget)
{
    g_autoptr(GArray) modules = find_modules(program, habits);
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    g_autoptr(GPtrArray) starts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) leads = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) writes = g_hash_table_new(NULL, NULL);
    struct hunt hunt = {habits,           ledger,         budget,          .random = random,
                        .starts = starts, .leads = leads, .writes = writes};
    if (modules->len)
        hunt_in_all(&hunt, program, modules);
    return hunt.found;
}
