#include "analysis/explorer/guard.h"

#include "analysis/explorer/trail.h"

enum {
    /* A query may outlast the slice by this much, because an operation is never left half done. */
    QUERY_GRACE = 200000,
    QUERY_LIMIT = 3000000,
    ABSTRACT_QUERY_LIMIT = 40000,
    LARGEST_QUERY = 50000, /* in terms: merely encoding a larger one takes too much memory */
    MOST_GUESSES = 24,
    MOST_ANSWERS = 1 << 16,
    MOST_ABSTRACT_CASES = 256
};

struct oracle {
    struct terms *terms;
    struct budget budget;
    struct solver *solver;
    GHashTable *variables; /* by term: a GArray of the variables in it */
    GHashTable *answers;   /* by the bytes of a query */
    struct term_map marks, seen;
    struct term_map hints; /* by variable: its constant in the latest solution */
    GArray *query, *nodes, *values;
    uint64_t work; /* of all queries so far */
};

struct oracle *oracle_new(struct task *task)
{
    struct oracle *oracle = g_new0(struct oracle, 1);
    oracle->terms = task->terms;
    oracle->budget.stop = task->budget.stop;
    oracle->solver = solver_new(task->smt, task->terms, &oracle->budget);
    oracle->variables = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    oracle->answers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    oracle->query = term_array_new();
    oracle->nodes = term_array_new();
    oracle->values = g_array_new(FALSE, FALSE, sizeof(wide_bits));
    return oracle;
}

void oracle_free(struct oracle *oracle)
{
    solver_free(oracle->solver);
    g_hash_table_unref(oracle->variables);
    g_hash_table_unref(oracle->answers);
    term_map_release(&oracle->marks);
    term_map_release(&oracle->seen);
    term_map_release(&oracle->hints);
    g_array_unref(oracle->query);
    g_array_unref(oracle->nodes);
    g_array_unref(oracle->values);
    g_free(oracle);
}

static void collect_nodes(struct search *search, const term_id *roots, uint32_t count)
{
    struct oracle *oracle = search->oracle;
    term_map_clear(&oracle->seen);
    g_array_set_size(oracle->nodes, 0);
    for (uint32_t index = 0; index < count; index++)
        term_collect(oracle->terms, roots[index], &oracle->seen, oracle->nodes);
    search->ticks += 6 * (uint64_t)oracle->nodes->len;
}

/* Valid until the next call. */
static const GArray *variables_of(struct search *search, term_id term)
{
    struct oracle *oracle = search->oracle;
    GArray *variables = g_hash_table_lookup(oracle->variables, GUINT_TO_POINTER(term));
    if (!variables) {
        if (g_hash_table_size(oracle->variables) >= MOST_ANSWERS)
            g_hash_table_remove_all(oracle->variables);
        variables = term_array_new();
        collect_nodes(search, &term, 1);
        FOR_EACH(term_id, node, oracle->nodes)
            if (term_get(oracle->terms, *node).op == TERM_VARIABLE)
                term_array_add(variables, *node);
        g_hash_table_insert(oracle->variables, GUINT_TO_POINTER(term), variables);
    }
    search->ticks += 3 + variables->len / 2;
    return variables;
}

static bool is_marked(const struct oracle *oracle, const GArray *variables)
{
    FOR_EACH(const term_id, variable, variables)
        if (term_map_get(&oracle->marks, *variable))
            return true;
    return false;
}

static bool mark(struct oracle *oracle, const GArray *variables)
{
    bool grew = false;
    FOR_EACH(const term_id, variable, variables) {
        grew |= !term_map_get(&oracle->marks, *variable);
        term_map_set(&oracle->marks, *variable, 1);
    }
    return grew;
}

/* Leaves in `query` the guards that a chain of shared variables ties to the marked ones. */
static void select_related(struct search *search, const GArray *guards)
{
    struct oracle *oracle = search->oracle;
    for (bool grew = true; grew;) {
        grew = false;
        g_array_set_size(oracle->query, 0);
        FOR_EACH(const term_id, guard, guards) {
            const GArray *variables = variables_of(search, *guard);
            if (is_marked(oracle, variables)) {
                grew |= mark(oracle, variables);
                term_array_add(oracle->query, *guard);
            }
        }
    }
}

static void select_related_to(struct search *search, const GArray *guards, term_id term)
{
    term_map_clear(&search->oracle->marks);
    mark(search->oracle, variables_of(search, term));
    select_related(search, guards);
}

void guard_prune(struct search *search, GArray *guards, const GArray *terms)
{
    struct oracle *oracle = search->oracle;
    if (!guards->len)
        return;
    term_map_clear(&oracle->marks);
    collect_nodes(search, (const term_id *)(void *)terms->data, terms->len);
    mark(oracle, oracle->nodes);
    select_related(search, guards);
    g_array_set_size(guards, 0);
    g_array_append_vals(guards, oracle->query->data, oracle->query->len);
}

static wide_bits *value_of_node(const struct oracle *oracle, term_id term)
{
    return &g_array_index(oracle->values, wide_bits, term_map_get(&oracle->seen, term));
}

/* Evaluates the query on the hints, with one variable changed. */
static bool holds_with(struct search *search, term_id changed, wide_bits value)
{
    struct oracle *oracle = search->oracle;
    search->ticks += 2 * (uint64_t)oracle->nodes->len;
    FOR_EACH(term_id, id, oracle->nodes) {
        struct term node = term_get(oracle->terms, *id);
        wide_bits result = node.value;
        if (*id == changed) {
            result = value & wide_mask(node.width);
        } else if (node.op == TERM_VARIABLE) {
            term_id hint = term_map_get(&oracle->hints, *id);
            result = hint ? term_value(oracle->terms, hint) : 0;
        } else if (node.op != TERM_CONSTANT) {
            wide_bits operands[3] = {0};
            for (int index = 0; index < 3 && node.operands[index]; index++)
                operands[index] = *value_of_node(oracle, node.operands[index]);
            result = term_fold(oracle->terms, &node, operands);
        }
        *value_of_node(oracle, *id) = result;
    }
    FOR_EACH(term_id, conjunct, oracle->query)
        if (!*value_of_node(oracle, *conjunct))
            return false;
    return true;
}

static void set_hint(struct oracle *oracle, term_id variable, wide_bits value)
{
    term_map_set(&oracle->hints, variable,
                 term_constant(oracle->terms, term_width(oracle->terms, variable), value));
}

/* Tries the hints, and then the variable around each constant, the latest guard's first. */
static bool guess_solution(struct search *search, term_id variable)
{
    struct oracle *oracle = search->oracle;
    g_array_set_size(oracle->values, oracle->nodes->len + 1);
    for (guint index = 0; index < oracle->nodes->len; index++)
        term_map_set(&oracle->seen, term_array_at(oracle->nodes, index), index + 1);
    if (holds_with(search, NO_TERM, 0))
        return true;
    wide_bits guesses[MOST_GUESSES] = {1, 0, 2, 3};
    uint32_t count = 4;
    for (guint index = oracle->nodes->len; index-- && count + 3 <= MOST_GUESSES;) {
        struct term node = term_get(oracle->terms, term_array_at(oracle->nodes, index));
        for (int step = -1; node.op == TERM_CONSTANT && step <= 1; step++)
            guesses[count++] = (wide_bits)wide_sign_extend(node.value, node.width) + step;
    }
    for (uint32_t index = 0; index < count; index++)
        if (holds_with(search, variable, guesses[index])) {
            set_hint(oracle, variable, guesses[index]);
            return true;
        }
    return false;
}

/* The conjuncts' nodes have just been collected. */
static enum answer ask_solver(struct search *search, const GArray *conjuncts)
{
    struct oracle *oracle = search->oracle;
    if (oracle->nodes->len > LARGEST_QUERY)
        return ANSWER_UNKNOWN;
    oracle->budget.spent = 0;
    uint64_t extra = MIN(budget_left(&search->task->budget), MIN(oracle->work, QUERY_LIMIT));
    oracle->budget.limit = search->precision ? ABSTRACT_QUERY_LIMIT : QUERY_GRACE + extra;
    enum answer answer =
        solver_check(oracle->solver, (const term_id *)(void *)conjuncts->data, conjuncts->len);
    budget_spend(&search->task->budget, oracle->budget.spent);
    oracle->work += oracle->budget.spent;
    return answer;
}

struct solver *guard_solve(struct search *search, const GArray *conjuncts)
{
    collect_nodes(search, (const term_id *)(void *)conjuncts->data, conjuncts->len);
    return ask_solver(search, conjuncts) == ANSWER_SATISFIABLE ? search->oracle->solver : NULL;
}

/* Decides the query. `value` receives that of `subject` in a solution. */
static enum answer answer_query(struct search *search, term_id subject, wide_bits *value)
{
    struct oracle *oracle = search->oracle;
    const GArray *variables = variables_of(search, subject);
    term_id variable = variables->len ? term_array_at(variables, variables->len - 1) : NO_TERM;
    uint32_t flags = term_get(oracle->terms, subject).flags;
    FOR_EACH(term_id, conjunct, oracle->query)
        flags |= term_get(oracle->terms, *conjunct).flags;
    collect_nodes(search, (const term_id *)(void *)oracle->query->data, oracle->query->len);
    term_collect(oracle->terms, subject, &oracle->seen, oracle->nodes);
    if (variable && !(flags & TERM_HAS_SELECT) && guess_solution(search, variable)) {
        *value = *value_of_node(oracle, subject);
        return ANSWER_SATISFIABLE;
    }
    enum answer answer = ask_solver(search, oracle->query);
    if (answer != ANSWER_SATISFIABLE)
        return answer;
    *value = solver_value(oracle->solver, subject);
    FOR_EACH(term_id, node, oracle->nodes)
        if (term_get(oracle->terms, *node).op == TERM_VARIABLE &&
            !term_is_array(oracle->terms, *node))
            set_hint(oracle, *node, solver_value(oracle->solver, *node));
    return answer;
}

bool guard_allows(struct search *search, const GArray *guards, term_id condition)
{
    struct oracle *oracle = search->oracle;
    if (term_is_constant(oracle->terms, condition))
        return condition == TERM_TRUE;
    term_id opposite = term_not(oracle->terms, condition);
    FOR_EACH(const term_id, guard, guards)
        if (*guard == condition || *guard == opposite)
            return *guard == condition;
    select_related_to(search, guards, condition);
    term_array_add(oracle->query, condition);
    g_autoptr(GBytes) key = g_bytes_new(oracle->query->data, oracle->query->len * sizeof(term_id));
    search->ticks += 30;
    gpointer known = NULL;
    if (!g_hash_table_lookup_extended(oracle->answers, key, NULL, &known)) {
        wide_bits value = 0;
        known = GUINT_TO_POINTER(answer_query(search, condition, &value));
        if (g_hash_table_size(oracle->answers) >= MOST_ANSWERS)
            g_hash_table_remove_all(oracle->answers);
        g_hash_table_insert(oracle->answers, g_bytes_ref(key), known);
    }
    return GPOINTER_TO_UINT(known) != ANSWER_UNSATISFIABLE;
}

void guard_add(struct search *search, struct state *state, term_id condition)
{
    if (condition == TERM_TRUE)
        return;
    term_array_add(state->guards, condition);
    trail_add(search, state, (struct trail_event){.kind = TRAIL_GUARD, .term = condition});
}

bool guard_assume(struct search *search, struct state *state, term_id condition)
{
    if (guard_implies(search, state->guards, condition))
        return !state->is_over;
    if (guard_allows(search, state->guards, condition))
        guard_add(search, state, condition);
    else
        state->is_over = true;
    return !state->is_over;
}

bool guard_decide(struct search *search, struct state *state, term_id condition)
{
    if (!guard_allows(search, state->guards, condition))
        return false;
    if (!guard_implies(search, state->guards, condition)) {
        guard_add(search, search_fork(search, state), term_not(search->terms, condition));
        guard_add(search, state, condition);
    }
    return true;
}

uint64_t guard_fix(struct search *search, struct state *state, term_id term)
{
    struct oracle *oracle = search->oracle;
    if (term_is_constant(oracle->terms, term) || state->is_over)
        return (uint64_t)term_value(oracle->terms, term);
    select_related_to(search, state->guards, term);
    wide_bits value = 0;
    enum answer answer = answer_query(search, term, &value);
    /* A widened value can have too many cases for an abstract search ever to end. */
    if (answer == ANSWER_UNKNOWN || (search->precision && state->loop_forks > MOST_ABSTRACT_CASES))
        search_abandon(search, state);
    state->is_over |= answer == ANSWER_UNSATISFIABLE;
    if (state->is_over)
        return 0;

    if (!guard_decide(search, state, term_equal_constant(oracle->terms, term, value)))
        search_abandon(search, state);
    return (uint64_t)value;
}
