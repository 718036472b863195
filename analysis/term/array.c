/* Arrays. Resolving reads here spares the solver its theory of arrays. */
#include "analysis/term/node.h"

term_id term_store(struct terms *terms, term_id array, term_id index, term_id value)
{
    struct term node = term_get(terms, array);
    if (node.op == TERM_STORE && node.operands[1] == index)
        array = node.operands[0];
    return node_intern(terms, (struct term){.op = TERM_STORE,
                                            .width = node.width,
                                            .index_width = node.index_width,
                                            .operands = {array, index, value}});
}

term_id term_lambda(struct terms *terms, uint32_t index_width, term_id element)
{
    struct term node = term_get(terms, element);
    if (node.op == TERM_SELECT && node.operands[1] == term_bound(terms, index_width))
        return node.operands[0];
    return node_intern(terms, (struct term){.op = TERM_LAMBDA,
                                            .width = node.width,
                                            .index_width = index_width,
                                            .operands = {element}});
}

/* A lambda's own part is small, so this needs no memo. */
static term_id instantiate(struct terms *terms, term_id element, term_id index)
{
    struct term node = term_get(terms, element);
    if (!(node.flags & TERM_HAS_BOUND))
        return element;
    if (node.op == TERM_BOUND)
        return index;
    term_id operands[3] = {instantiate(terms, node.operands[0], index)};
    if (node.op == TERM_IF && term_is_constant(terms, operands[0]))
        return instantiate(terms, node.operands[operands[0] == TERM_TRUE ? 1 : 2], index);
    for (int position = 1; position < 3 && node.operands[position]; position++)
        operands[position] = instantiate(terms, node.operands[position], index);
    return term_rebuild(terms, element, operands);
}

static term_id resolve(struct terms *terms, term_id array, term_id index)
{
    struct term node = term_get(terms, array);
    if (node.op == TERM_LAMBDA)
        return instantiate(terms, node.operands[0], index);
    if (node.op == TERM_IF) {
        term_id then = term_select(terms, node.operands[1], index);
        return term_if(terms, node.operands[0], then, term_select(terms, node.operands[2], index));
    }
    term_id same = term_equal(terms, index, node.operands[1]);
    if (same == TERM_TRUE)
        return node.operands[2];
    return term_if(terms, same, node.operands[2], term_select(terms, node.operands[0], index));
}

static term_id skip_other_constants(struct terms *terms, term_id array, term_id index)
{
    uint32_t skipped = 0;
    for (; term_is_constant(terms, index); skipped++) {
        const struct term *node = &terms->nodes[array];
        if (node->op != TERM_STORE || node->operands[1] == index ||
            !term_is_constant(terms, node->operands[1]))
            break;
        array = node->operands[0];
    }
    terms->steps += skipped / 8;
    return array;
}

term_id term_select(struct terms *terms, term_id array, term_id index)
{
    array = skip_other_constants(terms, array, index);
    struct term node = term_get(terms, array);
    /* Inside a lambda the read waits until the index is known. */
    if (node.op == TERM_VARIABLE || term_get(terms, index).flags & TERM_HAS_BOUND)
        return node_binary(terms, TERM_SELECT, node.width, array, index, 0);

    /* GLib hashes a pointer by its low half, so the array is mixed into that too. */
    gpointer key = GSIZE_TO_POINTER((gsize)array << 32 | (uint32_t)(index + array * 0x9e3779b1U));
    term_id value = GPOINTER_TO_UINT(g_hash_table_lookup(terms->reads, key));
    if (value)
        return value;
    terms->has_overrun |= terms->step_limit && terms->steps > terms->step_limit;
    if (terms->has_overrun)
        return term_constant(terms, node.width, 0);
    value = resolve(terms, array, index);
    if (!terms->has_overrun)
        g_hash_table_insert(terms->reads, key, GUINT_TO_POINTER(value));
    terms->steps += 4;
    return value;
}
