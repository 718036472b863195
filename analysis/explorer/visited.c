#include "analysis/explorer/visited.h"

#include "analysis/explorer/outline.h"
#include "analysis/explorer/survey.h"

enum {
    MOST_BYTES = 48 << 20 /* then it starts afresh, which only costs work */
};

struct visited {
    GHashTable *shapes;
    uint64_t bytes;
    struct term_map numbers;
    GArray *nodes;
};

struct visited *visited_new(void)
{
    struct visited *visited = g_new0(struct visited, 1);
    visited->shapes = outline_table_new(NULL);
    visited->nodes = term_array_new();
    return visited;
}

void visited_free(struct visited *visited)
{
    g_hash_table_unref(visited->shapes);
    term_map_release(&visited->numbers);
    g_array_unref(visited->nodes);
    g_free(visited);
}

/* Constants are even, and other terms are odd by the order in which they were spelled out. */
static uint32_t name_of(const struct search *search, term_id term)
{
    if (!term || term_is_constant(search->terms, term))
        return 2 * term;
    return 2 * term_map_get(&search->visited->numbers, term) + 1;
}

static void spell_out(struct search *search, struct outline *outline, term_id root)
{
    struct visited *visited = search->visited;
    guint first = visited->nodes->len;
    if (!term_is_constant(search->terms, root))
        term_collect(search->terms, root, &visited->numbers, visited->nodes);
    for (guint index = first; index < visited->nodes->len; index++) {
        term_id id = term_array_at(visited->nodes, index);
        struct term term = term_get(search->terms, id);
        term_map_set(&visited->numbers, id, index + 1);
        outline_add(outline, UINT32_MAX);
        outline_add(outline,
                    term.op | (uint32_t)term.width << 8 | (uint32_t)term.index_width << 16);
        if (term.op == TERM_VARIABLE || term.op == TERM_CONSTANT)
            continue;
        outline_add(outline, (uint32_t)term.value);
        for (int operand = 0; operand < 3; operand++)
            outline_add(outline, name_of(search, term.operands[operand]));
    }
    outline_add(outline, name_of(search, root));
}

bool visited_add(struct search *search, struct state *state)
{
    struct visited *visited = search->visited;
    g_autoptr(GArray) order = survey_state(search, state);
    struct outline outline = outline_of(search, state, order);
    FOR_EACH(region_id, id, outline.summaries)
        outline_add(&outline, state_region(state, *id)->grammar);
    term_map_clear(&visited->numbers);
    g_array_set_size(visited->nodes, 0);
    FOR_EACH(term_id, term, outline.terms)
        spell_out(search, &outline, *term);
    FOR_EACH(term_id, guard, state->guards)
        spell_out(search, &outline, *guard);
    search->ticks += outline.shape->len + 6 * (uint64_t)visited->nodes->len;

    if (visited->bytes > MOST_BYTES) {
        g_hash_table_remove_all(visited->shapes);
        visited->bytes = 0;
    }
    bool is_new = !g_hash_table_contains(visited->shapes, outline.shape);
    if (is_new) {
        g_hash_table_add(visited->shapes, g_array_ref(outline.shape));
        visited->bytes += 6 * (uint64_t)outline.shape->len + 1024;
    }
    outline_clear(&outline);
    return is_new;
}
