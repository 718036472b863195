#include "analysis/predicate/suggestion.h"

#include "analysis/engine/pool.h"
#include "analysis/predicate/abstraction.h"

enum {
    MOST_SETS_OF_CALLS = 32
};

/* A block's relation has the block's number. */
struct clauses {
    struct task *task;
    struct horn *horn;
    struct solver *solver;
    GPtrArray *owned; /* the atoms' arguments */
};

static GArray *new_arguments(struct clauses *clauses)
{
    GArray *arguments = term_array_new();
    g_ptr_array_add(clauses->owned, arguments);
    return arguments;
}

static GArray *parameters_of(struct clauses *clauses, uint32_t block)
{
    GArray *parameters = new_arguments(clauses);
    FOR_EACH(term_id, variable, block_live(clauses->task->blocks, block))
        if (!term_is_array(clauses->task->terms, *variable))
            term_array_add(parameters, *variable);
    return parameters;
}

static struct horn_atom atom_after(struct clauses *clauses, uint32_t block,
                                   const GArray *assignments)
{
    GArray *arguments = parameters_of(clauses, block);
    struct term_map map = {0};
    assignments_to_map(assignments, &map);
    FOR_EACH(term_id, argument, arguments)
        *argument = term_substitute(clauses->task->terms, *argument, &map);
    term_map_release(&map);
    return (struct horn_atom){block, term_array_data(arguments)};
}

/* The premises for the calls that the solver's model makes. Returns the condition under which a run
   makes just those. */
static term_id add_calls_made(struct clauses *clauses, const struct block *block, GArray *premises)
{
    struct terms *terms = clauses->task->terms;
    term_id same = TERM_TRUE;
    FOR_EACH(struct application, call, block->applications) {
        bool is_made = solver_value(clauses->solver, call->guard);
        same = term_and(terms, same, is_made ? call->guard : term_not(terms, call->guard));
        if (!is_made)
            continue;
        uint32_t exit = clauses->task->blocks->block_of_node[call->exit] - 1;
        struct horn_atom returned = atom_after(clauses, exit, call->actuals);
        g_array_append_val(premises, returned);
    }
    return same;
}

/* A premise cannot have a guard, so each set of calls that a run can make gets a clause. The last
   takes in all runs that are left, and knows nothing of their calls. */
static void add_clause(struct clauses *clauses, uint32_t index, term_id constraint,
                       const struct horn_atom *head)
{
    struct terms *terms = clauses->task->terms;
    const struct block *block = blocks_at(clauses->task->blocks, index);
    struct horn_atom reached = {index, term_array_data(parameters_of(clauses, index))};
    term_id rest = constraint;
    for (uint32_t count = 0; rest != TERM_FALSE; count++) {
        g_autoptr(GArray) premises = g_array_new(FALSE, FALSE, sizeof reached);
        g_array_append_vals(premises, &reached, index != 0);
        enum answer answer = block->applications->len && count < MOST_SETS_OF_CALLS
                                 ? solver_check(clauses->solver, &rest, 1)
                                 : ANSWER_UNKNOWN;
        if (answer == ANSWER_UNSATISFIABLE)
            return;
        term_id same = answer == ANSWER_UNKNOWN ? rest : add_calls_made(clauses, block, premises);
        horn_add_clause(clauses->horn, (struct horn_atom *)(void *)premises->data, premises->len,
                        term_and(terms, constraint, same), head);
        rest = term_and(terms, rest, term_not(terms, same));
    }
}

static term_id failure_in(struct terms *terms, const struct block *block, const GArray *checks)
{
    term_id any = TERM_FALSE;
    FOR_EACH(struct obligation, obligation, block->obligations)
        FOR_EACH(check_id, check, checks)
            if (*check == obligation->check)
                any = term_or(terms, any, obligation->failure);
    return any;
}

static void add_clauses(struct clauses *clauses, uint32_t index, const GArray *checks)
{
    struct terms *terms = clauses->task->terms;
    const struct block *block = blocks_at(clauses->task->blocks, index);
    g_autoptr(GArray) facts = term_array_new();
    pool_assumptions(clauses->task->pool, index, facts);
    term_id known = TERM_TRUE;
    FOR_EACH(term_id, fact, facts)
        known = term_and(terms, known, *fact);
    FOR_EACH(struct block_exit, exit, block->exits) {
        struct horn_atom head = atom_after(clauses, exit->target, exit->assignments);
        add_clause(clauses, index, term_and(terms, known, exit->guard), &head);
    }
    add_clause(clauses, index, term_and(terms, known, failure_in(terms, block, checks)), NULL);
}

/* Lemmas speak of sums that never wrap. Where one bounds a sum, the sum may equal that bound in the
   width of its variables. NO_TERM for other lemmas. */
static term_id wrapped_equation(struct terms *terms, term_id lemma)
{
    struct term node = term_get(terms, lemma);
    bool is_strict = node.op == TERM_LESS;
    if (node.op == TERM_NOT)
        node = term_get(terms, node.operands[0]);
    if (node.op != TERM_LESS && node.op != TERM_EQUAL)
        return NO_TERM;
    struct term_map seen = {0};
    g_autoptr(GArray) variables = term_array_new();
    term_collect_variables(terms, lemma, &seen, variables);
    term_map_release(&seen);
    uint32_t width = term_width(terms, node.operands[0]);
    FOR_EACH(term_id, variable, variables)
        width = MIN(width, term_width(terms, *variable));
    if (variables->len < 2 || width == term_width(terms, node.operands[0]))
        return NO_TERM;
    term_id left = term_resize(terms, node.operands[0], width, false);
    return term_equal(terms, term_add_constant(terms, left, is_strict),
                      term_resize(terms, node.operands[1], width, false));
}

static void read_lemmas(struct clauses *clauses, uint32_t block, GArray *predicates)
{
    g_autoptr(GArray) lemmas = term_array_new();
    horn_lemmas(clauses->horn, block, lemmas);
    FOR_EACH(term_id, lemma, lemmas) {
        struct candidate found[] = {{block, *lemma},
                                    {block, wrapped_equation(clauses->task->terms, *lemma)}};
        g_array_append_vals(predicates, found, found[1].fact ? 2 : 1);
    }
}

enum answer suggest_predicates(struct task *task, const GArray *checks,
                               struct horn_settings settings, GArray *predicates)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct clauses clauses = {task, horn_new(task->terms, settings),
                              solver_new(task->smt, task->terms, &task->budget), owned};
    guint count = task->blocks->items->len;
    for (uint32_t block = 0; block < count; block++)
        horn_add_relation(clauses.horn, parameters_of(&clauses, block));
    for (uint32_t block = 0; block < count; block++)
        add_clauses(&clauses, block, checks);
    enum answer answer = horn_solve(clauses.horn, &task->budget);
    for (uint32_t block = 1; answer == ANSWER_SATISFIABLE && block < count; block++)
        read_lemmas(&clauses, block, predicates);
    horn_free(clauses.horn);
    solver_free(clauses.solver);
    return answer;
}
