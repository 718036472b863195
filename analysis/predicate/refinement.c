#include "analysis/predicate/refinement.h"

#include "analysis/engine/unroll.h"
#include "analysis/predicate/projection.h"

enum {
    MOST_LEMMAS = 40,        /* at one step */
    MOST_MINIMISED_CORE = 24 /* literals */
};

struct step {
    struct abstract_state *state;
    GArray *cube; /* literals under which the rest of the path leads from here to the failure */
    GArray *lemmas;
};

struct refinement {
    struct abstraction *abstraction;
    term_id failure;
    struct step *steps;
    uint32_t count;
    uint32_t position; /* the step whose cube is sought */
    bool is_feasible;
};

struct refinement *refinement_new(struct abstraction *abstraction, struct abstract_state *last,
                                  term_id failure)
{
    struct refinement *refinement = g_new0(struct refinement, 1);
    refinement->abstraction = abstraction;
    refinement->failure = failure;
    for (const struct abstract_state *state = last; state; state = state->parent)
        refinement->count++;
    refinement->steps = g_new(struct step, refinement->count);
    refinement->position = refinement->count - 1;
    for (uint32_t index = refinement->count; index-- > 0; last = last->parent)
        refinement->steps[index] = (struct step){last, term_array_new(), term_array_new()};
    return refinement;
}

void refinement_free(struct refinement *refinement)
{
    if (!refinement)
        return;
    for (uint32_t index = 0; index < refinement->count; index++) {
        g_array_unref(refinement->steps[index].cube);
        g_array_unref(refinement->steps[index].lemmas);
    }
    g_free(refinement->steps);
    g_free(refinement);
}

static const struct block_exit *exit_to(const struct refinement *refinement,
                                        const struct abstract_state *state)
{
    return abstraction_exit(refinement->abstraction, state->parent->block, state->exit);
}

/* Appends what it takes for the block in focus to go on as the path does. */
static void add_course(struct refinement *refinement, uint32_t position, GArray *course)
{
    struct abstraction *abstraction = refinement->abstraction;
    term_id calls = abstraction_calls(abstraction, refinement->steps[position].state->block);
    term_array_add(course, abstraction_specialise(abstraction, calls));
    if (position + 1 == refinement->count) {
        term_array_add(course, abstraction_specialise(abstraction, refinement->failure));
        return;
    }
    const struct abstract_state *next = refinement->steps[position + 1].state;
    const struct block_exit *exit = exit_to(refinement, next);
    term_array_add(course, abstraction_specialise(abstraction, exit->guard));
    g_autoptr(GArray) values = term_array_new();
    for (uint32_t index = 0; index < next->count && next->literals[index].value; index++)
        term_array_add(values, next->literals[index].holds);
    abstraction_pull_back(abstraction, exit, values, course);
}

static enum answer check_goals(struct solver *solver, const GArray *query, const GArray *goals,
                               GArray *core)
{
    g_autoptr(GArray) open = term_array_new();
    FOR_EACH(term_id, goal, goals) {
        if (*goal == TERM_FALSE) {
            term_array_add(core, *goal);
            return ANSWER_UNSATISFIABLE;
        }
        if (*goal != TERM_TRUE)
            term_array_add(open, *goal);
    }
    return solver_check_assuming(solver, term_array_data(query), query->len, term_array_data(open),
                                 open->len, core);
}

static void minimise(struct solver *solver, const GArray *query, GArray *core)
{
    for (guint index = 0; index < core->len && core->len > 1 && core->len <= MOST_MINIMISED_CORE;) {
        term_id member = term_array_at(core, index);
        g_array_remove_index(core, index);
        if (solver_check_assuming(solver, term_array_data(query), query->len, term_array_data(core),
                                  core->len, NULL) != ANSWER_UNSATISFIABLE)
            g_array_insert_val(core, index++, member);
    }
}

/* `goals` are the step's cube, as terms of the block before. */
static void learn(struct abstraction *abstraction, struct step *step, const GArray *goals,
                  const GArray *core)
{
    term_id all = TERM_TRUE;
    FOR_EACH(term_id, member, core) {
        guint index = 0;
        while (term_array_at(goals, index) != *member)
            index++;
        term_id literal = term_array_at(step->cube, index);
        precision_add_around(abstraction->precision, step->state->block, literal);
        all = term_and(abstraction->terms, all, literal);
    }
    term_array_add(step->lemmas, term_not(abstraction->terms, all));
}

/* Finds the cube of the current step, or else a lemma for the next. */
static enum answer examine_step(struct refinement *refinement)
{
    struct abstraction *abstraction = refinement->abstraction;
    struct step *step = &refinement->steps[refinement->position];
    struct step *next = refinement->position + 1 < refinement->count ? step + 1 : NULL;
    g_autoptr(GArray) query = term_array_new();
    g_autoptr(GArray) course = term_array_new();
    g_autoptr(GArray) goals = term_array_new();
    g_autoptr(GArray) core = term_array_new();
    abstraction_focus(abstraction, step->state);
    add_course(refinement, refinement->position, course);
    if (next)
        abstraction_pull_back(abstraction, exit_to(refinement, next->state), next->cube, goals);
    g_array_append_vals(query, course->data, course->len);
    abstraction_assume(abstraction, step->state, query);
    g_array_append_vals(query, step->lemmas->data, step->lemmas->len);

    enum answer answer = check_goals(abstraction->solver, query, goals, core);
    if (answer == ANSWER_SATISFIABLE) {
        uint64_t before = abstraction->terms->steps;
        g_array_append_vals(course, goals->data, goals->len);
        g_array_set_size(step->cube, 0);
        project(abstraction->terms, abstraction->solver, course,
                block_live(abstraction->blocks, step->state->block), step->cube);
        budget_spend(&abstraction->task->budget, 100 + (abstraction->terms->steps - before) / 4);
    } else if (answer == ANSWER_UNSATISFIABLE && next) {
        minimise(abstraction->solver, query, core);
        learn(abstraction, next, goals, core);
    }
    return answer;
}

/* Leaves in `values` those of the next state, with the known ones as constants. */
static void unroll_exit(struct refinement *refinement, struct unrolling *unrolling,
                        const struct abstract_state *next, GArray *values, GArray *query)
{
    const struct block_exit *exit = exit_to(refinement, next);
    term_array_add(query, unrolling_instantiate(unrolling, exit->guard));
    g_array_set_size(values, 0);
    FOR_EACH(struct assignment, assignment, exit->assignments)
        term_array_add(values, unrolling_instantiate(unrolling, assignment->value));
    for (uint32_t index = 0; index < next->count && next->literals[index].value; index++) {
        term_id *value = &g_array_index(values, term_id, next->literals[index].rank);
        term_array_add(
            query, term_equal(refinement->abstraction->terms, *value, next->literals[index].value));
        *value = next->literals[index].value;
    }
}

/* The cubes lead the solver straight to the run. */
static term_id unroll_path(struct refinement *refinement, struct unrolling *unrolling)
{
    g_autoptr(GArray) values = term_array_new();
    g_autoptr(GArray) query = term_array_new();
    for (uint32_t index = 0; index < refinement->count; index++) {
        const struct step *step = &refinement->steps[index];
        if (index)
            unroll_exit(refinement, unrolling, step->state, values, query);
        unrolling_enter(unrolling, step->state->block, TERM_TRUE,
                        index ? term_array_data(values) : NULL);
        term_id calls = abstraction_calls(refinement->abstraction, step->state->block);
        term_array_add(query, unrolling_instantiate(unrolling, calls));
        FOR_EACH(term_id, literal, step->cube)
            term_array_add(query, unrolling_instantiate(unrolling, *literal));
    }
    term_id all = unrolling_instantiate(unrolling, refinement->failure);
    FOR_EACH(term_id, conjunct, query)
        all = term_and(refinement->abstraction->terms, all, *conjunct);
    return all;
}

static enum refinement_end replay(struct refinement *refinement)
{
    struct abstraction *abstraction = refinement->abstraction;
    struct task *task = abstraction->task;
    struct unrolling *unrolling = unrolling_new(abstraction->terms, abstraction->blocks);
    term_id query[2] = {unroll_path(refinement, unrolling)};
    query[1] = term_not(abstraction->terms, unrolling_liberty(unrolling));
    enum answer answer = solver_check(abstraction->solver, query, 2);
    if (answer == ANSWER_UNSATISFIABLE)
        answer = solver_check(abstraction->solver, query, 1);
    if (answer == ANSWER_SATISFIABLE) {
        struct scenario *scenario =
            unrolling_scenario(unrolling, abstraction->solver, task->harness);
        task_replay(task, scenario, "predicate");
        scenario_free(scenario);
    }
    unrolling_free(unrolling);
    if (answer == ANSWER_UNKNOWN)
        return REFINEMENT_PAUSED;
    return answer == ANSWER_SATISFIABLE ? REFINEMENT_REPLAYED : REFINEMENT_STUCK;
}

enum refinement_end refinement_advance(struct refinement *refinement)
{
    while (!refinement->is_feasible) {
        if (refinement->position == refinement->count ||
            refinement->steps[refinement->position].lemmas->len > MOST_LEMMAS)
            return REFINEMENT_SPURIOUS;
        enum answer answer = budget_left(&refinement->abstraction->task->budget)
                                 ? examine_step(refinement)
                                 : ANSWER_UNKNOWN;
        if (answer == ANSWER_UNKNOWN)
            return REFINEMENT_PAUSED;
        if (answer == ANSWER_UNSATISFIABLE)
            refinement->position++;
        else if (refinement->position)
            refinement->position--;
        else
            refinement->is_feasible = true;
    }
    return replay(refinement);
}

struct abstract_state *refinement_pivot(const struct refinement *refinement)
{
    const struct precision *precision = refinement->abstraction->precision;
    for (uint32_t index = 1; index < refinement->count; index++) {
        struct abstract_state *state = refinement->steps[index].state;
        if (refinement->steps[index].lemmas->len &&
            state->precision < precision_predicates(precision, state->block)->len)
            return state;
    }
    return NULL;
}
