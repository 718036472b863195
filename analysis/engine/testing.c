/* Concrete runs on boundary and random inputs. A program without inputs has one run, so running it
   to its end is a proof. */
#include "analysis/engine/engines.h"
#include "analysis/engine/ledger.h"

enum {
    STEPS_PER_WORK = 64,
    /* A long run may take this many slices; far more when it is the only run that there is. */
    SLICES_FOR_LONG_RUN = 4,
    SLICES_FOR_ONLY_RUN = 160,
    WORK_PER_RUN = 12,
    FIRST_STEP_LIMIT = 20000,
    /* Runs that end quickly have shown what they can after this many. */
    MOST_ATTEMPTS = 20000,
    /* In a build, a function's callers decide most failures, and few runs show that. */
    MOST_ATTEMPTS_IN_BUILD = 48
};

struct tester {
    struct task *task;
    uint64_t attempt, step_limit;
    bool has_one_run;
    bool has_waited; /* the other engines have had a turn */
};

static void *start(struct task *task)
{
    struct tester *tester = g_new(struct tester, 1);
    *tester = (struct tester){.task = task, .step_limit = FIRST_STEP_LIMIT};
    return tester;
}

static bool is_about_lifetime(const struct task *task, check_id check)
{
    enum check_kind kind = unit_check(task->program->unit, check)->kind;
    return kind == CHECK_LEAK || kind == CHECK_CLEANUP;
}

/* True when the run settles all that concrete runs can. */
static bool conclude_from_only_run(struct task *task, const struct run *run)
{
    if (!run->is_only_run || run->dependence || run->end == RUN_EXHAUSTED)
        return false;
    if (run->end == RUN_FAILED && is_about_lifetime(task, run->check))
        return false;
    if (run->end == RUN_FINISHED || run->end == RUN_DISCARDED)
        task_prove_all_open(task, testing_engine.name);
    return true;
}

static uint64_t affordable_steps(const struct tester *tester)
{
    const struct task *task = tester->task;
    uint64_t slices =
        tester->has_one_run && tester->has_waited ? SLICES_FOR_ONLY_RUN : SLICES_FOR_LONG_RUN;
    uint64_t work = MIN(budget_left(&task->budget), G_MAXUINT32) * slices;
    work = MIN(work, (task->work_limit - task->budget.spent) / 2);
    return MAX(work * STEPS_PER_WORK, FIRST_STEP_LIMIT);
}

static struct run run_once(struct tester *tester)
{
    struct task *task = tester->task;
    uint64_t affordable = affordable_steps(tester);
    uint64_t limit = tester->has_one_run ? affordable : MIN(tester->step_limit, affordable);
    struct scenario *scenario = NULL;
    struct run run =
        interpreter_try(task->interpreter, task->harness, tester->attempt++, limit, &scenario);
    budget_spend(&task->budget, WORK_PER_RUN + run.steps / STEPS_PER_WORK);
    if (scenario) {
        task_record(task, scenario, &run, testing_engine.name);
        scenario_free(scenario);
    }
    tester->has_one_run = run.is_only_run;
    if (run.end == RUN_EXHAUSTED && limit == tester->step_limit)
        tester->step_limit *= 2;
    return run;
}

static bool advance(void *state)
{
    struct tester *tester = state;
    struct task *task = tester->task;
    /* A probe's runs are mostly discarded at once, for not meeting the preconditions. */
    bool is_brief = task->options->effort == EFFORT_BUILD && !task->only_refutes;
    uint64_t most = is_brief ? MOST_ATTEMPTS_IN_BUILD : MOST_ATTEMPTS;
    while (budget_left(&task->budget) && tester->attempt < most) {
        struct run run = run_once(tester);
        if (conclude_from_only_run(task, &run))
            return false;
    }
    tester->has_waited = true;
    return tester->attempt < most;
}

const struct engine testing_engine = {"testing", NEEDS_PROGRAM, start, advance, g_free};
