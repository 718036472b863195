#include "analysis/explorer/state.h"

#include <string.h>

static struct region **place_of(const struct state *state, region_id id)
{
    return &g_array_index(state->regions, struct region *, id);
}

static void let_go(struct region *region)
{
    if (!region || --region->references)
        return;
    g_free(region->cells);
    g_free(region);
}

static struct region *region_like(struct region model)
{
    model.references = 1;
    model.cell_count = model.cell_capacity = 0;
    model.cells = NULL;
    return g_memdup2(&model, sizeof model);
}

struct state *state_new(void)
{
    struct state *state = g_new0(struct state, 1);
    state->stack = g_array_new(FALSE, FALSE, sizeof(struct activation));
    state->values = g_array_new(FALSE, TRUE, sizeof(struct scalar));
    state->regions = g_array_new(FALSE, TRUE, sizeof(struct region *));
    state->locals = g_array_new(FALSE, FALSE, sizeof(region_id));
    state->guards = term_array_new();
    while (state->regions->len < FIRST_STATIC_REGION)
        state_add_region(state, (struct region){.kind = REGION_DEAD});
    return state;
}

struct state *state_copy(const struct state *state)
{
    struct state *copy = g_memdup2(state, sizeof *state);
    copy->stack = g_array_copy(state->stack);
    copy->values = g_array_copy(state->values);
    copy->regions = g_array_copy(state->regions);
    copy->locals = g_array_copy(state->locals);
    copy->guards = g_array_copy(state->guards);
    FOR_EACH(struct region *, region, copy->regions)
        if (*region)
            (*region)->references++;
    return copy;
}

void state_free(struct state *state)
{
    if (!state)
        return;
    FOR_EACH(struct region *, region, state->regions)
        let_go(*region);
    g_array_unref(state->stack);
    g_array_unref(state->values);
    g_array_unref(state->regions);
    g_array_unref(state->locals);
    g_array_unref(state->guards);
    g_free(state);
}

region_id state_add_region(struct state *state, struct region model)
{
    region_id id = state->first_vacancy;
    while (id < state->regions->len && state_region(state, id))
        id++;
    if (id == state->regions->len)
        g_array_set_size(state->regions, id + 1);
    *place_of(state, id) = region_like(model);
    state->first_vacancy = id + 1;
    return id;
}

void state_drop_region(struct state *state, region_id id)
{
    g_clear_pointer(place_of(state, id), let_go);
    state->first_vacancy = MIN(state->first_vacancy, id);
}

struct region *state_change(struct state *state, region_id id)
{
    struct region *shared = *place_of(state, id);
    if (shared->references == 1)
        return shared;
    struct region *region = region_like(*shared);
    region->cells = g_memdup2(shared->cells, shared->cell_count * sizeof *shared->cells);
    region->cell_count = region->cell_capacity = shared->cell_count;
    shared->references--;
    return *place_of(state, id) = region;
}

struct region *state_reset_region(struct state *state, region_id id, struct region model)
{
    let_go(*place_of(state, id));
    return *place_of(state, id) = region_like(model);
}

void state_end_life(struct state *state, region_id id)
{
    const struct region *region = state_region(state, id);
    if (region->kind == REGION_LIVE)
        state_reset_region(state, id,
                           (struct region){.kind = REGION_DEAD,
                                           .is_escaped = region->is_escaped,
                                           .site = region->site,
                                           .address = region->address});
}

struct cell *region_splice(struct region *region, uint32_t index, uint32_t count, uint32_t room)
{
    uint32_t later = region->cell_count - index - count;
    region->cell_count += room - count;
    if (region->cell_count > region->cell_capacity || !region->cells) {
        region->cell_capacity = region->cell_count + region->cell_count / 2 + 2;
        region->cells = g_renew(struct cell, region->cells, region->cell_capacity);
    }
    if (room != count)
        memmove(region->cells + index + room, region->cells + index + count,
                later * sizeof *region->cells);
    return region->cells + index;
}
