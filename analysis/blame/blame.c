#include "analysis/blame/blame.h"

#include "analysis/blame/routes.h"
#include "analysis/blame/search.h"
#include "analysis/system/clock.h"

#define ENGINE_NAME "path search"

enum {
    STEPS_PER_REPLAY = 1 << 22,
    DEEP_SCALE = 20
};

/* What a suspect may cost. Every suspect has a round before any has the next. */
static const struct round {
    uint32_t work, retries, routes;
} rounds[] = {{6000, 2, 2}, {60000, 8, 5}, {600000, 64, 12}};

enum {
    ROUNDS_IN_BUILD = 2,
    DOUBT_SCALE = 6,
    /* Rejecting suspects has a budget in proportion to the unit. */
    LEAST_SCREENING_WORK = 40000,
    SCREENING_WORK_PER_OPERATION = 2,
    /* Few pass that, and most of those are bugs, which are worth more. */
    ENTRY_SCALE = 3,
    CONFIRMING_WORK = 300000,
    SUCCESS_DISCOUNT = 4
};

struct inquiry {
    struct suspect suspect;
    bool is_plausible; /* it can fail when its function is called in any state */
    bool is_closed;
};

struct court {
    struct ledger *ledger;
    struct interpreter *interpreter;
    struct smt *smt;
    struct shapes *shapes;
    struct routes *routes;
    struct track *track;
    struct budget budget; /* of the current search */
    uint64_t screening_left, confirming_left;
    const struct suspect *suspect;
    uint32_t violations;
};

/* The search has applied the rules of blame, so what the run takes from outside excuses nothing. */
static bool replay(void *data, const struct scenario *scenario)
{
    struct court *court = data;
    struct run run = interpreter_run(court->interpreter, scenario, STEPS_PER_REPLAY);
    if (run.end != RUN_FAILED || run.check != court->suspect->check ||
        run.dependence & DEPENDS_ON_UNMODELLED)
        return false;
    run.dependence = 0;
    ledger_record_failure(court->ledger, court->interpreter, scenario, &run, ENGINE_NAME);
    court->violations++;
    return true;
}

/* The likeliest to be bugs come first. */
enum rank {
    RANK_EXACT,
    RANK_GUARDED,
    RANK_DOUBTFUL /* mostly a flag that the survey has lost track of */
};

static enum rank rank_of(const struct suspect *suspect)
{
    enum basis basis = suspect->basis;
    if (suspect->is_exact)
        return RANK_EXACT;
    return basis == BASIS_OWN || basis == BASIS_FIRST_ROUND || basis == BASIS_ROUNDS ||
                   basis == BASIS_LEAK
               ? RANK_DOUBTFUL
               : RANK_GUARDED;
}

static gint by_rank(gconstpointer left, gconstpointer right)
{
    return (int)rank_of(left) - (int)rank_of(right);
}

static enum search_end search(struct court *court, const GArray *route, function_id earlier,
                              const struct round *round)
{
    uint64_t *left = route ? &court->confirming_left : &court->screening_left;
    uint64_t before = court->budget.spent;
    uint64_t work = (uint64_t)round->work * (route ? ENTRY_SCALE : 1);
    if (!route && round != rounds && rank_of(court->suspect) == RANK_DOUBTFUL)
        work /= DOUBT_SCALE;
    court->budget.limit = before + MIN(*left, work);
    if (!budget_left(&court->budget))
        return SEARCH_CUT_SHORT;
    struct quest quest = {court->suspect, route,  earlier, round->retries,
                          court->smt,     replay, court};
    enum search_end end = search_run(court->track, court->shapes, &quest);
    uint64_t spent = court->budget.spent - before;
    *left -= MIN(*left, route && end == SEARCH_FOUND ? spent / SUCCESS_DISCOUNT : spent);
    return end;
}

/* A static may bar the way until another function has set it, as `if (!is_ready) return;` does.
   True when more work would not help. */
static bool try_earlier_calls(struct court *court, const GArray *route, const struct round *round)
{
    if (!has_caller(court->shapes->unit,
                    court->shapes->function_of[g_array_index(route, location_id, 0)]))
        return true;
    g_autoptr(GArray) harnesses = routes_to_writers(court->routes, court->track->used_variables,
                                                    court->track->used_objects, round->routes);
    bool is_settled = harnesses->len < round->routes;
    FOR_EACH(function_id, harness, harnesses)
        if (ledger_is_open(court->ledger, court->suspect->check))
            is_settled &= search(court, route, *harness, round) == SEARCH_REFUTED;
    return is_settled;
}

static void examine(struct court *court, struct inquiry *inquiry, const struct round *round)
{
    court->suspect = &inquiry->suspect;
    if (!inquiry->is_plausible) {
        enum search_end end = search(court, NULL, 0, round);
        inquiry->is_plausible = end == SEARCH_FOUND;
        inquiry->is_closed = end == SEARCH_REFUTED;
    }
    if (!inquiry->is_plausible)
        return;
    const struct unit *unit = court->shapes->unit;
    memset(court->track->used_variables, 0, unit->variables->len * sizeof(bool));
    memset(court->track->used_objects, 0, unit->objects->len * sizeof(bool));
    g_autoptr(GPtrArray) routes =
        routes_to(court->routes, inquiry->suspect.function, round->routes);
    inquiry->is_closed = routes->len < round->routes;
    for (guint index = 0;
         index < routes->len && ledger_is_open(court->ledger, inquiry->suspect.check); index++)
        inquiry->is_closed &= search(court, routes->pdata[index], 0, round) == SEARCH_REFUTED;
    if (routes->len && ledger_is_open(court->ledger, inquiry->suspect.check))
        inquiry->is_closed &= try_earlier_calls(court, routes->pdata[0], round);
}

static void examine_all(struct court *court, const GArray *suspects, size_t round_count)
{
    g_autofree struct inquiry *inquiries = g_new0(struct inquiry, suspects->len);
    for (guint index = 0; index < suspects->len; index++)
        inquiries[index].suspect = g_array_index(suspects, struct suspect, index);
    for (size_t round = 0; round < round_count; round++)
        for (struct inquiry *inquiry = inquiries; inquiry < inquiries + suspects->len; inquiry++)
            if (!inquiry->is_closed && ledger_is_open(court->ledger, inquiry->suspect.check))
                examine(court, inquiry, &rounds[round]);
}

struct stage_cost blame_unit(const struct program *program, const struct options *options,
                             struct ledger *ledger, struct interpreter *interpreter,
                             struct smt *smt, const gint *stop)
{
    const struct unit *unit = program->unit;
    double start = thread_seconds();
    g_autofree bool *open_checks = g_new0(bool, unit->checks->len);
    FOR_EACH(check_id, check, program->selected)
        open_checks[*check] = ledger_is_open(ledger, *check);
    uint64_t scale = options->effort == EFFORT_DEEP ? DEEP_SCALE : 1;
    struct court court = {
        ledger,
        interpreter,
        smt,
        shapes_new(unit),
        .budget.stop = stop,

        .screening_left = scale * (LEAST_SCREENING_WORK +
                                   (uint64_t)SCREENING_WORK_PER_OPERATION * unit->operations->len),
        .confirming_left = scale * CONFIRMING_WORK};
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(struct suspect));
    survey_unit(court.shapes, open_checks, suspects);
    if (suspects->len) {
        g_array_sort(suspects, by_rank);
        court.routes = routes_new(program, court.shapes);
        court.track = track_new(unit, &court.budget);
        examine_all(&court, suspects, scale > 1 ? G_N_ELEMENTS(rounds) : ROUNDS_IN_BUILD);
        track_free(court.track);
        routes_free(court.routes);
    }
    shapes_free(court.shapes);
    return (struct stage_cost){g_strdup(ENGINE_NAME), thread_seconds() - start, court.budget.spent,
                               court.violations};
}
