#include "analysis/portfolio/own_state.h"

#include "analysis/portfolio/lifetime.h"
#include "analysis/modules/sequences.h"
#include "analysis/system/clock.h"

enum {
    SEQUENCE_WORK = 80000,
    LIFETIME_WORK = 150000,
    DEEP_FACTOR = 12
};

static bool has_open_check(const struct modular *modular)
{
    FOR_EACH(check_id, check, modular->program->selected)
        if (ledger_is_open(modular->ledger, *check))
            return true;
    return false;
}

static void try_sequences(const struct modular *modular, struct habits *habits, uint64_t work)
{
    struct budget budget = {.limit = work, .stop = &modular->supervision->stop};
    double start = thread_seconds();
    uint32_t found = find_failing_sequences(modular->program, habits, modular->ledger, &budget);
    if (!budget.spent)
        return;
    struct stage_cost cost = {g_strdup("call sequences"), thread_seconds() - start, budget.spent,
                              found};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&modular->supervision->lock);
    g_array_append_val(modular->results->costs, cost);
}

void analyse_own_state(const struct modular *modular, check_id *given)
{
    const struct unit *unit = modular->program->unit;
    /* A file with `main` calls its own functions in the order that they need. */
    if (!modular->program->has_every_entry || !has_open_check(modular) ||
        unit_function(unit, unit_find_function(unit, "main"))->entry)
        return;
    uint64_t factor = modular->options->effort == EFFORT_DEEP ? DEEP_FACTOR : 1;
    struct habits *habits = habits_new(unit);
    try_sequences(modular, habits, SEQUENCE_WORK * factor);
    prove_over_lifetime(modular, habits, LIFETIME_WORK * factor, given);
    habits_free(habits);
}
