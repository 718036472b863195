#include "analysis/smt/valuation.h"

/* With this few reads of an array, one round ties them all together. */
enum {
    MOST_READS_TIED_AT_ONCE = 24
};

struct element {
    wide_bits index, value;
    term_id array, read;
};

struct valuation {
    struct terms *terms;
    struct lane *lane;
    struct term_map index;
    GArray *values;
    GHashTable *elements; /* a set of struct element, by array and index */
    GPtrArray *in_order;
};

static guint hash_element(gconstpointer key)
{
    const struct element *element = key;
    return (guint)element->index ^ (guint)(element->index >> 64) * 31U ^
           element->array * 0x9e3779b1U;
}

static gboolean same_element(gconstpointer left, gconstpointer right)
{
    const struct element *first = left;
    const struct element *second = right;
    return first->array == second->array && first->index == second->index;
}

struct valuation *valuation_new(struct terms *terms)
{
    struct valuation *valuation = g_new0(struct valuation, 1);
    valuation->terms = terms;
    valuation->values = g_array_new(FALSE, TRUE, sizeof(wide_bits));
    valuation->elements = g_hash_table_new(hash_element, same_element);
    valuation->in_order = g_ptr_array_new_with_free_func(g_free);
    return valuation;
}

void valuation_free(struct valuation *valuation)
{
    term_map_release(&valuation->index);
    g_array_unref(valuation->values);
    g_hash_table_unref(valuation->elements);
    g_ptr_array_unref(valuation->in_order);
    g_free(valuation);
}

static const struct element *find_element(struct valuation *valuation, term_id read,
                                          struct element *key)
{
    struct term node = term_get(valuation->terms, read);
    *key = (struct element){.array = node.operands[0],
                            .index = valuation_value(valuation, node.operands[1]),
                            .read = read};
    return g_hash_table_lookup(valuation->elements, key);
}

static wide_bits evaluate(struct valuation *valuation, term_id term)
{
    struct term node = term_get(valuation->terms, term);
    if (node.op == TERM_VARIABLE)
        return valuation->lane ? lane_value(valuation->lane, term) : 0;
    if (node.op == TERM_SELECT) {
        struct element key;
        const struct element *element = find_element(valuation, term, &key);
        return element ? element->value : 0;
    }
    wide_bits operands[3] = {valuation_value(valuation, node.operands[0])};
    if (node.op == TERM_IF)
        return valuation_value(valuation, node.operands[operands[0] ? 1 : 2]);
    if (node.operands[1])
        operands[1] = valuation_value(valuation, node.operands[1]);
    return term_fold(valuation->terms, &node, operands);
}

wide_bits valuation_value(struct valuation *valuation, term_id term)
{
    if (term_is_constant(valuation->terms, term))
        return term_value(valuation->terms, term);
    uint32_t known = term_map_get(&valuation->index, term);
    if (known)
        return g_array_index(valuation->values, wide_bits, known - 1);
    wide_bits value = evaluate(valuation, term);
    g_array_append_val(valuation->values, value);
    term_map_set(&valuation->index, term, valuation->values->len);
    return value;
}

static term_id congruence(struct terms *terms, term_id left, term_id right)
{
    term_id same_index =
        term_equal(terms, term_get(terms, left).operands[1], term_get(terms, right).operands[1]);
    return term_implies(terms, same_index, term_equal(terms, left, right));
}

static term_id tie_reads(struct terms *terms, const GArray *reads, term_id first, term_id second)
{
    g_autoptr(GArray) siblings = term_array_new();
    FOR_EACH(term_id, read, reads)
        if (term_get(terms, *read).operands[0] == term_get(terms, first).operands[0])
            term_array_add(siblings, *read);
    if (siblings->len > MOST_READS_TIED_AT_ONCE)
        return congruence(terms, first, second);
    term_id all = TERM_TRUE;
    for (guint later = 1; later < siblings->len; later++)
        for (guint earlier = 0; earlier < later; earlier++)
            all = term_and(terms, all,
                           congruence(terms, term_array_at(siblings, earlier),
                                      term_array_at(siblings, later)));
    return all;
}

void valuation_load(struct valuation *valuation, struct lane *lane, GArray *lemmas)
{
    valuation->lane = lane;
    term_map_clear(&valuation->index);
    g_array_set_size(valuation->values, 0);
    g_hash_table_remove_all(valuation->elements);
    g_ptr_array_set_size(valuation->in_order, 0);
    if (!lane)
        return;

    g_autoptr(GArray) reads = term_array_new();
    FOR_EACH(term_id, term, lane_terms(lane))
        if (term_get(valuation->terms, *term).op == TERM_SELECT)
            term_array_add(reads, *term);
    FOR_EACH(term_id, read, reads) {
        struct element key;
        const struct element *known = find_element(valuation, *read, &key);
        key.value = lane_value(lane, *read);
        if (!known) {
            struct element *element = g_memdup2(&key, sizeof key);
            g_hash_table_add(valuation->elements, element);
            g_ptr_array_add(valuation->in_order, element);
        } else if (known->value != key.value) {
            term_array_add(lemmas, tie_reads(valuation->terms, reads, known->read, *read));
        }
    }
}

void valuation_elements(const struct valuation *valuation, term_id array, GArray *elements)
{
    for (guint index = 0; index < valuation->in_order->len; index++) {
        const struct element *element = g_ptr_array_index(valuation->in_order, index);
        struct array_element entry = {.index = element->index, .value = element->value};
        if (element->array == array)
            g_array_append_val(elements, entry);
    }
}
