#include "analysis/smt/lemmas.h"

wide_bits sketch_value(const struct sketch *sketch, term_id term)
{
    uint32_t position = term_map_get(&sketch->index, term);
    return position ? g_array_index(sketch->values, wide_bits, position - 1)
                    : term_value(sketch->terms, term);
}

wide_bits sketch_fold(const struct sketch *sketch, const struct term *node)
{
    wide_bits operands[3] = {0};
    for (int index = 0; index < 3 && node->operands[index]; index++)
        operands[index] = sketch_value(sketch, node->operands[index]);
    return term_fold(sketch->terms, node, operands);
}

void sketch_init(struct sketch *sketch, struct terms *terms, struct lane *lane)
{
    *sketch = (struct sketch){.terms = terms,
                              .declared = lane_terms(lane),
                              .values = g_array_new(FALSE, FALSE, sizeof(wide_bits)),
                              .wrong = term_array_new()};
    FOR_EACH(term_id, term, sketch->declared) {
        struct term node = term_get(terms, *term);
        if (node.index_width || node.op == TERM_CONSTANT)
            continue;
        bool is_leaf = node.op == TERM_VARIABLE || node.op == TERM_SELECT ||
                       integer_encoding.is_opaque(terms, *term);
        wide_bits value = is_leaf ? lane_value(lane, *term) : sketch_fold(sketch, &node);
        bool multiplies = node.op == TERM_MULTIPLY || node.op == TERM_MULTIPLY_FITS;
        if (is_leaf && multiplies && value != sketch_fold(sketch, &node))
            term_array_add(sketch->wrong, *term);
        g_array_append_val(sketch->values, value);
        term_map_set(&sketch->index, *term, sketch->values->len);
    }
}

void sketch_release(struct sketch *sketch)
{
    term_map_release(&sketch->index);
    g_array_unref(sketch->values);
    g_array_unref(sketch->wrong);
}
