/* The objects that a path has met, and the places in them. */
#include "analysis/blame/track.h"

enum {
    /* Of bytes or of an unknown type: roomy, so that a replay fails nowhere else. */
    BUFFER_SIZE = 1 << 16,
    ADDRESS_STEP = 1 << 16 /* pointers carry their region, so addresses only have to differ */
};

static struct region *add_region(struct track *track, struct region model)
{
    model.next = track->history.regions;
    if (!model.address) {
        model.address = track_word(track, track->history.next_address);
        track->history.next_address += ADDRESS_STEP;
    }
    return track->history.regions = track_keep(track, &model, sizeof model);
}

struct region *region_of_static(struct track *track, object_id id)
{
    const struct object *object = unit_object(track->unit, id);
    if (!track->statics[id]) {
        uint64_t size = object->flags & OBJECT_UNSIZED ? REACH_AFTER : object->size;
        struct region *region =
            add_region(track, (struct region){.object = id, .size = track_word(track, size)});
        TRACK_SET(track, track->statics[id], region);
    }
    return track->statics[id];
}

struct region *region_allocate(struct track *track, object_id site, term_id size)
{
    return add_region(
        track,
        (struct region){.object = site, .size = size, .allocation = track->history.allocations++});
}

struct symbol region_attach(struct track *track, struct symbol value, const struct type *type,
                            string_id name)
{
    if (type->kind != TYPE_POINTER || value.region || term_is_constant(track->terms, value.bits))
        return value;
    value.region = g_hash_table_lookup(track->region_at, GUINT_TO_POINTER(value.bits));
    if (!value.region) {
        const struct type *target = unit_type(track->unit, type->target);
        value.region = add_region(
            track, (struct region){.address = value.bits,
                                   .name = name,
                                   .least_size = target->size > 1 ? MIN(target->size, REACH_AFTER)
                                                                  : BUFFER_SIZE,
                                   .is_function = target->kind == TYPE_FUNCTION});
        g_hash_table_insert(track->region_at, GUINT_TO_POINTER(value.bits), value.region);
    }
    return value;
}

void region_relate(struct track *track, struct region *first, struct region *second)
{
    first = region_root(first);
    second = region_root(second);
    if (first != second)
        TRACK_SET(track, second->neighbour, first);
}

static struct region *region_near(const struct track *track, term_id address, bool *is_at_start)
{
    struct term node = term_get(track->terms, address);
    *is_at_start &= node.op != TERM_ADD;
    for (int side = 0; side < 2 && node.op == TERM_ADD; side++) {
        struct region *region = region_near(track, node.operands[side], is_at_start);
        if (region)
            return region;
    }
    return region_of((struct symbol){
        .region = g_hash_table_lookup(track->region_at, GUINT_TO_POINTER(address))});
}

void region_note_equality(struct track *track, term_id equality)
{
    struct term node = term_get(track->terms, equality);
    if (node.op != TERM_EQUAL || term_is_constant(track->terms, node.operands[1]))
        return;
    bool are_starts = true;
    struct region *first = region_near(track, node.operands[0], &are_starts);
    struct region *second = region_near(track, node.operands[1], &are_starts);
    if (!first || !second || first == second)
        return;
    region_relate(track, first, second);
    if (are_starts && !second->stretches)
        TRACK_SET(track, second->twin, first);
    else if (are_starts && !first->stretches)
        TRACK_SET(track, first->twin, second);
}

static term_id offset_of(struct track *track, struct symbol pointer)
{
    return term_subtract(track->terms, pointer.bits, pointer.region->address);
}

static term_id lies_within(struct terms *terms, term_id offset, term_id size, term_id extent)
{
    return term_and(terms, term_less_equal(terms, offset, extent, false),
                    term_less_equal(terms, size, term_subtract(terms, extent, offset), false));
}

term_id region_validity(struct track *track, struct symbol pointer, term_id size)
{
    struct terms *terms = track->terms;
    struct region *region = region_of(pointer);
    if (!region || region->is_dead ||
        unit_object(track->unit, region->object)->kind == OBJECT_FUNCTION)
        return TERM_FALSE;
    term_id offset = offset_of(track, pointer);
    if (region->object)
        return lies_within(terms, offset, size, region->size);
    track_note(track, &track->history.touches,
               (struct note){.term = pointer.bits, .second = size, .region = region});
    term_id fits = region->size ? lies_within(terms, offset, size, region->size)
                                : lies_within(terms, term_add_constant(terms, offset, REACH_BEFORE),
                                              size, track_word(track, REACH_BEFORE + REACH_AFTER));
    return term_and(terms, term_not(terms, term_equal_constant(terms, region->address, 0)), fits);
}

/* Only in a caller's region may the offset stay open. */
static term_id split_offset(struct track *track, struct symbol pointer, int64_t *constant)
{
    term_id offset = offset_of(track, pointer);
    struct term node = term_get(track->terms, offset);
    struct range range = evaluator_range(track->evaluator, offset);
    uint64_t value = 0;
    if (pointer.region->object || range_is_constant(&range, &value)) {
        *constant = (int64_t)wide_sign_extend(track_fix(track, offset, false), node.width);
        return NO_TERM;
    }
    bool has_constant = node.op == TERM_ADD && term_is_constant(track->terms, node.operands[1]);
    *constant = has_constant ? (int64_t)wide_sign_extend(term_value(track->terms, node.operands[1]),
                                                         node.width)
                             : 0;
    return has_constant ? node.operands[0] : offset;
}

struct stretch *region_locate(struct track *track, struct symbol pointer, uint64_t size,
                              int64_t *offset)
{
    struct region *region = region_of(pointer);
    term_id shift = split_offset(track, pointer, offset);
    if (*offset > G_MAXINT32 || *offset < G_MININT32 || size > G_MAXINT32) {
        track->is_impossible = true;
        *offset = 0;
        size = 0;
    }
    int64_t end = *offset + (int64_t)size;
    struct stretch *stretch = region->stretches;
    while (stretch && stretch->shift != shift)
        stretch = stretch->next;
    if (!stretch) {
        struct stretch fresh = {region->stretches, region, shift, *offset, end, NULL, NULL};
        stretch = track_keep(track, &fresh, sizeof fresh);
        TRACK_SET(track, region->stretches, stretch);
    }
    if (*offset < stretch->low)
        TRACK_SET(track, stretch->low, *offset);
    if (end > stretch->high)
        TRACK_SET(track, stretch->high, end);
    return stretch;
}
