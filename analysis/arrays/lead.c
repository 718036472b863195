#include "analysis/arrays/lead.h"

#include "analysis/arrays/cube.h"
#include "analysis/engine/unroll.h"

enum {
    FEW_ROUNDS = 1 << 10,
    MOST_ROUNDS = 1 << 21,
    MOST_CHOICES = 1 << 22,
    WORK_PER_QUESTION = 60000,
    MOST_WORK_FOR_REPLAY = 1000000,
    STEPS_PER_WORK = 64
};

static term_id is_small(struct terms *terms, term_id variable, uint32_t limit)
{
    uint32_t width = term_width(terms, variable);
    if (term_is_array(terms, variable) || width < 32)
        return TERM_TRUE;
    return term_less(terms, term_add_constant(terms, variable, limit),
                     term_constant(terms, width, (wide_bits)2 * limit), false);
}

/* Sizes come from inputs, so small inputs make for a short run. */
static bool solve(struct task *task, struct solver *solver, const struct rules *rules, term_id cube)
{
    struct terms *terms = task->terms;
    g_autoptr(GArray) parts = parts_of(terms, cube);
    term_id query[] = {cube, TERM_TRUE, TERM_TRUE};
    for (guint block = 0; block < task->blocks->items->len; block++)
        query[1] = term_and(terms, query[1],
                            term_less(terms, rules->round_numbers[block],
                                      term_constant(terms, ROUND_NUMBER_BITS, MOST_ROUNDS), false));
    static const uint32_t limits[] = {FEW_ROUNDS, MOST_ROUNDS, 0};
    enum answer answer = ANSWER_UNSATISFIABLE;
    uint64_t work_limit = task->budget.limit;
    task->budget.limit = task->budget.spent + WORK_PER_QUESTION;
    for (size_t turn = 0; turn < G_N_ELEMENTS(limits) && answer == ANSWER_UNSATISFIABLE; turn++) {
        query[2] = TERM_TRUE;
        FOR_EACH(term_id, part, parts)
            if (limits[turn] && term_get(terms, *part).op == TERM_VARIABLE)
                query[2] = term_and(terms, query[2], is_small(terms, *part, limits[turn]));
        answer = solver_check(solver, query, G_N_ELEMENTS(query));
    }
    task->budget.limit = work_limit;
    return answer == ANSWER_SATISFIABLE;
}

static bool is_chosen_every_round(struct terms *terms, const struct loop *loop, term_id input)
{
    if (!loop->round)
        return false;
    FOR_EACH(struct assignment, assignment, loop->round->assignments)
        if (mentions(terms, assignment->value, input))
            return true;
    return mentions(terms, loop->round->guard, input);
}

static void add_choices(struct task *task, struct solver *solver, const struct loop *loop,
                        wide_bits round, struct scenario *scenario)
{
    FOR_EACH(struct passage, passage, blocks_at(task->blocks, loop->head)->passages) {
        FOR_EACH(struct input_event, event, passage->events) {
            if (event->kind != INPUT_CHOICE)
                continue;
            struct choice choice = {solver_value(solver, event->input), event->location};
            if (!choice.value)
                continue;
            wide_bits earlier = is_chosen_every_round(task->terms, loop, event->input) ? round : 0;
            for (; earlier && scenario->choices->len < MOST_CHOICES; earlier--)
                g_array_append_val(scenario->choices, ((struct choice){0, event->location}));
            g_array_append_val(scenario->choices, choice);
        }
    }
}

static void replay(struct task *task, const struct scenario *scenario)
{
    uint64_t left = task->work_limit - MIN(task->work_limit, task->budget.spent);
    uint64_t steps = MIN(left / 4, MOST_WORK_FOR_REPLAY) * STEPS_PER_WORK;
    struct run run = interpreter_run(task->interpreter, scenario, steps);
    budget_spend(&task->budget, (run.steps + scenario->choices->len) / STEPS_PER_WORK);
    if (!run.dependence)
        task_record(task, scenario, &run, "arrays");
}

bool lead_follow(struct task *task, const struct rules *rules, const struct loop *loops,
                 term_id cube)
{
    struct solver *solver = solver_new(task->smt, task->terms, &task->budget);
    struct unrolling *unrolling = unrolling_new(task->terms, task->blocks);
    unrolling_enter(unrolling, 0, TERM_TRUE, NULL);
    bool is_solved = solve(task, solver, rules, unrolling_instantiate(unrolling, cube));
    if (is_solved) {
        struct scenario *scenario = unrolling_scenario(unrolling, solver, task->harness);
        const struct order *order = task->blocks->order;
        for (uint32_t position = 1; position < order->count; position++) {
            uint32_t block = order->vertex[position];
            add_choices(task, solver, &loops[block],
                        solver_value(solver, rules->round_numbers[block]), scenario);
        }
        replay(task, scenario);
        scenario_free(scenario);
    }
    unrolling_free(unrolling);
    solver_free(solver);
    return is_solved;
}
