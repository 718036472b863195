#include "analysis/explorer/foreign.h"

static bool is_listed(const GArray *flags, uint32_t id)
{
    return id < flags->len && g_array_index(flags, bool, id);
}

static bool is_fixed(const struct object *site)
{
    return site->flags & OBJECT_READ_ONLY && site->kind == OBJECT_STATIC &&
           !(site->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK));
}

bool foreign_hides(const struct search *search, const struct state *state, region_id id)
{
    const struct region *region = state_region(state, id);
    return id == FOREIGN_REGION || (region->is_escaped && !is_fixed(search_site(search, region)));
}

static void add_targets(const struct region *region, GArray *pending)
{
    FOR_EACH_CELL(cell, region)
        if (cell->value.region >= FIRST_STATIC_REGION)
            g_array_append_val(pending, cell->value.region);
}

static void hide(struct search *search, struct state *state, region_id id)
{
    struct region *region = state_change(state, id);
    const struct object *site = search_site(search, region);
    region->is_escaped = true;
    if (region->kind != REGION_LIVE || is_fixed(site))
        return;
    search_doubt(search, site->leak_check);
    search_doubt(search, site->cleanup_check);
    region->cell_count = 0;
    region->backdrop = BACKDROP_ARBITRARY;
    region->bytes = NO_TERM;
    region->written = TERM_TRUE;
}

static void escape_all(struct search *search, struct state *state, GArray *pending)
{
    for (guint next = 0; next < pending->len && !state->is_over; next++) {
        region_id id = g_array_index(pending, region_id, next);
        const struct region *region = state_region(state, id);
        search->ticks += 2;
        if (region->kind >= REGION_SUMMARY) {
            search_abandon(search, state);
        } else if (id >= FIRST_STATIC_REGION && !region->is_escaped) {
            add_targets(region, pending);
            hide(search, state, id);
        }
    }
}

void foreign_escape(struct search *search, struct state *state, region_id id)
{
    if (id < FIRST_STATIC_REGION)
        return;
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(region_id));
    g_array_append_val(pending, id);
    escape_all(search, state, pending);
}

void foreign_escape_contents(struct search *search, struct state *state, region_id id)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(region_id));
    add_targets(state_region(state, id), pending);
    escape_all(search, state, pending);
}

void foreign_escape_numbers(struct search *search, struct state *state)
{
    for (region_id id = FIRST_STATIC_REGION; id < state->regions->len; id++)
        if (state_region(state, id) && state_region(state, id)->address)
            foreign_escape(search, state, id);
    search->ticks += state->regions->len;
}

void foreign_begin(struct search *search, struct state *state)
{
    const struct chart *chart = search->chart;
    if (state->has_foreign)
        return;
    state->has_foreign = true;
    FOR_EACH(object_id, object, chart->statics)
        if (is_listed(chart->program->exposed_objects, *object))
            foreign_escape(search, state, chart->region_of[*object]);
}

struct scalar foreign_value(struct search *search, struct state *state, const struct type *type)
{
    foreign_begin(search, state);
    return (struct scalar){term_variable(search->terms, type->bits, type->is_signed),
                           type->kind == TYPE_POINTER ? FOREIGN_REGION : NO_REGION};
}

/* A callback can follow the unit's private pointers to the heap and the stack. */
static void escape_to_callbacks(struct search *search, struct state *state)
{
    region_id first_dynamic = chart_first_dynamic(search->chart);
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(region_id));
    for (guint index = 0; index < search->chart->globals->len; index++)
        g_array_append_val(targets, g_array_index(state->values, struct scalar, index).region);
    for (region_id id = FIRST_STATIC_REGION; id < first_dynamic; id++)
        add_targets(state_region(state, id), targets);
    FOR_EACH(region_id, id, targets)
        if (*id >= first_dynamic || !is_fixed(search_site(search, state_region(state, *id))))
            foreign_escape(search, state, *id);
}

void foreign_run(struct search *search, struct state *state, const struct operation *operation)
{
    const struct chart *chart = search->chart;
    bool calls_back = !(operation->detail & OUTSIDE_NO_CALLBACK);
    foreign_begin(search, state);
    if (calls_back && chart->has_callbacks)
        escape_to_callbacks(search, state);
    for (guint index = 0; index < chart->globals->len; index++) {
        variable_id variable = g_array_index(chart->globals, variable_id, index);
        struct scalar *value = &g_array_index(state->values, struct scalar, index);
        if (!is_listed(chart->program->named_outside, variable) &&
            !(calls_back && is_listed(chart->program->written_by_callbacks, variable)))
            continue;
        foreign_escape(search, state, value->region);
        if (!(operation->detail & OUTSIDE_NO_WRITE))
            *value = foreign_value(search, state, unit_type_of(search->unit, variable));
    }
    foreign_escape_numbers(search, state);
    search->ticks += chart->globals->len;
}
