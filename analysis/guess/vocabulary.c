#include "analysis/guess/vocabulary.h"

#include "analysis/cfa/id_set.h"

enum {
    MOST_ATOMS = 64,
    MOST_COMPOUNDS = 6,
    MOST_ELEMENTS = 8,
    MOST_GOALS = 16,
    MOST_CALLS = 8,
    LARGEST_WORD = 24,  /* nodes, as a tree */
    LARGEST_GOAL = 200, /* likewise */
    MOST_SHARED = 512,
    BACKWARD_ROUNDS = 2
};

struct gatherer {
    const struct blocks *blocks;
    struct terms *terms;
    struct vocabulary *vocabulary;
    struct budget *budget;
    GArray *shared; /* comparisons and compounds from anywhere in the program */
    struct term_map is_shared, live, seen;
};

static void add_new(GArray *terms, term_id term, uint32_t limit)
{
    if (terms->len < limit && !id_set_has(terms, term))
        term_array_add(terms, term);
}

static bool is_comparison(const struct term *node)
{
    return node->op == TERM_EQUAL || node->op == TERM_LESS ||
           (node->width == 1 && (node->op == TERM_EXTRACT || node->op == TERM_SELECT)) ||
           (node->op >= TERM_FLOAT_EQUAL && node->op <= TERM_FLOAT_LESS_EQUAL);
}

static bool is_compound(const struct terms *terms, const struct term *node)
{
    if (node->width == 1 || node->width > 64)
        return false;
    if (node->op == TERM_MULTIPLY)
        return !term_is_constant(terms, node->operands[1]);
    return (node->op >= TERM_AND && node->op <= TERM_XOR) || node->op == TERM_EXTRACT ||
           (node->op >= TERM_DIVIDE && node->op <= TERM_SHIFT_RIGHT);
}

static const GArray *live_at(const struct gatherer *gatherer, uint32_t block)
{
    return model_node(gatherer->blocks->model, blocks_at(gatherer->blocks, block)->node)->live;
}

static void focus(struct gatherer *gatherer, uint32_t block)
{
    term_map_clear(&gatherer->live);
    FOR_EACH(term_id, variable, live_at(gatherer, block))
        term_map_set(&gatherer->live, *variable, 1);
}

/* Whether the term fits in `*room` nodes and speaks only of what is live at the block in focus. */
static bool is_expressible(const struct gatherer *gatherer, term_id term, int *room)
{
    struct term node = term_get(gatherer->terms, term);
    if (--*room < 0)
        return false;
    if (node.op == TERM_VARIABLE)
        return term_map_get(&gatherer->live, term);
    for (int index = 0; index < 3 && node.operands[index]; index++)
        if (!is_expressible(gatherer, node.operands[index], room))
            return false;
    return true;
}

/* Makes leaves of the elements that the term reads; false when they are too many. */
static bool adopt_elements(struct gatherer *gatherer, uint32_t block, term_id term)
{
    struct term node = term_get(gatherer->terms, term);
    GArray *leaves = gatherer->vocabulary->words[block].leaves;
    if (node.op == TERM_SELECT) {
        add_new(leaves, term, live_at(gatherer, block)->len + MOST_ELEMENTS);
        return id_set_has(leaves, term);
    }
    for (int index = 0; index < 3 && node.flags & TERM_HAS_SELECT && node.operands[index]; index++)
        if (!adopt_elements(gatherer, block, node.operands[index]))
            return false;
    return true;
}

static bool adopt(struct gatherer *gatherer, uint32_t block, term_id term, int room)
{
    return is_expressible(gatherer, term, &room) && adopt_elements(gatherer, block, term);
}

/* Of a comparison with a constant and its negation, the one that has the constant second. */
static term_id oriented(struct terms *terms, term_id term)
{
    struct term node = term_get(terms, term);
    if (node.op != TERM_LESS || !term_is_constant(terms, node.operands[0]))
        return term;
    return term_less(terms, node.operands[1], term_add_constant(terms, node.operands[0], 1),
                     node.value);
}

static void consider(struct gatherer *gatherer, uint32_t block, term_id term)
{
    term = oriented(gatherer->terms, term);
    struct words *words = &gatherer->vocabulary->words[block];
    struct term node = term_get(gatherer->terms, term);
    bool is_atom = is_comparison(&node);
    if (!(is_atom || is_compound(gatherer->terms, &node)) ||
        !adopt(gatherer, block, term, LARGEST_WORD))
        return;
    add_new(is_atom ? words->atoms : words->compounds, term, is_atom ? MOST_ATOMS : MOST_COMPOUNDS);
    if (gatherer->shared->len < MOST_SHARED && !term_map_get(&gatherer->is_shared, term)) {
        term_map_set(&gatherer->is_shared, term, 1);
        term_array_add(gatherer->shared, term);
    }
}

static void note_constants(struct gatherer *gatherer, const struct term *node)
{
    if (node->op != TERM_EQUAL && node->op != TERM_LESS)
        return;
    for (int side = 0; side < 2; side++) {
        struct term operand = term_get(gatherer->terms, node->operands[side]);
        if (operand.op != TERM_CONSTANT || operand.width > 64)
            continue;
        bool is_signed = node->op == TERM_LESS
                             ? node->value
                             : term_prefers_signed(gatherer->terms, node->operands[1 - side]);
        wide_signed value =
            is_signed ? wide_sign_extend(operand.value, operand.width) : (wide_signed)operand.value;
        g_array_append_vals(gatherer->vocabulary->constants,
                            (wide_signed[]){value - 1, value, value + 1}, 3);
    }
}

static void gather_below(struct gatherer *gatherer, uint32_t block, term_id root)
{
    g_autoptr(GArray) found = term_array_new();
    term_collect(gatherer->terms, root, &gatherer->seen, found);
    budget_spend(gatherer->budget, found->len / 2);
    FOR_EACH(term_id, term, found) {
        struct term node = term_get(gatherer->terms, *term);
        gatherer->vocabulary->multiplies |=
            node.op == TERM_MULTIPLY && is_compound(gatherer->terms, &node);
        note_constants(gatherer, &node);
        consider(gatherer, block, *term);
    }
}

static bool is_computed(const struct terms *terms, term_id value, struct term_map *seen)
{
    for (; !term_map_get(seen, value); value = term_get(terms, value).operands[2]) {
        struct term node = term_get(terms, value);
        term_map_set(seen, value, 1);
        if (node.op != TERM_IF)
            return node.op != TERM_CONSTANT && node.op != TERM_VARIABLE;
        if (is_computed(terms, node.operands[1], seen))
            return true;
    }
    return false;
}

static void note_computed(struct gatherer *gatherer, const struct block *block)
{
    FOR_EACH(struct block_exit, exit, block->exits) {
        FOR_EACH(struct assignment, assignment, exit->assignments) {
            term_map_clear(&gatherer->seen);
            if (is_computed(gatherer->terms, assignment->value, &gatherer->seen))
                term_map_set(&gatherer->vocabulary->computed, assignment->variable, 1);
        }
    }
}

static void gather_own(struct gatherer *gatherer, uint32_t index)
{
    const struct block *block = blocks_at(gatherer->blocks, index);
    struct words *words = &gatherer->vocabulary->words[index];
    focus(gatherer, index);
    term_map_clear(&gatherer->seen);
    FOR_EACH(term_id, variable, live_at(gatherer, index))
        if (!term_is_array(gatherer->terms, *variable))
            term_array_add(words->leaves, *variable);
    FOR_EACH(struct obligation, obligation, block->obligations) {
        gather_below(gatherer, index, obligation->failure);
        if (adopt(gatherer, index, obligation->failure, LARGEST_GOAL))
            add_new(words->goals, term_not(gatherer->terms, obligation->failure), MOST_GOALS);
    }
    FOR_EACH(struct block_exit, exit, block->exits)
        gather_below(gatherer, index, exit->guard);
    FOR_EACH(struct block_exit, exit, block->exits)
        FOR_EACH(struct assignment, assignment, exit->assignments)
            gather_below(gatherer, index, assignment->value);
    note_computed(gatherer, block);
}

/* The weakest preconditions of the comparisons at later cut points. */
static void gather_backward(struct gatherer *gatherer, uint32_t index)
{
    const struct words *words = gatherer->vocabulary->words;
    struct term_map map = {0};
    focus(gatherer, index);
    FOR_EACH(struct block_exit, exit, blocks_at(gatherer->blocks, index)->exits) {
        if (exit->target == index || words[index].atoms->len == MOST_ATOMS)
            continue;
        assignments_to_map(exit->assignments, &map);
        FOR_EACH(term_id, atom, words[exit->target].atoms) {
            term_id before = term_substitute(gatherer->terms, *atom, &map);
            struct term node = term_get(gatherer->terms, before);
            consider(gatherer, index, node.op == TERM_NOT ? node.operands[0] : before);
        }
        budget_spend(gatherer->budget, words[exit->target].atoms->len);
    }
    term_map_release(&map);
}

/* Restates the comparisons below `roots` at the target, where variables hold their operands. */
static void gather_renamed(struct gatherer *gatherer, const GArray *roots, uint32_t target,
                           const GArray *assignments)
{
    struct term_map map = {0};
    g_autoptr(GArray) found = term_array_new();
    FOR_EACH(struct assignment, assignment, assignments)
        if (!term_is_constant(gatherer->terms, assignment->value))
            term_map_set(&map, assignment->value, assignment->variable);
    term_map_clear(&gatherer->seen);
    FOR_EACH(term_id, root, roots)
        term_collect(gatherer->terms, *root, &gatherer->seen, found);
    focus(gatherer, target);
    FOR_EACH(term_id, term, found)
        if (is_comparison(&gatherer->terms->nodes[*term]))
            consider(gatherer, target, term_substitute(gatherer->terms, *term, &map));
    budget_spend(gatherer->budget, found->len);
    term_map_release(&map);
}

/* A summary speaks of what its function tests, and of what callers' checks do. */
static void gather_for_summaries(struct gatherer *gatherer, uint32_t index)
{
    const struct blocks *blocks = gatherer->blocks;
    const struct block *block = blocks_at(blocks, index);
    g_autoptr(GArray) failures = term_array_new();
    g_autoptr(GArray) atoms = g_array_copy(gatherer->vocabulary->words[index].atoms);
    FOR_EACH(struct block_exit, exit, block->exits)
        if (model_node(blocks->model, blocks_at(blocks, exit->target)->node)->is_shared_exit)
            gather_renamed(gatherer, atoms, exit->target, exit->assignments);
    FOR_EACH(struct obligation, obligation, block->obligations)
        term_array_add(failures, obligation->failure);
    FOR_EACH(struct application, call, block->applications)
        if (blocks->block_of_node[call->exit] &&
            call - (struct application *)(void *)block->applications->data < MOST_CALLS)
            gather_renamed(gatherer, failures, blocks->block_of_node[call->exit] - 1,
                           call->actuals);
}

static void gather_shared(struct gatherer *gatherer, uint32_t block)
{
    focus(gatherer, block);
    for (uint32_t index = 0; index < gatherer->shared->len; index++)
        consider(gatherer, block, term_array_at(gatherer->shared, index));
    budget_spend(gatherer->budget, gatherer->shared->len / 4);
}

static int compare_numbers(const void *left, const void *right)
{
    wide_signed first = *(const wide_signed *)left;
    wide_signed second = *(const wide_signed *)right;
    return (first > second) - (first < second);
}

static void sort_constants(GArray *constants)
{
    g_array_append_vals(constants, (wide_signed[]){-1, 0, 1}, 3);
    g_array_sort(constants, compare_numbers);
    wide_signed *values = (wide_signed *)(void *)constants->data;
    uint32_t kept = 1;
    for (uint32_t index = 1; index < constants->len; index++)
        if (values[index] != values[kept - 1])
            values[kept++] = values[index];
    g_array_set_size(constants, kept);
}

struct vocabulary *vocabulary_new(const struct blocks *blocks, struct budget *budget)
{
    struct vocabulary *vocabulary = g_new0(struct vocabulary, 1);
    vocabulary->count = blocks->items->len;
    vocabulary->words = g_new(struct words, vocabulary->count);
    vocabulary->constants = g_array_new(FALSE, FALSE, sizeof(wide_signed));
    struct gatherer gatherer = {.blocks = blocks,
                                .terms = blocks->model->terms,
                                .vocabulary = vocabulary,
                                .budget = budget,
                                .shared = term_array_new()};
    for (uint32_t block = 0; block < vocabulary->count; block++) {
        vocabulary->words[block] =
            (struct words){term_array_new(), term_array_new(), term_array_new(), term_array_new()};
        gather_own(&gatherer, block);
    }
    for (uint32_t block = 0; block < vocabulary->count; block++)
        gather_for_summaries(&gatherer, block);
    for (uint32_t block = 1; block < vocabulary->count; block++)
        gather_shared(&gatherer, block);
    for (int round = 0; round < BACKWARD_ROUNDS; round++)
        for (uint32_t position = blocks->order->count; position-- > 1;)
            gather_backward(&gatherer, blocks->order->vertex[position]);
    sort_constants(vocabulary->constants);
    g_array_unref(gatherer.shared);
    term_map_release(&gatherer.is_shared);
    term_map_release(&gatherer.live);
    term_map_release(&gatherer.seen);
    return vocabulary;
}

void vocabulary_free(struct vocabulary *vocabulary)
{
    if (!vocabulary)
        return;
    for (uint32_t block = 0; block < vocabulary->count; block++) {
        struct words *words = &vocabulary->words[block];
        g_array_unref(words->leaves);
        g_array_unref(words->compounds);
        g_array_unref(words->atoms);
        g_array_unref(words->goals);
    }
    g_free(vocabulary->words);
    term_map_release(&vocabulary->computed);
    g_array_unref(vocabulary->constants);
    g_free(vocabulary);
}
