#include "analysis/explorer/search.h"

#include "analysis/explorer/execute.h"
#include "analysis/explorer/grammar.h"
#include "analysis/explorer/guard.h"
#include "analysis/explorer/trail.h"
#include "analysis/explorer/visited.h"
#include "analysis/explorer/widening.h"

enum {
    STEPS_PER_TURN = 2048,
    TICKS_PER_TERM = 3,
    TICKS_PER_NEW_TERM = 16,
    TRIAL_STEPS = 100000,
    FREE_REPLAYS = 4,          /* for each check; after these, ever fewer failures are replayed */
    WIDEST_FRONTIER = 1 << 12, /* with more states pending, the newest goes first */
    MOST_PENDING = 1 << 16,
    MOST_BYTES = 96 << 20,
    BYTES_PER_TERM = 80 /* with its share of the tables over terms */
};

static const char ENGINE[] = "symex";

struct search *search_new(struct task *task, struct chart *chart, const struct precision *precision)
{
    const struct unit *unit = chart->unit;
    struct search *search = g_new(struct search, 1);
    *search = (struct search){
        .task = task,
        .chart = chart,
        .unit = unit,
        .terms = task->terms,
        .precision = precision,
        .pointer_bits = unit->header.pointer_bits,
        .oracle = oracle_new(task),
        .trail = precision ? NULL : trail_new(),
        .visited = visited_new(),
        .widening = precision ? widening_new() : NULL,
        .grammars = precision ? grammars_new(search) : NULL,
        .constants = g_new0(struct scalar, unit->variables->len),
        .attempts = g_new0(uint32_t, unit->checks->len),
        .reserve = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)scenario_free),
        .suspicions = g_new0(uint32_t, unit->checks->len)};
    g_queue_push_tail(&search->pending, execute_start(search));
    return search;
}

void search_free(struct search *search)
{
    g_queue_clear_full(&search->pending, (GDestroyNotify)state_free);
    oracle_free(search->oracle);
    visited_free(search->visited);
    g_clear_pointer(&search->trail, trail_free);
    g_clear_pointer(&search->widening, widening_free);
    g_clear_pointer(&search->grammars, grammars_free);
    for (size_t index = 0; index < G_N_ELEMENTS(search->scratch); index++)
        term_map_release(&search->scratch[index]);
    g_hash_table_unref(search->reserve);
    g_free(search->attempts);
    g_free(search->constants);
    g_free(search->suspicions);
    g_free(search);
}

static uint64_t bytes_of(const struct state *state)
{
    return 512 + 12 * ((uint64_t)state->values->len + state->regions->len + state->guards->len);
}

struct state *search_fork(struct search *search, struct state *state)
{
    state->forks++;
    state->loop_forks++;
    struct state *copy = state_copy(state);
    copy->is_resumed = true;
    g_queue_push_tail(&search->pending, copy);
    search->ticks += 60 + state->regions->len + (state->values->len + state->guards->len) / 8;
    return copy;
}

void search_doubt(struct search *search, check_id check)
{
    if (check && search->suspicions[check] < UINT32_MAX)
        search->suspicions[check]++;
}

static bool is_power_of_two(uint64_t number)
{
    return !(number & (number - 1));
}

static bool is_blameless(struct search *search, const struct scenario *scenario)
{
    struct run run = interpreter_run(search->task->interpreter, scenario, TRIAL_STEPS);
    search->ticks += run.steps;
    return run.end == RUN_FAILED && run.dependence;
}

/* Replaying closes a check, so a failure that is not a violation waits until none can follow. */
void search_suspect(struct search *search, const struct state *state, check_id check,
                    term_id condition)
{
    search_doubt(search, check);
    bool has_reserve = g_hash_table_contains(search->reserve, GUINT_TO_POINTER(check));
    if (!search->trail || !search->task->open[check] || (state->is_unlucky && has_reserve))
        return;
    uint32_t count = ++search->attempts[check];
    if (count > FREE_REPLAYS && !is_power_of_two(count))
        return;
    struct scenario *scenario = trail_scenario(search, state, condition);
    if (scenario && !is_blameless(search, scenario))
        task_replay(search->task, scenario, ENGINE);
    else if (scenario && !has_reserve)
        g_hash_table_insert(search->reserve, GUINT_TO_POINTER(check), g_steal_pointer(&scenario));
    scenario_free(scenario);
}

void search_replay_reserve(struct search *search)
{
    FOR_EACH_ID(check, search->unit->checks) {
        const struct scenario *scenario =
            g_hash_table_lookup(search->reserve, GUINT_TO_POINTER(check));
        if (scenario && search->task->open[check])
            task_replay(search->task, scenario, ENGINE);
    }
    g_hash_table_remove_all(search->reserve);
}

void search_abandon(struct search *search, struct state *state)
{
    search->is_incomplete = true;
    state->is_over = true;
}

/* Deals with a state at a meeting point. False when it has been put aside or freed. */
static bool pass_meeting(struct search *search, struct state *state, enum meeting meeting)
{
    bool is_loop = meeting == MEETING_LOOP, has_forked = is_loop && state->loop_forks;
    if (is_loop) {
        state->streak = has_forked ? 0 : state->streak + 1;
        state->loop_forks = 0;
    }
    if (is_loop && search->precision &&
        (has_forked || state->streak > search->precision->patience)) {
        state->forks = 0;
        state->is_resumed = true;
        widening_add(search, state);
        return false;
    }
    /* Without a fork, comparing is only needed to end a loop that has stopped changing anything. */
    if (!state->forks && !(is_loop && is_power_of_two(state->streak)))
        return true;
    state->forks = 0;
    if (!visited_add(search, state)) {
        state_free(state);
        return false;
    }
    if (!has_forked)
        return true;
    state->is_resumed = true;
    g_queue_push_tail(&search->pending, state);
    return false;
}

static void take_turn(struct search *search, struct state *state)
{
    for (uint32_t step = 0; step < STEPS_PER_TURN && !state->is_over; step++) {
        enum meeting meeting = search->chart->meeting[state->location];
        if (meeting && !state->is_resumed && !pass_meeting(search, state, meeting))
            return;
        state->is_resumed = false;
        execute_step(search, state);
        if (search->task->budget.spent >= search->task->budget.limit)
            break;
    }
    if (state->is_over)
        state_free(state);
    else
        g_queue_push_tail(&search->pending, state);
}

/* Breadth first is fair and finds short failures; depth first keeps few states at a time. */
static struct state *next_state(struct search *search)
{
    if (!search->pending.length)
        return search->widening ? widening_next(search) : NULL;
    bool is_deep = search->precision || search->pending.length > WIDEST_FRONTIER;
    return is_deep ? g_queue_pop_tail(&search->pending) : g_queue_pop_head(&search->pending);
}

static bool can_prove(const struct search *search, check_id check)
{
    return !search->is_incomplete && search->task->open[check] && !search->suspicions[check];
}

static bool is_worthwhile(const struct search *search)
{
    if (!search->precision)
        return true;
    FOR_EACH_ID(check, search->unit->checks)
        if (can_prove(search, check))
            return true;
    return false;
}

bool search_has_doubts(const struct search *search)
{
    FOR_EACH_ID(check, search->unit->checks)
        if (search->task->open[check] && search->suspicions[check])
            return true;
    return false;
}

static bool fits_in_memory(const struct search *search)
{
    const GQueue *pending = &search->pending;
    uint64_t each = pending->length ? bytes_of(pending->tail->data) : 0;
    return pending->length < MOST_PENDING && search->bytes + pending->length * each < MOST_BYTES;
}

static void conclude(struct search *search)
{
    if (search->widening)
        widening_share_doubts(search);
    FOR_EACH_ID(check, search->unit->checks)
        if (can_prove(search, check))
            task_prove(search->task, check, ENGINE);
}

bool search_advance(struct search *search, uint64_t limit)
{
    struct budget *budget = &search->task->budget;
    while (budget->spent < limit && budget_left(budget) && search->task->open_count) {
        struct state *state = next_state(search);
        if (!state) {
            conclude(search);
            return false;
        }
        uint64_t steps = search->terms->steps;
        uint32_t term_count = search->terms->count;
        take_turn(search, state);
        uint64_t new_terms = search->terms->count - term_count;
        search->bytes += new_terms * BYTES_PER_TERM;
        search->ticks += new_terms * TICKS_PER_NEW_TERM;
        search->ticks += (search->terms->steps - steps) * TICKS_PER_TERM;
        budget_spend(budget, search->ticks / TICKS_PER_WORK);
        search->ticks %= TICKS_PER_WORK;
        if (!fits_in_memory(search) || (search->precision && search->is_incomplete))
            return false;
    }
    return is_worthwhile(search);
}
