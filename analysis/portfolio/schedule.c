#include "analysis/portfolio/schedule.h"

#include <string.h>

#include "analysis/engine/engines.h"
#include "analysis/engine/ledger.h"
#include "analysis/sharing/share.h"
#include "analysis/system/clock.h"

enum {
    FIRST_SLICE = 6000, /* for each share */
    WITNESS_WORK = 100000,
    SLICE_GROWTH = 3
};

#define WITH(choice) (1U << (choice))

/* In the order of their turns: cheap ones first. */
static const struct slot {
    const struct engine *engine;
    uint32_t shares;
    uint32_t choices; /* the values of the option `engine` under which it runs, besides auto */
} slots[] = {
    {&testing_engine, 1, WITH(ENGINE_AUTO)},
    {&interval_engine, 64, WITH(ENGINE_INTERVALS)},
    {&explorer_engine, 4, WITH(ENGINE_SYMEX)},
    {&bmc_engine, 6, WITH(ENGINE_BMC)},
    {&interval_fact_engine, 8, WITH(ENGINE_INTERVALS) | WITH(ENGINE_KIND) | WITH(ENGINE_ARRAYS)},
    {&induction_engine, 4, WITH(ENGINE_KIND)},
    {&lpi_engine, 4, WITH(ENGINE_LPI)},
    {&array_engine, 8, WITH(ENGINE_ARRAYS)},
    {&guess_engine, 6, WITH(ENGINE_GUESS)},
    {&predicate_engine, 4, WITH(ENGINE_PREDICATE)},
};

struct player {
    void *state;
    bool is_done;
};

struct schedule {
    struct task *task;
    struct results *results;
    struct supervision *supervision;
    struct player players[G_N_ELEMENTS(slots)];
};

struct reading {
    double cpu_seconds;
    uint64_t work;
    uint32_t open_count;
};

static struct reading read_meters(const struct task *task)
{
    return (struct reading){thread_seconds(), task->budget.spent, task->open_count};
}

struct stage_cost *schedule_cost(struct results *results, const char *stage)
{
    FOR_EACH(struct stage_cost, cost, results->costs)
        if (strcmp(cost->name, stage) == 0)
            return cost;
    struct stage_cost cost = {.name = g_strdup(stage)};
    g_array_append_val(results->costs, cost);
    return &g_array_index(results->costs, struct stage_cost, results->costs->len - 1);
}

static void charge(struct schedule *schedule, const char *stage, struct reading before)
{
    struct reading after = read_meters(schedule->task);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&schedule->supervision->lock);
    struct stage_cost *cost = schedule_cost(schedule->results, stage);
    cost->cpu_seconds += after.cpu_seconds - before.cpu_seconds;
    cost->work += after.work - before.work;
    cost->decided += before.open_count - after.open_count;
}

static bool is_over(const struct schedule *schedule)
{
    const struct task *task = schedule->task;
    return !task->open_count || task->budget.spent >= task->work_limit ||
           g_atomic_int_get(&schedule->supervision->stop) ||
           (task->options->svcomp && ledger_has_violation(task->ledger));
}

/* What engines share is built once, so it may use all that is left. */
static bool provide(struct schedule *schedule, enum engine_needs needs)
{
    struct task *task = schedule->task;
    if (needs == NEEDS_PROGRAM)
        return true;
    struct reading before = read_meters(task);
    task->budget.limit = task->work_limit;
    bool is_provided = task_provide(task, needs);
    charge(schedule, "model", before);
    if (schedule->supervision->share)
        share_note_model(schedule->supervision->share, task->harness, task->whole_model);
    return is_provided;
}

static void take_turn(struct schedule *schedule, size_t index, uint64_t slice)
{
    const struct engine *engine = slots[index].engine;
    struct player *player = &schedule->players[index];
    struct task *task = schedule->task;
    if (!player->state && !provide(schedule, engine->needs)) {
        player->is_done = true;
        return;
    }
    if (is_over(schedule))
        return;
    struct reading before = read_meters(task);
    task->budget.limit = MIN(task->work_limit, task->budget.spent + slice * slots[index].shares);
    if (!player->state)
        player->state = engine->start(task);
    player->is_done = !engine->advance(player->state);
    budget_spend(&task->budget, 1);
    charge(schedule, engine->name, before);
}

static bool play_round(struct schedule *schedule, uint64_t slice)
{
    bool goes_on = false;
    for (size_t index = 0; index < G_N_ELEMENTS(slots); index++) {
        if (!schedule->players[index].is_done && !is_over(schedule))
            take_turn(schedule, index, slice);
        goes_on |= !schedule->players[index].is_done;
    }
    return goes_on;
}

/* Intervals prove without the pool, so a witness would get no invariant from them. */
static void pool_intervals(struct schedule *schedule)
{
    struct task *task = schedule->task;
    const struct options *options = task->options;
    bool has_witness =
        options->witness_formats && (options->witness_folder || options->witnesses_chosen);
    if (!has_witness || task->open_count || task->pool || !task->model ||
        ledger_has_violation(task->ledger))
        return;
    struct reading before = read_meters(task);
    task->budget.limit = task->budget.spent + WITNESS_WORK;
    if (task_provide(task, NEEDS_BLOCKS) && task->blocks->items->len > 1) {
        void *state = interval_fact_engine.start(task);
        interval_fact_engine.advance(state);
        interval_fact_engine.finish(state);
    }
    charge(schedule, "witness", before);
}

static bool takes_part(const struct task *task, const struct slot *slot)
{
    if (task->only_refutes)
        return slot->engine == &testing_engine || slot->engine == &explorer_engine ||
               slot->engine == &bmc_engine;
    return (slot->choices | WITH(ENGINE_AUTO)) & WITH(task->options->engine);
}

bool schedule_run(struct task *task, uint64_t work, struct results *results,
                  struct supervision *supervision)
{
    struct schedule schedule = {.task = task, .results = results, .supervision = supervision};
    task->work_limit = work;
    task->budget.stop = &supervision->stop;
    for (size_t index = 0; index < G_N_ELEMENTS(slots); index++)
        schedule.players[index].is_done = !takes_part(task, &slots[index]);
    bool goes_on = true;
    for (uint64_t slice = FIRST_SLICE; goes_on && !is_over(&schedule) && slice < G_MAXINT64 / 1024;
         slice *= SLICE_GROWTH)
        goes_on = play_round(&schedule, slice);
    for (size_t index = 0; index < G_N_ELEMENTS(slots); index++)
        if (schedule.players[index].state)
            slots[index].engine->finish(schedule.players[index].state);
    bool is_spent = task->budget.spent >= work;
    pool_intervals(&schedule);
    return is_spent;
}
