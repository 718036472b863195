#include "analysis/explorer/outline.h"

#include <string.h>

#include "analysis/explorer/guard.h"

enum {
    SIZE_FIELD = -1,
    OTHER_FIELD = -2,
    LARGEST_STRUCT = 256
};

struct outliner {
    struct search *search;
    const struct state *state;
    struct outline outline;
    uint32_t *number; /* by region: its place in the survey */
};

uint64_t outline_field_identity(object_id site, uint64_t offset)
{
    return hash_mix(hash_mix(1, (uint64_t)site << 32), offset);
}

static void add_slot(struct outliner *outliner, const term_id *place, uint64_t identity)
{
    struct term term = term_get(outliner->search->terms, *place);
    outline_add(&outliner->outline, *place ? term.width | (uint32_t)term.index_width << 8 : 0);
    if (!*place)
        return;
    struct slot slot = {(term_id *)place, identity, false};
    g_array_append_val(outliner->outline.slots, slot);
    term_array_add(outliner->outline.terms, *place);
}

static void add_scalar(struct outliner *outliner, const struct scalar *value, uint64_t identity)
{
    outline_add(&outliner->outline, outliner->number[value->region]);
    add_slot(outliner, &value->term, identity);
    const struct terms *terms = outliner->search->terms;
    const struct region *target = state_region(outliner->state, value->region);
    if ((target->type || target->kind != REGION_LIVE) && value->region >= DANGLING_REGION &&
        term_is_constant(terms, value->term) &&
        (int32_t)term_value(terms, value->term) / LARGEST_STRUCT == 0) {
        GArray *slots = outliner->outline.slots;
        g_array_index(slots, struct slot, slots->len - 1).is_structural = true;
    }
}

static void add_variables(struct outliner *outliner, const struct state *state,
                          const GArray *variables, uint32_t first_value)
{
    for (guint index = 0; index < variables->len; index++) {
        const struct scalar *value =
            &g_array_index(state->values, struct scalar, first_value + index);
        variable_id variable = g_array_index(variables, variable_id, index);
        if (value->term) {
            outline_add(&outliner->outline, variable);
            add_scalar(outliner, value, variable);
        }
    }
    outline_add(&outliner->outline, 0);
}

static bool is_traversed(const struct outliner *outliner, const struct region *region)
{
    const struct precision *precision = outliner->search->precision;
    if (!precision || !precision->relates)
        return false;
    FOR_EACH(struct scalar, value, outliner->state->values)
        if (value->region && state_region(outliner->state, value->region) == region &&
            value->term != search_word(outliner->search, 0))
            return true;
    return false;
}

static void add_region(struct outliner *outliner, const struct region *region)
{
    struct outline *outline = &outliner->outline;
    uint64_t other = outline_field_identity(region->site, (uint64_t)OTHER_FIELD);
    outline_add(outline, region->kind | (uint32_t)region->backdrop << 8 |
                             (uint32_t)region->is_escaped << 16);
    outline_add(outline, region->site);
    add_slot(outliner, &region->address, other);
    if (region->kind >= REGION_SUMMARY) {
        outline_add(outline, outliner->number[region->parent]);
        outline_add(outline, outliner->number[region->shared]);
        add_scalar(outliner, &region->exit, other);
    }
    if (region->kind != REGION_LIVE)
        return;
    if (is_traversed(outliner, region))
        g_array_append_val(outline->sizes, outline->slots->len);
    add_slot(outliner, &region->size, outline_field_identity(region->site, (uint64_t)SIZE_FIELD));
    add_slot(outliner, &region->bytes, other);
    bool tracks_writes = outliner->search->chart->tracks_writes;
    if (tracks_writes)
        add_slot(outliner, &region->written, other);
    outline_add(outline, region->cell_count);
    FOR_EACH_CELL(cell, region) {
        outline_add(outline, (uint32_t)cell->offset);
        if (outliner->search->pointer_bits > 32)
            outline_add(outline, (uint32_t)(cell->offset >> 32));
        add_scalar(outliner, &cell->value, outline_field_identity(region->site, cell->offset));
        if (tracks_writes)
            add_slot(outliner, &cell->written, other);
    }
}

static void add_control(struct outliner *outliner, const struct state *state)
{
    const struct chart *chart = outliner->search->chart;
    struct outline *outline = &outliner->outline;
    outline_add(outline, state->location);
    outline_add(outline, state->unfreed);
    outline_add(outline, state->has_foreign | (uint32_t)state->is_unlucky << 1);
    outline_add(outline, state->stack->len);
    outline_add(outline, state->locals->len); /* they follow the statics in every survey */
    add_variables(outliner, state, chart->globals, 0);
    FOR_EACH(struct activation, activation, state->stack) {
        outline_add(outline, activation->call);
        outline_add(outline, activation->first_local);
        add_variables(outliner, state, chart->variables[activation->function],
                      activation->first_value);
    }
}

static bool is_pristine_constant(const struct search *search, const struct region *region)
{
    return search_site(search, region)->kind == OBJECT_STATIC && region->kind == REGION_LIVE &&
           region->backdrop == BACKDROP_INITIAL && !region->cell_count && !region->address &&
           !region->is_escaped && term_is_constant(search->terms, region->size);
}

struct outline outline_of(struct search *search, struct state *state, const GArray *order)
{
    g_autofree uint32_t *number = g_new0(uint32_t, state->regions->len);
    struct outliner outliner = {
        .search = search,
        .state = state,
        .outline = {g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), 256),
                    g_array_sized_new(FALSE, FALSE, sizeof(struct slot), 64),
                    g_array_sized_new(FALSE, FALSE, sizeof(term_id), 64),
                    g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                    g_array_new(FALSE, FALSE, sizeof(region_id))},
        .number = number};
    uint32_t count = 0;
    for (; count < FIRST_STATIC_REGION; count++)
        number[count] = count;
    FOR_EACH(const region_id, id, order)
        number[*id] = count++;
    outline_add(&outliner.outline, count);
    add_control(&outliner, state);
    FOR_EACH(const region_id, id, order) {
        const struct region *region = state_region(state, *id);
        if (is_pristine_constant(search, region) &&
            !(search->precision && search->precision->relates))
            outline_add(&outliner.outline, UINT32_MAX);
        else
            add_region(&outliner, region);
        if (region->kind == REGION_SUMMARY)
            g_array_append_val(outliner.outline.summaries, *id);
    }
    search->ticks += 40 + 2 * (uint64_t)outliner.outline.shape->len + state->values->len / 4;
    guard_prune(search, state->guards, outliner.outline.terms);
    return outliner.outline;
}

void outline_clear(struct outline *outline)
{
    g_array_unref(outline->shape);
    g_array_unref(outline->slots);
    g_array_unref(outline->terms);
    g_array_unref(outline->sizes);
    g_array_unref(outline->summaries);
}

static guint hash_shape(gconstpointer key)
{
    uint64_t hash = 0;
    FOR_EACH(const uint32_t, word, (const GArray *)key)
        hash = hash_mix(hash, *word);
    return (guint)hash;
}

static gboolean are_same_shape(gconstpointer left, gconstpointer right)
{
    const GArray *first = left, *second = right;
    return first->len == second->len &&
           memcmp(first->data, second->data, first->len * sizeof(uint32_t)) == 0;
}

GHashTable *outline_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(hash_shape, are_same_shape, (GDestroyNotify)g_array_unref,
                                 free_value);
}
