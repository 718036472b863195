#include "analysis/modules/sequences.h"

#include "analysis/interpreter/insight.h"
#include "analysis/modules/dice.h"
#include "analysis/modules/hunt.h"
#include "analysis/modules/replica.h"

enum {
    /* A longer sequence is often one with idle calls, which shortening removes. */
    CALLS_TRIED = 48,
    LONGEST_START = 64,
    OPENINGS_TRIED = 12,
    /* The search ends once this part of its budget has brought nothing new. */
    PATIENCE_DIVISOR = 3,
    WASTE_FACTOR = 8 /* for a run that rests on outside code, and so can show nothing */
};

static bool is_write(const struct unit *unit, const struct operation *operation)
{
    return (operation->opcode >= OP_STORE && operation->opcode <= OP_FILL) ||
           unit_variable(unit, operation->result)->storage == STORAGE_GLOBAL;
}

/* An initialiser that refuses its arguments writes less than one that accepts them. */
static void find_openings(struct hunt *hunt)
{
    const struct module *module = hunt->client->module;
    guint most_writes = module->opener_count > 0;
    hunt_observe(hunt, is_write);
    for (int attempt = 0; attempt < OPENINGS_TRIED && budget_left(hunt->budget); attempt++) {
        g_autoptr(GArray) calls = copy_calls(NULL, 0);
        dice_open(hunt->random, hunt->client->unit, module, calls);
        g_hash_table_remove_all(hunt->writes);
        struct run run = hunt_run(hunt, calls, STRICT_NOWHERE);
        guint writes = g_hash_table_size(hunt->writes);
        if (run.end != RUN_FINISHED || run.dependence || hunt->calls_begun <= calls->len ||
            interpreter_was_steered(hunt->interpreter) || writes < most_writes)
            continue;
        if (writes > most_writes)
            g_ptr_array_set_size(hunt->starts, 0);
        most_writes = writes;
        g_ptr_array_add(hunt->starts, g_steal_pointer(&calls));
    }
    hunt_observe(hunt, NULL);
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
    struct run run = hunt_run(hunt, calls, STRICT_NOWHERE);
    guint begun = hunt->calls_begun;
    hunt->idle_work += (hunt->budget->spent - spent) * (run.dependence ? WASTE_FACTOR : 1);
    hunt->coverage = interpreter_coverage(hunt->interpreter);
    if (run.dependence)
        return;
    keep_if_novel(hunt, calls);
    if (run.end != RUN_FAILED || begun <= module->opener_count || begun > calls->len)
        return;
    hunt_examine(hunt, g_array_set_size(calls, begun), &run);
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

/* The replica is built as for the search, so that its harnesses and locations are the same. */
void replay_failing_sequence(const struct program *program, struct ledger *ledger,
                             const struct scenario *scenario)
{
    if (!program->has_every_entry ||
        unit_function(program->unit, unit_find_function(program->unit, "main"))->entry)
        return;
    struct habits *habits = habits_new(program->unit);
    GArray *modules = find_modules(program, habits);
    struct program *replica = replica_new(program);
    g_autofree struct client *clients = g_new(struct client, modules->len);
    for (guint index = 0; index < modules->len; index++)
        clients[index] = client_new(replica->unit, &g_array_index(modules, struct module, index));
    replica_complete(replica);
    struct hunt hunt = {habits, ledger, &(struct budget){0},
                        .interpreter = replica_interpreter(replica, NULL)};
    for (guint index = 0; index < modules->len; index++) {
        hunt.client = &clients[index];
        g_autoptr(GArray) calls =
            hunt.client->harness == scenario->harness ? client_calls(hunt.client, scenario) : NULL;
        if (calls)
            hunt_confirm(&hunt, calls);
        client_clear(&clients[index]);
    }
    interpreter_free(hunt.interpreter);
    program_free(replica);
    g_array_unref(modules);
    habits_free(habits);
}
