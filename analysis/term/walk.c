#include "analysis/term/walk.h"

#include <string.h>

void term_map_release(struct term_map *map)
{
    g_free(map->slots);
    *map = (struct term_map){0};
}

void term_map_clear(struct term_map *map)
{
    if (++map->generation == 0)
        term_map_release(map);
}

void term_map_set(struct term_map *map, term_id key, uint32_t value)
{
    if (key >= map->capacity) {
        uint32_t capacity = key + key / 2 + 64;
        map->slots = g_renew(struct term_map_slot, map->slots, capacity);
        memset(map->slots + map->capacity, 0, (capacity - map->capacity) * sizeof *map->slots);
        map->capacity = capacity;
    }
    map->slots[key] = (struct term_map_slot){.generation = map->generation, .value = value};
}

term_id term_rebuild(struct terms *terms, term_id original, const term_id operands[3])
{
    struct term node = term_get(terms, original);
    term_id left = operands[0];
    term_id right = operands[1];
    switch (node.op) {
    case TERM_CONSTANT:
    case TERM_VARIABLE:
    case TERM_BOUND:
        return original;
    case TERM_NOT:
        return term_not(terms, left);
    case TERM_AND:
        return term_and(terms, left, right);
    case TERM_OR:
        return term_or(terms, left, right);
    case TERM_XOR:
        return term_xor(terms, left, right);
    case TERM_ADD:
        return term_add(terms, left, right);
    case TERM_SUBTRACT:
        return term_subtract(terms, left, right);
    case TERM_MULTIPLY:
        return term_multiply(terms, left, right);
    case TERM_DIVIDE:
        return term_divide(terms, left, right, node.value);
    case TERM_REMAINDER:
        return term_remainder(terms, left, right, node.value);
    case TERM_SHIFT_LEFT:
        return term_shift_left(terms, left, right);
    case TERM_SHIFT_RIGHT:
        return term_shift_right(terms, left, right, node.value);
    case TERM_EQUAL:
        return term_equal(terms, left, right);
    case TERM_LESS:
        return term_less(terms, left, right, node.value);
    case TERM_ADD_FITS:
    case TERM_SUBTRACT_FITS:
    case TERM_MULTIPLY_FITS:
        return term_fits(terms, node.op, left, right, node.value);
    case TERM_IF:
        return term_if(terms, left, right, operands[2]);
    case TERM_EXTEND:
        return term_resize(terms, left, node.width, node.value);
    case TERM_EXTRACT:
        return term_extract(terms, left, (uint32_t)node.value, node.width);
    case TERM_CONCAT:
        return term_concat(terms, left, right);
    case TERM_STORE:
        return term_store(terms, left, right, operands[2]);
    case TERM_SELECT:
        return term_select(terms, left, right);
    case TERM_LAMBDA:
        return term_lambda(terms, node.index_width, left);
    default:
        return term_float(terms, node.op, node.width, left, right, (uint32_t)node.value);
    }
}

/* Once the first operand decides the result, the others are not worth building. */
static term_id substitute_operands(struct terms *terms, term_id term, struct term_map *map)
{
    struct term node = term_get(terms, term);
    term_id operands[3] = {term_substitute(terms, node.operands[0], map)};
    if (node.op == TERM_IF && term_is_constant(terms, operands[0]))
        return term_substitute(terms, node.operands[operands[0] == TERM_TRUE ? 1 : 2], map);
    if ((node.op == TERM_AND && operands[0] == TERM_FALSE) ||
        (node.op == TERM_OR && operands[0] == TERM_TRUE))
        return operands[0];
    for (int index = 1; index < 3 && node.operands[index]; index++)
        operands[index] = term_substitute(terms, node.operands[index], map);
    if (memcmp(operands, node.operands, sizeof operands) == 0)
        return term;
    return term_rebuild(terms, term, operands);
}

term_id term_substitute(struct terms *terms, term_id term, struct term_map *map)
{
    term_id result = term_map_get(map, term);
    if (result)
        return result;
    if (!terms->nodes[term].operands[0])
        return term;
    terms->steps++;
    result = substitute_operands(terms, term, map);
    term_map_set(map, term, result);
    return result;
}

static void collect(const struct terms *terms, term_id term, struct term_map *seen, GArray *found,
                    bool variables_only)
{
    if (term_map_get(seen, term))
        return;
    term_map_set(seen, term, 1);
    const struct term *node = &terms->nodes[term];
    for (int index = 0; index < 3 && node->operands[index]; index++)
        collect(terms, node->operands[index], seen, found, variables_only);
    if (variables_only ? node->op == TERM_VARIABLE : !(node->flags & TERM_HAS_BOUND))
        term_array_add(found, term);
}

void term_collect(const struct terms *terms, term_id term, struct term_map *seen, GArray *found)
{
    collect(terms, term, seen, found, false);
}

void term_collect_variables(const struct terms *terms, term_id term, struct term_map *seen,
                            GArray *found)
{
    collect(terms, term, seen, found, true);
}

static void split(struct terms *terms, term_id term, GHashTable *seen, GArray *found)
{
    if (term == TERM_TRUE || !g_hash_table_add(seen, GUINT_TO_POINTER(term)))
        return;
    struct term node = term_get(terms, term);
    struct term inner = term_get(terms, node.operands[0]);
    if (node.op == TERM_AND) {
        split(terms, node.operands[0], seen, found);
        split(terms, node.operands[1], seen, found);
    } else if (node.op == TERM_NOT && inner.op == TERM_OR) {
        split(terms, term_not(terms, inner.operands[0]), seen, found);
        split(terms, term_not(terms, inner.operands[1]), seen, found);
    } else {
        term_array_add(found, term);
    }
}

void term_conjuncts(struct terms *terms, term_id term, GArray *found)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    split(terms, term, seen, found);
}
