#include "analysis/explorer/roles.h"

#include "analysis/explorer/outline.h"
#include "analysis/explorer/widening.h"

enum {
    PINNED = 1 << 20, /* the weight of a reference from a variable */
    LARGEST_OFFSET = 1 << 30,
    FEWEST_SHARERS = 3
};

/* The block whose pointers are being told apart. */
struct casting {
    const struct census *census;
    region_id id;
    const struct region *block;
    struct roles *roles;
    uint64_t inner_references; /* to the block, from itself and from what it owns */
};

static const struct region *region_at(const struct census *census, region_id id)
{
    return state_region(census->state, id);
}

static bool is_block(const struct census *census, const struct region *region)
{
    return region && region->kind == REGION_LIVE &&
           search_site(census->search, region)->kind == OBJECT_HEAP;
}

static bool is_dynamic(const struct census *census, region_id id)
{
    return id >= chart_first_dynamic(census->search->chart);
}

void census_take(struct census *census)
{
    const struct state *state = census->state;
    g_array_set_size(census->references, 0);
    g_array_set_size(census->references, state->regions->len);
    uint64_t *references = (uint64_t *)(void *)census->references->data;
    FOR_EACH(struct scalar, value, state->values)
        references[value->region] += PINNED;
    FOR_EACH(const struct region *, each, state->regions) {
        const struct region *region = *each;
        if (!region || region->kind == REGION_LAST)
            continue;
        /* The elements of an array are too many to be treated like variables. */
        type_id type = search_site(census->search, region)->type;
        bool pins =
            !is_block(census, region) && unit_type(census->search->unit, type)->kind != TYPE_ARRAY;
        FOR_EACH_CELL(cell, region)
            references[cell->value.region] += pins ? PINNED : 1;
        references[region->exit.region]++;
        references[region->parent]++;
        references[region->shared]++;
    }
    census->search->ticks += 10 + 2 * (uint64_t)state->regions->len + state->values->len / 4;
}

static uint64_t identity_of(const struct region *block, const struct cell *cell)
{
    return hash_mix(outline_field_identity(block->site, cell->offset), block->type);
}

static uint32_t count_sharers(const struct census *census, const struct region *block,
                              const struct cell *cell)
{
    uint32_t count = 0;
    FOR_EACH(const struct region *, other, census->state->regions)
        if (is_block(census, *other) && (*other)->site == block->site)
            FOR_EACH_CELL(same, *other)
                count += same->offset == cell->offset && same->value.region == cell->value.region;
    census->search->ticks += 2 * (uint64_t)census->state->regions->len;
    return count;
}

void roles_learn_shared_fields(const struct census *census)
{
    FOR_EACH(const struct region *, block, census->state->regions) {
        if (!is_block(census, *block))
            continue;
        FOR_EACH_CELL(cell, *block)
            if (is_dynamic(census, cell->value.region) &&
                census_references(census, cell->value.region) % PINNED >= FEWEST_SHARERS &&
                count_sharers(census, *block, cell) >= FEWEST_SHARERS)
                widening_add_shared_field(census->search, identity_of(*block, cell));
    }
}

static int64_t offset_in(const struct census *census, struct scalar pointer)
{
    return (int32_t)term_value(census->search->terms, pointer.term);
}

/* Of two pointers that form a double link, the later one in its link usually points back. */
static bool points_back(const struct census *census, region_id holder, const struct cell *cell)
{
    const struct region *target = region_at(census, cell->value.region);
    FOR_EACH_CELL(partner, target) {
        if (partner->value.region != holder)
            continue;
        int64_t lead = ((int64_t)cell->offset - offset_in(census, partner->value)) -
                       ((int64_t)partner->offset - offset_in(census, cell->value));
        if ((census->search->precision->links_start_back ? lead < 0 : lead > 0) &&
            !widening_is_shared_field(census->search, identity_of(target, partner)))
            return true;
    }
    return target->kind == REGION_LAST;
}

const region_id *roles_back_pointer(const struct census *census, region_id id, region_id exit)
{
    const struct region *next = region_at(census, exit);
    if (next->kind == REGION_SUMMARY && next->parent == id)
        return &next->parent;
    FOR_EACH_CELL(cell, next)
        if (cell->value.region == id && is_block(census, next) && points_back(census, exit, cell) &&
            !widening_is_shared_field(census->search, identity_of(next, cell)))
            return &cell->value.region;
    return NULL;
}

static region_id target_of(const struct casting *casting, uint32_t index)
{
    return casting->block->cells[index].value.region;
}

/* 1 plus the index of the forward pointer that the others to `target` are aliases of, or 0. */
static uint32_t anchor_for(const struct casting *casting, region_id target)
{
    for (uint32_t index = casting->block->cell_count; index--;) {
        enum field_kind kind = casting->roles->kinds[index];
        if (target_of(casting, index) == target &&
            (kind == FIELD_CHILD || kind == FIELD_RING || kind == FIELD_EXIT))
            return index + 1;
    }
    return 0;
}

/* A first guess, in which each summary that the block points to is its child. */
static enum field_kind guess_kind(const struct casting *casting, const struct cell *cell)
{
    const struct census *census = casting->census;
    region_id target = cell->value.region;
    if (!is_dynamic(census, target))
        return FIELD_VALUE;
    if (target == casting->id)
        return FIELD_SELF;
    if (widening_is_shared_field(census->search, identity_of(casting->block, cell)))
        return FIELD_SHARED;
    if (points_back(census, casting->id, cell))
        return FIELD_PARENT;
    if (anchor_for(casting, target))
        return FIELD_ALIAS;
    return region_at(census, target)->kind == REGION_SUMMARY ? FIELD_CHILD : FIELD_EXIT;
}

/* The references to `target` that would end up inside the block's summary. */
static uint64_t count_inner(const struct casting *casting, region_id target)
{
    uint64_t count = 0;
    for (uint32_t index = 0; index < casting->block->cell_count; index++) {
        enum field_kind kind = casting->roles->kinds[index];
        count += target_of(casting, index) == target && kind != FIELD_SHARED;
        count += kind == FIELD_CHILD &&
                 region_at(casting->census, target_of(casting, index))->exit.region == target;
    }
    return count;
}

static bool is_child(const struct casting *casting, region_id id)
{
    uint32_t anchor = anchor_for(casting, id);
    return anchor && casting->roles->kinds[anchor - 1] == FIELD_CHILD;
}

/* Whether `last` only joins two children: a doubly linked run, and the closed one after it. */
static bool joins_children(const struct casting *casting, region_id last)
{
    const struct census *census = casting->census;
    if (region_at(census, last)->kind != REGION_LAST || census_references(census, last) != 1)
        return false;
    region_id front = region_at(census, last)->parent, back = region_at(census, front)->exit.region;
    return is_child(casting, front) && is_child(casting, back) &&
           region_at(census, back)->parent == last && !region_at(census, back)->exit.region;
}

static bool is_owned(const struct casting *casting, region_id id)
{
    const struct census *census = casting->census;
    const struct region *part = region_at(census, id);
    region_id exit = part->exit.region;
    bool exit_is_bound = exit != id && term_is_constant(census->search->terms, part->exit.term) &&
                         (exit == casting->id || anchor_for(casting, exit));
    return census_references(census, id) == count_inner(casting, id) &&
           (!part->parent || part->parent == casting->id ||
            joins_children(casting, part->parent)) &&
           (!exit || exit_is_bound) &&
           (!part->last || joins_children(casting, part->last) ||
            (census_references(census, part->last) == 1 && count_inner(casting, part->last) == 1));
}

static void disown_strangers(const struct casting *casting)
{
    uint8_t *kinds = casting->roles->kinds;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t index = 0; index < casting->block->cell_count; index++)
            if (kinds[index] == FIELD_CHILD && !is_owned(casting, target_of(casting, index))) {
                kinds[index] = FIELD_EXIT;
                changed = true;
            }
    }
}

/* A summary has one parent and one shared region. */
static bool claim(region_id *role, region_id target)
{
    bool is_free = !*role || *role == target;
    *role = target;
    return is_free;
}

static bool settle_child(struct casting *casting, uint32_t index)
{
    struct roles *roles = casting->roles;
    const struct region *part = region_at(casting->census, target_of(casting, index));
    casting->inner_references += (part->parent == casting->id) + (part->shared == casting->id) +
                                 (part->exit.region == casting->id);
    if (part->exit.region) {
        roles->kinds[index] = FIELD_RING;
        roles->anchors[index] = (uint8_t)anchor_for(casting, part->exit.region);
    } else if (part->parent && part->parent != casting->id) {
        roles->anchors[index] =
            (uint8_t)anchor_for(casting, region_at(casting->census, part->parent)->parent);
    }
    return !part->shared || part->shared == casting->id || claim(&roles->shared, part->shared);
}

static bool settle_back_pointer(struct casting *casting, uint32_t index)
{
    struct roles *roles = casting->roles;
    const struct region *target = region_at(casting->census, target_of(casting, index));
    uint32_t ring = target->kind == REGION_LAST ? anchor_for(casting, target->parent) : 0;
    if (!ring || roles->kinds[ring - 1] == FIELD_EXIT)
        return claim(&roles->parent, target_of(casting, index));
    roles->kinds[index] = FIELD_RING_END;
    roles->anchors[index] = (uint8_t)ring;
    return true;
}

static bool settle(struct casting *casting, uint32_t index)
{
    struct roles *roles = casting->roles;
    const struct cell *cell = &casting->block->cells[index];
    if (cell->offset > LARGEST_OFFSET ||
        (roles->kinds[index] != FIELD_VALUE &&
         !term_is_constant(casting->census->search->terms, cell->value.term)))
        return false;
    switch (roles->kinds[index]) {
    case FIELD_SELF:
        casting->inner_references++;
        return true;
    case FIELD_SHARED:
        return claim(&roles->shared, cell->value.region);
    case FIELD_PARENT:
        return settle_back_pointer(casting, index);
    case FIELD_CHILD:
        return settle_child(casting, index);
    case FIELD_ALIAS:
        roles->anchors[index] = (uint8_t)anchor_for(casting, cell->value.region);
        return true;
    case FIELD_EXIT:
        if (roles->exit.region)
            return false;
        roles->exit = cell->value;
        return true;
    default:
        return true;
    }
}

/* Whether one block accounts for that many references, by itself and through its summaries. */
static bool has_one_holder(const struct census *census, region_id id, uint64_t references)
{
    census->search->ticks += 4 * (uint64_t)census->state->regions->len;
    for (region_id holder = FIRST_STATIC_REGION; holder < census->state->regions->len; holder++) {
        const struct region *block = region_at(census, holder);
        if (holder == id || !is_block(census, block))
            continue;
        uint64_t direct = 0, indirect = 0;
        FOR_EACH_CELL(cell, block) {
            direct += cell->value.region == id;
            indirect += region_at(census, cell->value.region)->exit.region == id;
        }
        if (direct && direct + indirect >= references)
            return true;
    }
    return false;
}

bool roles_assign(const struct census *census, region_id id, struct roles *roles)
{
    const struct region *block = region_at(census, id);
    if (!is_block(census, block) || block->is_escaped || block->address ||
        block->cell_count > MOST_FIELDS || census_references(census, id) >= PINNED)
        return false;
    *roles = (struct roles){0};
    struct casting casting = {census, id, block, roles, 0};
    census->search->ticks += 10 + 6 * (uint64_t)block->cell_count;
    for (uint32_t index = block->cell_count; index--;)
        roles->kinds[index] = guess_kind(&casting, &block->cells[index]);
    disown_strangers(&casting);
    for (uint32_t index = 0; index < block->cell_count; index++)
        if (!settle(&casting, index))
            return false;
    uint64_t holders = census_references(census, id) - casting.inner_references -
                       (roles_back_pointer(census, id, roles->exit.region) != NULL);
    return holders <= 1 || has_one_holder(census, id, holders);
}
