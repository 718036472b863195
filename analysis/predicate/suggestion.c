#include "analysis/predicate/suggestion.h"

#include "analysis/engine/pool.h"
#include "analysis/predicate/abstraction.h"

/* A block's relation has the block's number. */
struct clauses {
    struct task *task;
    struct horn *horn;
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

/* A premise cannot have a guard, so a relation of its own says "if the call is made". */
static uint32_t add_optional_relation(struct clauses *clauses, uint32_t block)
{
    GArray *parameters = parameters_of(clauses, block);
    term_id is_made = term_variable(clauses->task->terms, 1, false);
    term_array_add(parameters, is_made);
    struct horn_atom returned = {block, term_array_data(parameters)};
    struct horn_atom optional = {horn_add_relation(clauses->horn, parameters), returned.arguments};
    horn_add_clause(clauses->horn, &returned, 1, is_made, &optional);
    horn_add_clause(clauses->horn, NULL, 0, term_not(clauses->task->terms, is_made), &optional);
    return optional.relation;
}

static void add_premises(struct clauses *clauses, uint32_t block, GArray *premises)
{
    const struct blocks *blocks = clauses->task->blocks;
    struct horn_atom reached = {block, term_array_data(parameters_of(clauses, block))};
    if (block)
        g_array_append_val(premises, reached);
    FOR_EACH(struct application, call, blocks_at(blocks, block)->applications) {
        uint32_t exit = blocks->block_of_node[call->exit];
        if (!exit)
            continue;
        uint32_t relation = add_optional_relation(clauses, exit - 1);
        atom_after(clauses, exit - 1, call->actuals);
        GArray *arguments = clauses->owned->pdata[clauses->owned->len - 1];
        term_array_add(arguments, call->guard);
        struct horn_atom atom = {relation, term_array_data(arguments)};
        g_array_append_val(premises, atom);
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
    g_autoptr(GArray) premises = g_array_new(FALSE, FALSE, sizeof(struct horn_atom));
    g_autoptr(GArray) facts = term_array_new();
    add_premises(clauses, index, premises);
    pool_assumptions(clauses->task->pool, index, facts);
    term_id known = TERM_TRUE;
    FOR_EACH(term_id, fact, facts)
        known = term_and(terms, known, *fact);
    const struct horn_atom *atoms = (const struct horn_atom *)(void *)premises->data;
    FOR_EACH(struct block_exit, exit, block->exits) {
        struct horn_atom head = atom_after(clauses, exit->target, exit->assignments);
        horn_add_clause(clauses->horn, atoms, premises->len, term_and(terms, known, exit->guard),
                        &head);
    }
    term_id failure = failure_in(terms, block, checks);
    if (failure != TERM_FALSE)
        horn_add_clause(clauses->horn, atoms, premises->len, term_and(terms, known, failure), NULL);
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
    struct clauses clauses = {task, horn_new(task->terms, settings), owned};
    guint count = task->blocks->items->len;
    for (uint32_t block = 0; block < count; block++)
        horn_add_relation(clauses.horn, parameters_of(&clauses, block));
    for (uint32_t block = 0; block < count; block++)
        add_clauses(&clauses, block, checks);
    enum answer answer = horn_solve(clauses.horn, &task->budget);
    for (uint32_t block = 1; answer == ANSWER_SATISFIABLE && block < count; block++)
        read_lemmas(&clauses, block, predicates);
    horn_free(clauses.horn);
    return answer;
}
