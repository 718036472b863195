#include "analysis/predicate/tabulation.h"

#include "analysis/engine/pool.h"
#include "analysis/predicate/abstraction.h"
#include "analysis/predicate/projection.h"

enum {
    MOST_ROWS = 100,
    MOST_OFFERS = 4
};

struct tabulation {
    struct task *task;
    struct solver *solver;
    term_id *tables; /* by block: the states found so far */
    uint32_t rows, offers;
    uint32_t block, exit; /* where to look next */
    uint32_t settled;     /* how many blocks in a row have led to nothing new */
    struct term_map map;
};

struct tabulation *tabulation_new(struct task *task)
{
    struct tabulation *tabulation = g_new0(struct tabulation, 1);
    tabulation->task = task;
    tabulation->solver = solver_new(task->smt, task->terms, &task->budget);
    tabulation->tables = g_new(term_id, task->blocks->items->len);
    for (guint block = 0; block < task->blocks->items->len; block++)
        tabulation->tables[block] = block ? TERM_FALSE : TERM_TRUE;
    return tabulation;
}

void tabulation_free(struct tabulation *tabulation)
{
    if (!tabulation)
        return;
    solver_free(tabulation->solver);
    term_map_release(&tabulation->map);
    g_free(tabulation->tables);
    g_free(tabulation);
}

/* Appends that the exit is taken from a known state, and that new variables, which go to `copies`,
   hold its results. Arrays are left out. */
static void describe_step(struct tabulation *tabulation, const struct block_exit *exit,
                          GArray *step, GArray *copies)
{
    struct terms *terms = tabulation->task->terms;
    term_array_add(step, exit->guard);
    term_array_add(step, tabulation->tables[tabulation->block]);
    term_array_add(step, summarised_calls(tabulation->task->blocks, tabulation->block,
                                          tabulation->tables, &tabulation->map));
    FOR_EACH(struct assignment, assignment, exit->assignments) {
        term_id copy = term_variable_like(terms, assignment->variable);
        term_array_add(copies, copy);
        if (!term_is_array(terms, copy))
            term_array_add(step, term_equal(terms, copy, assignment->value));
    }
}

/* States as an equation each variable that the row leaves one value, so that rows stay short. */
static term_id shortened(struct tabulation *tabulation, term_id row, const GArray *variables)
{
    struct terms *terms = tabulation->task->terms;
    term_id equations = TERM_TRUE;
    FOR_EACH(term_id, variable, variables) {
        if (term_is_array(terms, *variable) ||
            solver_check(tabulation->solver, &row, 1) != ANSWER_SATISFIABLE)
            continue;
        term_id value = term_constant(terms, term_width(terms, *variable),
                                      solver_value(tabulation->solver, *variable));
        term_id equation = term_equal(terms, *variable, value);
        term_id other[] = {row, term_not(terms, equation)};
        if (solver_check(tabulation->solver, other, 2) != ANSWER_UNSATISFIABLE)
            continue;
        term_map_clear(&tabulation->map);
        term_map_set(&tabulation->map, *variable, value);
        row = term_substitute(terms, row, &tabulation->map);
        equations = term_and(terms, equations, equation);
    }
    return term_and(terms, equations, row);
}

static void add_row(struct tabulation *tabulation, const struct block_exit *exit,
                    const GArray *step, const GArray *copies)
{
    struct terms *terms = tabulation->task->terms;
    g_autoptr(GArray) literals = term_array_new();
    project(terms, tabulation->solver, step, copies, literals);
    term_map_clear(&tabulation->map);
    for (guint index = 0; index < copies->len; index++)
        term_map_set(&tabulation->map, term_array_at(copies, index),
                     g_array_index(exit->assignments, struct assignment, index).variable);
    term_id row = TERM_TRUE;
    FOR_EACH(term_id, literal, literals)
        row = term_and(terms, row, term_substitute(terms, *literal, &tabulation->map));
    row = shortened(tabulation, row, block_live(tabulation->task->blocks, exit->target));
    tabulation->tables[exit->target] = term_or(terms, tabulation->tables[exit->target], row);
    tabulation->rows++;
}

/* Satisfiable when the exit led to a new state. */
static enum answer extend(struct tabulation *tabulation, const struct block_exit *exit)
{
    struct terms *terms = tabulation->task->terms;
    g_autoptr(GArray) step = term_array_new();
    g_autoptr(GArray) copies = term_array_new();
    describe_step(tabulation, exit, step, copies);
    assignments_to_map(exit->assignments, &tabulation->map);
    term_id is_known = term_substitute(terms, tabulation->tables[exit->target], &tabulation->map);
    term_array_add(step, term_not(terms, is_known));
    enum answer answer = solver_check(tabulation->solver, term_array_data(step), step->len);
    g_array_set_size(step, step->len - 1);
    if (answer == ANSWER_SATISFIABLE)
        add_row(tabulation, exit, step, copies);
    return answer;
}

static bool offer(struct tabulation *tabulation)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (uint32_t block = 1; block < tabulation->task->blocks->items->len; block++) {
        struct candidate candidate = {block, tabulation->tables[block]};
        g_array_append_val(candidates, candidate);
    }
    guint count = candidates->len;
    return pool_offer(tabulation->task->pool, candidates, "predicate") && candidates->len == count;
}

bool tabulation_advance(struct tabulation *tabulation)
{
    const struct blocks *blocks = tabulation->task->blocks;
    while (tabulation->settled <= blocks->items->len) {
        const GArray *exits = blocks_at(blocks, tabulation->block)->exits;
        if (tabulation->exit == exits->len) {
            tabulation->block = (tabulation->block + 1) % blocks->items->len;
            tabulation->exit = 0;
            tabulation->settled++;
            continue;
        }
        enum answer answer =
            extend(tabulation, &g_array_index(exits, struct block_exit, tabulation->exit));
        if (answer == ANSWER_UNKNOWN || tabulation->rows > MOST_ROWS)
            return answer == ANSWER_UNKNOWN && !budget_left(&tabulation->task->budget);
        tabulation->exit++;
        if (answer == ANSWER_SATISFIABLE)
            tabulation->settled = 0;
    }
    return !offer(tabulation) && ++tabulation->offers < MOST_OFFERS;
}
