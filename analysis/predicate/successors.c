#include "analysis/predicate/successors.h"

#include "analysis/cpa/cpa.h"

enum {
    MOST_SUCCESSORS = 256,
    MOST_SPARED = 64
};

struct successors {
    struct abstraction *abstraction;
    struct abstract_state *source;
    uint32_t exit, target;
    GArray *images; /* by rank: its term in the source's block, or NO_TERM if it is not tracked */
    GArray *query;
    GPtrArray *found;
    bool is_merged, is_complete;
    GHashTable *fixed; /* remembers is_fixed for one model */
};

static void find_images(struct successors *successors, const struct block_exit *exit)
{
    struct abstraction *abstraction = successors->abstraction;
    FOR_EACH(struct assignment, assignment, exit->assignments)
        term_array_add(successors->images,
                       precision_tracks(abstraction->precision, assignment->variable)
                           ? abstraction_specialise(abstraction, assignment->value)
                           : NO_TERM);
    abstraction_pull_back(abstraction, exit,
                          precision_predicates(abstraction->precision, exit->target),
                          successors->images);
}

struct successors *successors_new(struct abstraction *abstraction, struct abstract_state *source,
                                  uint32_t index)
{
    const struct block_exit *exit = abstraction_exit(abstraction, source->block, index);
    struct successors *successors = g_new(struct successors, 1);
    *successors = (struct successors){.abstraction = abstraction,
                                      .source = source,
                                      .exit = index,
                                      .target = exit->target,
                                      .images = term_array_new(),
                                      .query = term_array_new(),
                                      .found = g_ptr_array_new_with_free_func(state_unref),
                                      .fixed = g_hash_table_new(NULL, NULL)};
    abstraction_assume(abstraction, source, successors->query);
    term_id guard = abstraction_specialise(abstraction, exit->guard);
    term_array_add(successors->query, guard);
    successors->is_complete = guard == TERM_FALSE;
    if (!successors->is_complete)
        find_images(successors, exit);
    return successors;
}

void successors_free(struct successors *successors)
{
    if (!successors)
        return;
    g_array_unref(successors->images);
    g_array_unref(successors->query);
    g_ptr_array_unref(successors->found);
    g_hash_table_unref(successors->fixed);
    g_free(successors);
}

/* Whether the branches that the model takes settle the term's value, which then is one of few. */
static bool is_fixed(struct successors *successors, term_id term)
{
    struct term node = term_get(successors->abstraction->terms, term);
    if (node.op == TERM_VARIABLE || node.op == TERM_SELECT)
        return false;
    if (node.op == TERM_CONSTANT ||
        g_hash_table_contains(successors->fixed, GUINT_TO_POINTER(term)))
        return true;
    bool fixed = true;
    if (node.op == TERM_IF) {
        bool taken = solver_value(successors->abstraction->solver, node.operands[0]);
        fixed = is_fixed(successors, node.operands[taken ? 1 : 2]);
    } else if (node.width > 1) {
        for (int index = 0; fixed && index < 2 && node.operands[index]; index++)
            fixed = is_fixed(successors, node.operands[index]);
    }
    if (fixed)
        g_hash_table_add(successors->fixed, GUINT_TO_POINTER(term));
    return fixed;
}

static void read_model(struct successors *successors, GArray *literals)
{
    struct abstraction *abstraction = successors->abstraction;
    struct terms *terms = abstraction->terms;
    const GArray *live = block_live(abstraction->blocks, successors->target);
    const GArray *predicates = precision_predicates(abstraction->precision, successors->target);
    g_hash_table_remove_all(successors->fixed);
    for (uint32_t rank = 0; rank < successors->images->len; rank++) {
        term_id image = term_array_at(successors->images, rank);
        if (rank < live->len && !(image && is_fixed(successors, image)))
            continue;
        wide_bits bits = solver_value(abstraction->solver, image);
        struct literal literal = {.rank = rank};
        if (rank < live->len) {
            literal.value = term_constant(terms, term_width(terms, image), bits);
            literal.holds = term_equal(terms, term_array_at(live, rank), literal.value);
        } else {
            term_id predicate = term_array_at(predicates, rank - live->len);
            literal.holds = bits ? predicate : term_not(terms, predicate);
        }
        g_array_append_val(literals, literal);
    }
}

/* That the block ends in a state that the given one covers. */
static term_id arrival(const struct successors *successors, const struct abstract_state *state)
{
    struct terms *terms = successors->abstraction->terms;
    term_id all = TERM_TRUE;
    for (uint32_t index = 0; index < state->count && all != TERM_FALSE; index++) {
        const struct literal *literal = &state->literals[index];
        term_id image = term_array_at(successors->images, literal->rank);
        if (literal->value)
            image = term_equal(terms, image, literal->value);
        else if (term_get(terms, literal->holds).op == TERM_NOT)
            image = term_not(terms, image);
        all = term_and(terms, all, image);
    }
    return all;
}

/* Whether a value or predicate that is the same in all successors differs from the state's. */
static bool evidently_differs(const struct successors *successors,
                              const struct abstract_state *state)
{
    const struct terms *terms = successors->abstraction->terms;
    for (uint32_t index = 0; index < state->count; index++) {
        const struct literal *literal = &state->literals[index];
        term_id image = term_array_at(successors->images, literal->rank);
        term_id truth = term_get(terms, literal->holds).op == TERM_NOT ? TERM_FALSE : TERM_TRUE;
        if (term_is_constant(terms, image) && image != (literal->value ? literal->value : truth))
            return true;
    }
    return false;
}

void successors_spare(struct successors *successors, const GPtrArray *reached)
{
    struct terms *terms = successors->abstraction->terms;
    uint64_t before = terms->steps;
    uint32_t spared = 0;
    term_id any = TERM_FALSE;
    if (successors->is_complete)
        return;
    for (guint index = reached->len; index-- > 0 && spared < MOST_SPARED;) {
        const struct abstract_state *state = ((struct cpa_state *)reached->pdata[index])->value;
        term_id arrives =
            evidently_differs(successors, state) ? TERM_FALSE : arrival(successors, state);
        spared += arrives != TERM_FALSE;
        any = term_or(terms, any, arrives);
    }
    term_array_add(successors->query, term_not(terms, any));
    budget_spend(&successors->abstraction->task->budget,
                 reached->len / 8 + (terms->steps - before) / 8);
}

static void add_successor(struct successors *successors)
{
    struct abstraction *abstraction = successors->abstraction;
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(struct literal));
    read_model(successors, literals);
    successors->is_merged |= successors->found->len == MOST_SUCCESSORS;
    while (successors->is_merged && successors->found->len) {
        state_intersect(successors->found->pdata[0], literals);
        g_ptr_array_remove_index_fast(successors->found, 0);
    }
    struct abstract_state *state =
        abstract_state_new(successors->target, successors->source, successors->exit, literals);
    state->precision = precision_predicates(abstraction->precision, successors->target)->len;
    g_ptr_array_add(successors->found, state);
    term_array_add(successors->query, term_not(abstraction->terms, arrival(successors, state)));
    budget_spend(&abstraction->task->budget, 20 + 2 * (uint64_t)successors->images->len);
}

bool successors_find(struct successors *successors, GPtrArray *found)
{
    while (!successors->is_complete) {
        enum answer answer =
            solver_check(successors->abstraction->solver, term_array_data(successors->query),
                         successors->query->len);
        if (answer == ANSWER_UNKNOWN)
            return false;
        if (answer == ANSWER_SATISFIABLE)
            add_successor(successors);
        successors->is_complete = answer == ANSWER_UNSATISFIABLE;
    }
    for (guint index = 0; index < successors->found->len; index++)
        g_ptr_array_add(found, state_ref(successors->found->pdata[index]));
    return true;
}
