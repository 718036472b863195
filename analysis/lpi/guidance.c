/* Learns from counterexamples to induction: states that the pool allows, and from which a block
   fails a check. */
#include <string.h>

#include "analysis/engine/pool.h"
#include "analysis/lpi/lineariser.h"
#include "analysis/lpi/precision.h"

enum {
    MOST_COUNTEREXAMPLES = 12,
    CONSTRAINTS_EACH = 4,
    MOST_SPLITTERS = 16,
    DEEPEST_SPLITTER = 4
};

struct study {
    struct guidance *guidance;
    const struct model *model;
    const struct blocks *blocks;
    struct term_map in_focus;
    GArray *failures; /* of term_id */
};

void guidance_init(struct guidance *guidance)
{
    guidance->templates = g_array_new(FALSE, FALSE, sizeof(struct linear));
    guidance->focus = term_array_new();
    guidance->splitters = term_array_new();
}

void guidance_release(struct guidance *guidance)
{
    g_array_unref(guidance->templates);
    g_array_unref(guidance->focus);
    g_array_unref(guidance->splitters);
}

void block_collect_exits(const struct terms *terms, const struct block *block,
                         struct term_map *seen, GArray *found)
{
    FOR_EACH(struct block_exit, exit, block->exits) {
        FOR_EACH(struct assignment, assignment, exit->assignments)
            term_collect(terms, assignment->value, seen, found);
        term_collect(terms, exit->guard, seen, found);
    }
}

static void suggest(struct study *study, struct linear linear)
{
    template_normalise(&linear);
    FOR_EACH(struct linear, known, study->guidance->templates)
        if (memcmp(known, &linear, sizeof linear) == 0)
            return;
    if (linear.count > 1)
        g_array_append_val(study->guidance->templates, linear);
}

/* The newest part of a term is the one nearest to its result. */
static void focus_on(struct study *study, term_id term)
{
    if (term_map_get(&study->in_focus, term))
        return;
    term_map_set(&study->in_focus, term, 1);
    struct term node = term_get(study->model->terms, term);
    if (is_numeric_variable(study->model, term))
        term_array_add(study->guidance->focus, term);
    for (int index = 2; index >= 0; index--)
        if (node.operands[index])
            focus_on(study, node.operands[index]);
}

static bool template_of_constraint(const struct study *study, const struct polyhedron *polyhedron,
                                   const struct constraint *constraint, struct linear *linear)
{
    *linear = (struct linear){0};
    const struct summand *sum = constraint_sum(polyhedron, constraint);
    for (uint32_t index = 0; index < constraint->sum.count; index++) {
        term_id leaf = polyhedron_dimension(polyhedron, sum[index].column)->term;
        if (!is_numeric_variable(study->model, leaf) ||
            !template_add_variable(linear, leaf, sum[index].coefficient))
            return false;
    }
    return true;
}

/* A failure after a loop is ruled out by what the loop keeps, which is the failed condition with
   the loop's exit condition taken out of it. */
static void suggest_resolvents(struct study *study, const struct linear *left,
                               const struct linear *right)
{
    for (uint32_t first = 0; first < left->count; first++)
        for (uint32_t second = 0; second < right->count; second++) {
            struct linear resolvent = {0};
            if (left->parts[first].variable == right->parts[second].variable &&
                template_add(&resolvent, left, right->parts[second].coefficient) &&
                template_add(&resolvent, right, -left->parts[first].coefficient))
                suggest(study, resolvent);
        }
}

static void learn_constraints(struct study *study, const struct polyhedron *polyhedron)
{
    struct linear found[CONSTRAINTS_EACH];
    uint32_t count = 0;
    for (guint index = polyhedron->constraints->len; index-- > 0 && count < CONSTRAINTS_EACH;) {
        const struct constraint *constraint =
            &g_array_index(polyhedron->constraints, struct constraint, index);
        if (constraint->is_comparison &&
            template_of_constraint(study, polyhedron, constraint, &found[count]))
            suggest(study, found[count++]);
    }
    for (uint32_t first = 0; first < count; first++) {
        for (uint32_t part = 0; part < found[first].count; part++)
            focus_on(study, found[first].parts[part].variable);
        for (uint32_t second = first + 1; second < count; second++)
            suggest_resolvents(study, &found[first], &found[second]);
    }
}

static void learn_counterexample(struct study *study, struct solver *solver, term_id failure)
{
    struct polyhedron polyhedron;
    polyhedron_init(&polyhedron);
    struct lineariser *lineariser = lineariser_new(study->model->terms, solver);
    lineariser_begin(lineariser, &polyhedron);
    lineariser_explain(lineariser, failure);
    lineariser_free(lineariser);
    learn_constraints(study, &polyhedron);
    polyhedron_release(&polyhedron);
    term_array_add(study->failures, failure);
}

static void focus_on_sources(struct study *study, const GArray *assignments, guint known)
{
    const GArray *focus = study->guidance->focus;
    FOR_EACH(struct assignment, assignment, assignments)
        for (guint index = 0; index < known; index++)
            if (term_array_at(focus, index) == assignment->variable)
                focus_on(study, assignment->value);
}

/* Adds what the variables in focus are computed from, and then what steers the loops. */
static void widen_focus(struct study *study)
{
    FOR_EACH(term_id, failure, study->failures)
        focus_on(study, *failure);
    for (int round = 0; round < 3; round++) {
        guint known = MIN(study->guidance->focus->len, 32);
        FOR_EACH(struct block, block, study->blocks->items)
            FOR_EACH(struct block_exit, exit, block->exits)
                focus_on_sources(study, exit->assignments, known);
        FOR_EACH(struct block, block, study->blocks->items) {
            FOR_EACH(struct block_exit, exit, block->exits)
                focus_on(study, exit->guard);
            FOR_EACH(struct application, application, block->applications)
                FOR_EACH(struct assignment, actual, application->actuals)
                    focus_on(study, actual->variable);
        }
    }
}

/* A small term over state variables, with no choice in it. */
static bool is_plain(const struct model *model, term_id term, uint32_t depth)
{
    struct term node = term_get(model->terms, term);
    if (!node.operands[0])
        return node.op == TERM_CONSTANT || is_numeric_variable(model, term);
    return depth && node.op != TERM_IF && !(node.flags & TERM_HAS_NONLINEAR) &&
           is_plain(model, node.operands[0], depth - 1) &&
           (!node.operands[1] || is_plain(model, node.operands[1], depth - 1));
}

static bool is_splitter(const struct study *study, term_id term)
{
    struct term node = term_get(study->model->terms, term);
    bool is_atom = node.op == TERM_VARIABLE || node.op == TERM_EXTRACT || node.op == TERM_EQUAL ||
                   node.op == TERM_LESS;
    return node.width == 1 && is_atom && is_plain(study->model, term, DEEPEST_SPLITTER);
}

/* What the loops test comes before what only the checks do. */
static void choose_splitters(struct study *study)
{
    g_autoptr(GArray) found = term_array_new();
    struct term_map seen = {0};
    for (uint32_t index = 1; index < study->blocks->items->len; index++)
        block_collect_exits(study->model->terms, blocks_at(study->blocks, index), &seen, found);
    FOR_EACH(term_id, failure, study->failures)
        term_collect(study->model->terms, *failure, &seen, found);
    term_map_release(&seen);
    FOR_EACH(term_id, term, found)
        if (study->guidance->splitters->len < MOST_SPLITTERS && is_splitter(study, *term))
            term_array_add(study->guidance->splitters, *term);
}

static void study_block(struct study *study, struct task *task, struct solver *solver,
                        uint32_t index)
{
    const struct block *block = blocks_at(task->blocks, index);
    g_autoptr(GArray) query = term_array_new();
    pool_assumptions(task->pool, index, query);
    FOR_EACH(struct obligation, obligation, block->obligations) {
        if (!task->open[obligation->check] || study->failures->len == MOST_COUNTEREXAMPLES)
            continue;
        term_array_add(query, obligation->failure);
        enum answer answer = solver_check(solver, (term_id *)(void *)query->data, query->len);
        if (answer == ANSWER_SATISFIABLE)
            learn_counterexample(study, solver, obligation->failure);
        g_array_set_size(query, query->len - 1);
    }
}

enum answer guidance_learn(struct guidance *guidance, struct task *task, struct solver *solver)
{
    struct study study = {.guidance = guidance,
                          .model = task->blocks->model,
                          .blocks = task->blocks,
                          .failures = term_array_new()};
    g_array_set_size(guidance->focus, 0);
    /* No invariant holds before the start, but one may hold of a call that it skips. */
    uint32_t first = !blocks_at(task->blocks, 0)->applications->len;
    for (uint32_t index = first; index < task->blocks->items->len; index++)
        study_block(&study, task, solver, index);
    enum answer answer = study.failures->len ? ANSWER_SATISFIABLE : ANSWER_UNSATISFIABLE;
    if (!budget_left(&task->budget))
        answer = ANSWER_UNKNOWN;
    if (answer == ANSWER_SATISFIABLE) {
        widen_focus(&study);
        if (!guidance->splitters->len)
            choose_splitters(&study);
    }
    term_map_release(&study.in_focus);
    g_array_unref(study.failures);
    return answer;
}
