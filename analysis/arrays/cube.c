#include "analysis/arrays/cube.h"

#include "analysis/cfa/id_set.h"

enum {
    MOST_CASES = 8
};

GArray *cube_literals(struct terms *terms, term_id cube)
{
    GArray *literals = term_array_new();
    term_conjuncts(terms, cube, literals);
    return literals;
}

/* The terms here are small, so a set costs less than a map over all terms. */
static void collect(const struct terms *terms, term_id term, GHashTable *seen, GArray *found)
{
    if (!g_hash_table_add(seen, GUINT_TO_POINTER(term)))
        return;
    struct term node = term_get(terms, term);
    for (int index = 0; index < 3 && node.operands[index]; index++)
        collect(terms, node.operands[index], seen, found);
    term_array_add(found, term);
}

GArray *parts_of(const struct terms *terms, term_id term)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GArray *parts = term_array_new();
    collect(terms, term, seen, parts);
    return parts;
}

static void visit_up_to(const struct terms *terms, term_id term, uint32_t most, GHashTable *seen)
{
    if (g_hash_table_size(seen) >= most || !g_hash_table_add(seen, GUINT_TO_POINTER(term)))
        return;
    struct term node = term_get(terms, term);
    for (int index = 0; index < 3 && node.operands[index]; index++)
        visit_up_to(terms, node.operands[index], most, seen);
}

uint32_t size_up_to(const struct terms *terms, term_id term, uint32_t most)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    visit_up_to(terms, term, most, seen);
    return g_hash_table_size(seen);
}

GArray *reads_of(const struct terms *terms, term_id term)
{
    g_autoptr(GArray) parts = parts_of(terms, term);
    GArray *reads = term_array_new();
    FOR_EACH(term_id, part, parts)
        if (term_get(terms, *part).op == TERM_SELECT)
            term_array_add(reads, *part);
    return reads;
}

bool mentions(const struct terms *terms, term_id term, term_id part)
{
    g_autoptr(GArray) parts = parts_of(terms, term);
    return id_set_has(parts, part);
}

bool mentions_any(const struct terms *terms, term_id term, const GArray *parts)
{
    g_autoptr(GArray) own = parts_of(terms, term);
    FOR_EACH(term_id, part, parts)
        if (id_set_has(own, *part))
            return true;
    return false;
}

term_id cube_of(struct terms *terms, const GArray *literals)
{
    g_autoptr(GArray) sorted = term_array_new();
    FOR_EACH(term_id, literal, literals)
        term_conjuncts(terms, *literal, sorted);
    g_array_sort(sorted, id_compare);
    term_id cube = TERM_TRUE;
    FOR_EACH(term_id, literal, sorted) {
        if (id_set_has(sorted, term_not(terms, *literal)))
            return TERM_FALSE;
        cube = term_and(terms, cube, *literal);
    }
    return cube;
}

void cube_to_map(struct terms *terms, term_id cube, struct term_map *map)
{
    g_autoptr(GArray) literals = cube_literals(terms, cube);
    term_map_clear(map);
    FOR_EACH(term_id, literal, literals) {
        term_map_set(map, *literal, TERM_TRUE);
        term_map_set(map, term_not(terms, *literal), TERM_FALSE);
    }
}

/* Writes the literal as a disjunction of two, if it is one. */
static bool halves_of(struct terms *terms, term_id literal, term_id halves[2])
{
    struct term node = term_get(terms, literal);
    bool is_negated = node.op == TERM_NOT;
    term_id atom = is_negated ? node.operands[0] : literal;
    node = term_get(terms, atom);
    if (node.op == (is_negated ? TERM_AND : TERM_OR)) {
        for (int side = 0; side < 2; side++)
            halves[side] = is_negated ? term_not(terms, node.operands[side]) : node.operands[side];
        return true;
    }
    term_id candidates[] = {atom, node.operands[0], node.operands[1]};
    for (size_t index = 0; index < G_N_ELEMENTS(candidates); index++) {
        struct term choice = term_get(terms, candidates[index]);
        if (choice.op != TERM_IF || node.op == TERM_SELECT)
            continue;
        for (int side = 0; side < 2; side++) {
            term_id operands[3] = {node.operands[0], node.operands[1], node.operands[2]};
            term_id chosen = choice.operands[1 + side];
            if (index) {
                operands[index - 1] = chosen;
                chosen = term_rebuild(terms, atom, operands);
            }
            halves[side] =
                term_and(terms, side ? term_not(terms, choice.operands[0]) : choice.operands[0],
                         is_negated ? term_not(terms, chosen) : chosen);
        }
        return true;
    }
    return false;
}

/* Replaces one of the cases by its halves, less any that is evidently false. */
static bool split_case(struct terms *terms, GArray *cases, guint position)
{
    g_autoptr(GArray) literals = cube_literals(terms, term_array_at(cases, position));
    term_id halves[2];
    FOR_EACH(term_id, literal, literals) {
        if (!halves_of(terms, *literal, halves))
            continue;
        g_array_remove_index(cases, position);
        for (int side = 0; side < 2; side++) {
            *literal = halves[side];
            term_id cube = cube_of(terms, literals);
            if (cube != TERM_FALSE && !id_set_has(cases, cube))
                term_array_add(cases, cube);
        }
        return true;
    }
    return false;
}

GArray *cube_cases(struct terms *terms, term_id formula)
{
    GArray *cases = term_array_new();
    term_array_add(cases, formula);
    guint position = 0;
    for (int turn = 0; turn < 8 * MOST_CASES && position < cases->len && cases->len < MOST_CASES;
         turn++)
        position += !split_case(terms, cases, position);
    return cases;
}
