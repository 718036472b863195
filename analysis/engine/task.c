#include "analysis/engine/task.h"

#include "analysis/domain/intervals.h"
#include "analysis/engine/invariants.h"
#include "analysis/engine/ledger.h"
#include "analysis/engine/pool.h"

enum {
    STEPS_PER_WORK = 16,
    REPLAY_STEPS = 200000000
};

struct task *task_new(const struct program *program, const struct options *options,
                      function_id harness, const GArray *open, struct smt *smt,
                      struct interpreter *interpreter, struct ledger *ledger)
{
    struct task *task = g_new(struct task, 1);
    *task = (struct task){.program = program,
                          .options = options,
                          .harness = harness,
                          .terms = terms_new(),
                          .smt = smt,
                          .interpreter = interpreter,
                          .open = g_new0(bool, program->unit->checks->len),
                          .open_count = open->len,
                          .proved = g_new0(bool, program->unit->checks->len),
                          .ledger = ledger};
    FOR_EACH(check_id, check, open)
        task->open[*check] = true;
    return task;
}

void task_free(struct task *task)
{
    g_clear_pointer(&task->intervals, intervals_free);
    g_clear_pointer(&task->pool, pool_free);
    blocks_free(task->blocks);
    model_free(task->model);
    model_free(task->whole_model);
    terms_free(task->terms);
    g_free(task->open);
    g_free(task->proved);
    g_free(task);
}

/* What has no condition left was settled while the model was simplified. */
static void prove_absent_checks(struct task *task)
{
    g_autofree bool *is_present = g_new0(bool, task->program->unit->checks->len);
    FOR_EACH(struct transition, transition, task->whole_model->transitions)
        FOR_EACH(struct condition, condition, transition->conditions)
            is_present[condition->check] = true;
    FOR_EACH_ID(check, task->program->unit->checks)
        if (!is_present[check])
            task_prove(task, check, "constant propagation");
}

static bool provide_model(struct task *task)
{
    if (task->model || task->is_too_large)
        return task->model;
    task->whole_model = model_build(task->program, task->harness, task->terms, 0, &task->budget);
    task->is_too_large = !task->whole_model;
    if (task->is_too_large)
        return false;
    prove_absent_checks(task);
    task->model = model_slice(task->whole_model, task->open);
    return true;
}

static bool provide_blocks(struct task *task)
{
    if (task->blocks || !provide_model(task))
        return task->blocks;
    task->blocks = blocks_build(task->model, &task->budget);
    if (task->blocks)
        task->pool = pool_new(task);
    return task->blocks;
}

bool task_provide(struct task *task, enum engine_needs needs)
{
    return needs == NEEDS_PROGRAM ||
           (needs == NEEDS_MODEL ? provide_model(task) : provide_blocks(task));
}

void task_close(struct task *task, check_id check)
{
    task->open_count -= task->open[check];
    task->open[check] = false;
}

static void record_proof(struct task *task, check_id check, const char *engine, bool has_invariant)
{
    if (!task->open[check])
        return;
    task_close(task, check);
    if (task->only_refutes)
        return;
    task->proved[check] = true;
    g_autofree char *invariant = has_invariant ? invariant_of_check(task, check) : NULL;
    ledger_prove(task->ledger, check, engine, invariant);
}

void task_prove(struct task *task, check_id check, const char *engine)
{
    record_proof(task, check, engine, false);
}

void task_prove_by_invariants(struct task *task, check_id check, const char *engine)
{
    record_proof(task, check, engine, true);
}

void task_prove_all_open(struct task *task, const char *engine)
{
    FOR_EACH_ID(check, task->program->unit->checks)
        task_prove(task, check, engine);
}

static bool starts_in_callback(const struct task *task)
{
    FOR_EACH(struct entry_point, entry, task->program->entries)
        if (entry->harness == task->harness)
            return entry->is_callback;
    return false;
}

void task_record(struct task *task, const struct scenario *scenario, const struct run *run,
                 const char *engine)
{
    if (run->end != RUN_FAILED ||
        (task->only_refutes && (run->dependence || !task->open[run->check])))
        return;
    if (!run->dependence && starts_in_callback(task)) {
        ledger_make_conditional(task->ledger, run->check, 0);
        task_close(task, run->check);
        return;
    }
    ledger_record_failure(task->ledger, task->interpreter, scenario, run, engine);
    task_close(task, run->check);
    enum check_kind kind = unit_check(task->program->unit, run->check)->kind;
    if ((kind == CHECK_LEAK || kind == CHECK_CLEANUP) && !run->dependence)
        interpreter_settle(task->interpreter, run->check);
    /* A competition task asks only whether anything fails. */
    if (task->options->svcomp && ledger_has_violation(task->ledger))
        task->budget.limit = 0;
}

struct run task_replay(struct task *task, const struct scenario *scenario, const char *engine)
{
    /* A scenario that strays from its path may never end. */
    uint64_t steps = MIN(REPLAY_STEPS, MAX(task->budget.spent, 50000) * STEPS_PER_WORK);
    struct run run = interpreter_run(task->interpreter, scenario, steps);
    budget_spend(&task->budget, run.steps / STEPS_PER_WORK / 8);
    task_record(task, scenario, &run, engine);
    return run;
}

struct run task_refute(struct task *task, check_id check, const struct scenario *scenario,
                       const char *engine)
{
    interpreter_doubt(task->interpreter, check);
    struct run run = task_replay(task, scenario, engine);
    interpreter_doubt(task->interpreter, 0);
    if (!task->open[check])
        return run;
    if (task->only_refutes) {
        if (run.dependence || run.end == RUN_OUT_OF_SIGHT)
            task_close(task, check);
        return run;
    }
    if (run.dependence & DEPENDS_ON_UNMODELLED)
        ledger_blame_construct(task->ledger, check, run.culprit);
    else if (run.dependence || run.end == RUN_OUT_OF_SIGHT)
        ledger_make_conditional(task->ledger, check, run.culprit);
    else
        return run;
    task_close(task, check);
    return run;
}

void task_explain(struct task *task, check_id check, const char *reason)
{
    if (!task->only_refutes)
        ledger_explain(task->ledger, check, reason, true);
}
