#include "analysis/predicate/precision.h"

enum {
    MOST_PREDICATES = 200, /* for one block */
    MOST_COMPUTED_VALUES = 16,
    FEW_VALUES = 2
};

struct precision {
    const struct blocks *blocks;
    struct terms *terms;
    bool tracks_values;
    GPtrArray *predicates;    /* by block */
    struct term_map written;  /* all terms that the blocks' exits mention */
    struct term_map computed; /* for a variable: how many other values it took */
    struct term_map counted;  /* those values, as equations */
    struct term_map is_counter;
    struct term_map dropped, seen;
};

/* Whether some branch of the value is a sum or a product. */
static bool is_arithmetic(struct precision *precision, term_id value)
{
    struct term node = term_get(precision->terms, value);
    if (node.op != TERM_IF)
        return node.op >= TERM_ADD && node.op <= TERM_MULTIPLY;
    if (term_map_get(&precision->seen, value))
        return false;
    term_map_set(&precision->seen, value, 1);
    return is_arithmetic(precision, node.operands[1]) || is_arithmetic(precision, node.operands[2]);
}

static void collect_written(struct precision *precision)
{
    g_autoptr(GArray) found = term_array_new();
    FOR_EACH(struct block, block, precision->blocks->items)
        FOR_EACH(struct block_exit, exit, block->exits) {
            term_collect(precision->terms, exit->guard, &precision->written, found);
            FOR_EACH(struct assignment, assignment, exit->assignments) {
                term_collect(precision->terms, assignment->value, &precision->written, found);
                term_map_clear(&precision->seen);
                if (is_arithmetic(precision, assignment->value))
                    term_map_set(&precision->is_counter, assignment->variable, 1);
            }
        }
}

struct precision *precision_new(const struct blocks *blocks, bool tracks_values)
{
    struct precision *precision = g_new0(struct precision, 1);
    precision->blocks = blocks;
    precision->terms = blocks->model->terms;
    precision->tracks_values = tracks_values;
    precision->predicates = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint block = 0; block < blocks->items->len; block++)
        g_ptr_array_add(precision->predicates, term_array_new());
    if (tracks_values)
        collect_written(precision);
    return precision;
}

void precision_free(struct precision *precision)
{
    g_ptr_array_unref(precision->predicates);
    term_map_release(&precision->written);
    term_map_release(&precision->computed);
    term_map_release(&precision->counted);
    term_map_release(&precision->dropped);
    term_map_release(&precision->seen);
    term_map_release(&precision->is_counter);
    g_free(precision);
}

const GArray *precision_predicates(const struct precision *precision, uint32_t block)
{
    return precision->predicates->pdata[block];
}

void precision_add(struct precision *precision, uint32_t block, term_id literal)
{
    GArray *predicates = precision->predicates->pdata[block];
    struct term node = term_get(precision->terms, literal);
    term_id atom = node.op == TERM_NOT ? node.operands[0] : literal;
    if (node.op == TERM_CONSTANT || predicates->len == MOST_PREDICATES)
        return;
    FOR_EACH(term_id, known, predicates)
        if (*known == atom)
            return;
    term_array_add(predicates, atom);
}

static bool is_live_at(struct precision *precision, uint32_t block, term_id literal)
{
    const struct blocks *blocks = precision->blocks;
    g_autoptr(GArray) strangers = term_array_new();
    term_map_clear(&precision->seen);
    FOR_EACH(term_id, variable, model_node(blocks->model, blocks_at(blocks, block)->node)->live)
        term_map_set(&precision->seen, *variable, 1);
    term_collect_variables(precision->terms, literal, &precision->seen, strangers);
    return !strangers->len;
}

void precision_add_around(struct precision *precision, uint32_t block, term_id literal)
{
    const struct order *order = precision->blocks->order;
    uint32_t first = 0;
    while (MAX(first + 1, order->end[first]) <= order->position[block])
        first = MAX(first + 1, order->end[first]);
    for (uint32_t position = first; position < MAX(first + 1, order->end[first]); position++)
        if (order->vertex[position] == block ||
            (precision->tracks_values && is_live_at(precision, order->vertex[position], literal)))
            precision_add(precision, order->vertex[position], literal);
}

void precision_forget(struct precision *precision)
{
    for (guint block = 0; block < precision->predicates->len; block++)
        g_array_set_size(precision->predicates->pdata[block], 0);
}

bool precision_tracks(const struct precision *precision, term_id variable)
{
    return precision->tracks_values && !term_is_array(precision->terms, variable) &&
           !term_map_get(&precision->dropped, variable);
}

bool precision_count(struct precision *precision, term_id variable, term_id value)
{
    if (term_map_get(&precision->written, value) && !term_map_get(&precision->is_counter, variable))
        return true;
    term_id equation = term_equal(precision->terms, variable, value);
    uint32_t count = term_map_get(&precision->computed, variable);
    if (!term_map_get(&precision->counted, equation)) {
        term_map_set(&precision->counted, equation, 1);
        term_map_set(&precision->computed, variable, ++count);
    }
    return count <= MOST_COMPUTED_VALUES;
}

bool precision_drop_counters(struct precision *precision, bool is_refining)
{
    /* Counters move together, so those that are close behind go too. */
    uint32_t most = is_refining ? FEW_VALUES : MOST_COMPUTED_VALUES / 2;
    bool drops = false;
    FOR_EACH(struct state_variable, variable, precision->blocks->model->variables)
        if (term_map_get(&precision->computed, variable->term) > most &&
            precision_tracks(precision, variable->term)) {
            term_map_set(&precision->dropped, variable->term, 1);
            drops = true;
        }
    if (drops)
        precision_forget(precision);
    return drops;
}
