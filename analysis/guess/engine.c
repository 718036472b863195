/* Guesses invariants from sampled states, in ever richer languages, and offers them to the pool. */
#include "analysis/engine/engines.h"
#include "analysis/engine/pool.h"
#include "analysis/guess/attempt.h"
#include "analysis/guess/language.h"
#include "analysis/guess/polynomial.h"
#include "analysis/guess/trim.h"

enum {
    /* A stage that has cost this much lets the later ones catch up. */
    FIRST_PATIENCE = WORK_PER_SECOND / 8,
    PATIENCE_GROWTH = 3,
    MOST_TRIMMING = WORK_PER_SECOND / 25
};

static const struct plan {
    uint32_t expressiveness;
    uint32_t runs;      /* added to the samples first */
    bool is_trimmed;    /* otherwise all of it may serve other engines */
    bool is_polynomial; /* fitted to the samples alone, as the solver is poor at weakening these */
    enum {
        ALWAYS,
        IF_IT_MULTIPLIES,
        UNLESS_IT_MULTIPLIES
    } applies;
} plans[] = {
    {.runs = 16},
    {.runs = 100, .is_polynomial = true, .applies = IF_IT_MULTIPLIES},
    {SPEAK_OF_PAIRS | SPEAK_OF_COMPOUNDS, .runs = 24, .is_trimmed = true},
    {SPEAK_OF_CASES, .runs = 60, .is_trimmed = true},
    {.runs = 100, .is_polynomial = true, .applies = UNLESS_IT_MULTIPLIES},
    {SPEAK_OF_MODES, .runs = 100, .is_trimmed = true},
    {SPEAK_OF_VALUES, .is_trimmed = true},
    {SPEAK_OF_CASES | SPEAK_OF_PAIRS | SPEAK_OF_COMPOUNDS | SPEAK_NONLINEARLY, .is_trimmed = true},
};

enum {
    STAGE_COUNT = G_N_ELEMENTS(plans),
    WORK_PER_RUN = 600,
    MOST_FITTED_BLOCKS = 12
};

struct stage {
    enum {
        PHASE_START,
        PHASE_WEAKEN,
        PHASE_TRIM,
        PHASE_OFFER,
        PHASE_OVER
    } phase;
    struct attempt *attempt;
    GArray *candidates;
    uint64_t spent;
};

struct guessing {
    struct task *task;
    struct vocabulary *vocabulary;
    struct sampler *sampler;
    struct stage stages[STAGE_COUNT];
    uint64_t patience;
};

static void *start(struct task *task)
{
    struct guessing *guessing = g_new0(struct guessing, 1);
    guessing->task = task;
    guessing->patience = FIRST_PATIENCE;
    guessing->vocabulary = vocabulary_new(task->blocks, &task->budget);
    guessing->sampler = sampler_new(task->blocks, guessing->vocabulary, &task->budget);
    for (int index = 0; index < STAGE_COUNT; index++) {
        guessing->stages[index].candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
        if (plans[index].applies ==
            (guessing->vocabulary->multiplies ? UNLESS_IT_MULTIPLIES : IF_IT_MULTIPLIES))
            guessing->stages[index].phase = PHASE_OVER;
    }
    return guessing;
}

static void finish(void *state)
{
    struct guessing *guessing = state;
    for (int index = 0; index < STAGE_COUNT; index++) {
        attempt_free(guessing->stages[index].attempt);
        g_array_unref(guessing->stages[index].candidates);
    }
    sampler_free(guessing->sampler);
    vocabulary_free(guessing->vocabulary);
    g_free(guessing);
}

static void weaken(struct stage *stage, const struct plan *plan)
{
    enum progress progress = attempt_weaken(stage->attempt);
    if (progress == PROGRESS_PAUSED)
        return;
    stage->phase = PHASE_OVER;
    if (progress == PROGRESS_DONE) {
        attempt_candidates(stage->attempt, stage->candidates);
        stage->phase = plan->is_trimmed ? PHASE_TRIM : PHASE_OFFER;
    }
    g_clear_pointer(&stage->attempt, attempt_free);
}

static void fit_polynomials(struct guessing *guessing, GArray *candidates)
{
    struct task *task = guessing->task;
    for (uint32_t block = 1; block < MIN(guessing->vocabulary->count, MOST_FITTED_BLOCKS);
         block++) {
        g_autoptr(GArray) facts = term_array_new();
        const struct words *words = &guessing->vocabulary->words[block];
        const GPtrArray *samples = sampler_samples(guessing->sampler, block);
        polynomial_statements(task->terms, words, samples, &task->budget, facts);
        polynomial_equalities(task->model, words->leaves, samples, &task->budget, facts);
        FOR_EACH(term_id, fact, facts) {
            struct candidate candidate = {block, *fact};
            g_array_append_val(candidates, candidate);
        }
    }
}

static void begin(struct guessing *guessing, struct stage *stage, const struct plan *plan)
{
    sampler_explore(guessing->sampler, plan->runs, (uint64_t)plan->runs * WORK_PER_RUN);
    if (plan->is_polynomial) {
        fit_polynomials(guessing, stage->candidates);
        stage->phase = stage->candidates->len ? PHASE_OFFER : PHASE_OVER;
        return;
    }
    stage->attempt =
        attempt_new(guessing->task, guessing->vocabulary, guessing->sampler, plan->expressiveness);
    stage->phase = stage->attempt ? PHASE_WEAKEN : PHASE_OVER;
}

static void run_phase(struct guessing *guessing, struct stage *stage, const struct plan *plan)
{
    struct task *task = guessing->task;
    switch (stage->phase) {
    case PHASE_START:
        begin(guessing, stage, plan);
        break;
    case PHASE_WEAKEN:
        weaken(stage, plan);
        break;
    case PHASE_TRIM:
        if (trim_candidates(task, stage->candidates, MOST_TRIMMING))
            stage->phase = PHASE_OFFER;
        break;
    default:
        if (pool_offer(task->pool, stage->candidates, guess_engine.name))
            stage->phase = PHASE_OVER;
    }
}

/* The first stage that is not over and has patience left; -1 when all are over. */
static int next_stage(struct guessing *guessing)
{
    for (bool any = true; any; guessing->patience *= PATIENCE_GROWTH) {
        any = false;
        for (int index = 0; index < STAGE_COUNT; index++) {
            const struct stage *stage = &guessing->stages[index];
            if (stage->phase != PHASE_OVER && stage->spent < guessing->patience)
                return index;
            any |= stage->phase != PHASE_OVER;
        }
    }
    return -1;
}

static bool advance(void *state)
{
    struct guessing *guessing = state;
    struct budget *budget = &guessing->task->budget;
    while (guessing->task->open_count && budget_left(budget)) {
        int index = next_stage(guessing);
        if (index < 0)
            return false;
        struct stage *stage = &guessing->stages[index];
        uint64_t before = budget->spent;
        uint64_t limit = budget->limit;
        if (stage->phase != PHASE_START)
            budget->limit = MIN(limit, before + guessing->patience - stage->spent);
        run_phase(guessing, stage, &plans[index]);
        budget->limit = limit;
        stage->spent += budget->spent - before;
    }
    return true;
}

const struct engine guess_engine = {"guess", NEEDS_BLOCKS, start, advance, finish};
