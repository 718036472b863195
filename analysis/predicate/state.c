#include "analysis/predicate/state.h"

struct abstract_state *abstract_state_new(uint32_t block, struct abstract_state *parent,
                                          uint32_t exit, const GArray *literals)
{
    struct abstract_state *state =
        g_malloc0(sizeof *state + literals->len * sizeof(struct literal));
    state->references = 1;
    state->block = block;
    state->parent = parent ? state_ref(parent) : NULL;
    state->exit = exit;
    FOR_EACH(struct literal, literal, literals) {
        state->literals[state->count++] = *literal;
        state->signature |= (uint64_t)1 << (literal->holds * 0x9e3779b1U >> 26);
    }
    return state;
}

struct abstract_state *state_ref(struct abstract_state *state)
{
    state->references++;
    return state;
}

void state_unref(void *data)
{
    for (struct abstract_state *state = data; state && --state->references == 0;) {
        struct abstract_state *parent = state->parent;
        g_free(state);
        state = parent;
    }
}

/* `cursor` starts at 0, and serves for literals of rising rank. */
static bool has_literal(const struct abstract_state *state, const struct literal *literal,
                        uint32_t *cursor)
{
    while (*cursor < state->count && state->literals[*cursor].rank < literal->rank)
        ++*cursor;
    return *cursor < state->count && state->literals[*cursor].holds == literal->holds;
}

bool state_covers(const struct abstract_state *big, const struct abstract_state *small)
{
    if (big->signature & ~small->signature)
        return false;
    uint32_t cursor = 0;
    for (uint32_t index = 0; index < big->count; index++)
        if (!has_literal(small, &big->literals[index], &cursor))
            return false;
    return true;
}

void state_intersect(const struct abstract_state *state, GArray *literals)
{
    uint32_t cursor = 0;
    guint kept = 0;
    FOR_EACH(struct literal, literal, literals)
        if (has_literal(state, literal, &cursor))
            g_array_index(literals, struct literal, kept++) = *literal;
    g_array_set_size(literals, kept);
}

term_id state_predicates(struct terms *terms, const struct abstract_state *state)
{
    term_id all = TERM_TRUE;
    for (uint32_t index = 0; index < state->count; index++)
        if (!state->literals[index].value)
            all = term_and(terms, all, state->literals[index].holds);
    return all;
}

static gint compare_states(gconstpointer first, gconstpointer second)
{
    const struct abstract_state *left = *(struct abstract_state *const *)first;
    const struct abstract_state *right = *(struct abstract_state *const *)second;
    for (uint32_t index = 0; index < MIN(left->count, right->count); index++)
        if (left->literals[index].holds != right->literals[index].holds)
            return left->literals[index].holds < right->literals[index].holds ? -1 : 1;
    return (gint)left->count - (gint)right->count;
}

/* The states are sorted, and agree on their first `depth` literals. */
static term_id decision_tree(struct terms *terms, struct abstract_state *const *states, guint count,
                             uint32_t depth, const struct term_map *shared)
{
    if (count && states[0]->count == depth)
        return TERM_TRUE;
    term_id any = TERM_FALSE;
    for (guint first = 0, end = 0; first < count; first = end) {
        term_id literal = states[first]->literals[depth].holds;
        while (end < count && states[end]->literals[depth].holds == literal)
            end++;
        term_id rest = decision_tree(terms, states + first, end - first, depth + 1, shared);
        any = term_or(terms, any,
                      term_map_get(shared, literal) ? rest : term_and(terms, literal, rest));
    }
    return any;
}

void states_describe(struct terms *terms, const GPtrArray *states, GArray *facts)
{
    g_autoptr(GArray) common = g_array_new(FALSE, FALSE, sizeof(struct literal));
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint index = 0; index < states->len; index++) {
        struct abstract_state *state = states->pdata[index];
        if (index == 0)
            g_array_append_vals(common, state->literals, state->count);
        state_intersect(state, common);
        g_ptr_array_add(sorted, state);
    }
    g_ptr_array_sort(sorted, compare_states);
    struct term_map shared = {0};
    FOR_EACH(struct literal, literal, common) {
        term_map_set(&shared, literal->holds, 1);
        term_array_add(facts, literal->holds);
    }
    term_id tree =
        decision_tree(terms, (struct abstract_state **)sorted->pdata, sorted->len, 0, &shared);
    if (tree != TERM_TRUE)
        term_array_add(facts, tree);
    term_map_release(&shared);
}
