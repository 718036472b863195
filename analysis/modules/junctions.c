/* Merges the paths that meet at a location, once there are too many to follow one by one. */
#include "analysis/modules/walker.h"

enum {
    PATHS_BEFORE_MERGING = 6,
    /* A range is joined at first, then widened to thresholds, and at last without them. */
    JOINS = 2,
    WIDENINGS = 40
};

struct merged_slot {
    slot_id slot;
    object_id object;
    struct growing_range values;
};

bool walker_grow(const struct walker *walker, struct growing_range *known,
                 const struct range *added)
{
    if (range_covers(&known->range, added))
        return false;
    const GArray *thresholds = known->changes < WIDENINGS ? walker->census.thresholds : NULL;
    known->range = known->changes++ < JOINS ? range_join(&known->range, added)
                                            : range_widen(&known->range, added, thresholds);
    return true;
}

static guint hash_spot(gconstpointer key)
{
    const struct spot *spot = key;
    return g_direct_hash(spot->context) * 31 + spot->location;
}

static gboolean is_same_spot(gconstpointer left, gconstpointer right)
{
    const struct spot *first = left;
    const struct spot *second = right;
    return first->context == second->context && first->location == second->location;
}

static void spot_free(void *pointer)
{
    g_clear_pointer(&((struct spot *)pointer)->merged, g_array_unref);
    g_free(pointer);
}

GHashTable *walker_new_spots(void)
{
    return g_hash_table_new_full(hash_spot, is_same_spot, spot_free, NULL);
}

struct spot *walker_spot_at(struct walker *walker, const struct context *context,
                            location_id location)
{
    struct spot key = {.context = context, .location = location};
    struct spot *spot = g_hash_table_lookup(walker->spots, &key);
    if (!spot)
        g_hash_table_add(walker->spots, spot = g_memdup2(&key, sizeof key));
    return spot;
}

static void add_slot(const struct walker *walker, GArray *merged, slot_id slot)
{
    struct held held = walker->course.slots[slot];
    struct merged_slot record = {slot, held.object, {range_empty(0), 0}};
    g_array_append_val(merged, record);
}

/* The cells, and the locals that any frame still needs. */
static GArray *slots_to_merge(struct walker *walker, const struct spot *spot)
{
    GArray *merged = g_array_new(FALSE, FALSE, sizeof(struct merged_slot));
    FOR_EACH_ID(cell, walker->course.cells->all)
        add_slot(walker, merged, slot_of_cell(&walker->course, cell));
    location_id location = spot->location;
    for (const struct context *frame = spot->context; frame; frame = frame->caller) {
        struct liveness **liveness = &walker->liveness[frame->function];
        *liveness = *liveness ?: liveness_new(walker->unit, frame->function);
        g_autoptr(GArray) live = liveness_list(*liveness, location);
        FOR_EACH(variable_id, variable, live)
            add_slot(walker, merged, *variable);
        location = unit_operation(walker->unit, frame->call)->next;
    }
    return merged;
}

static struct held held_in(struct walker *walker, slot_id slot)
{
    return slot < walker->unit->variables->len ? course_read(&walker->course, slot)
                                               : walker->course.slots[slot];
}

bool walker_pass_junction(struct walker *walker, struct spot *spot)
{
    struct course *course = &walker->course;
    if (++spot->visits <= PATHS_BEFORE_MERGING)
        return true;
    bool is_first = !spot->merged;
    bool has_grown = is_first;
    spot->merged = spot->merged ?: slots_to_merge(walker, spot);
    budget_spend(course->budget, spot->merged->len);
    FOR_EACH(struct merged_slot, merged, spot->merged) {
        struct held held = held_in(walker, merged->slot);
        struct range range = evaluator_range(course->evaluator, held.term);
        if (range_is_empty(&range))
            range = range_full((uint32_t)range.width);
        if (is_first)
            merged->values.range = range;
        object_id object = course_join_objects(course, merged->object, held.object);
        has_grown |= walker_grow(walker, &merged->values, &range) || object != merged->object;
        merged->object = object;
    }
    if (!has_grown)
        return false;
    FOR_EACH(struct merged_slot, merged, spot->merged) {
        uint32_t width = term_width(course->terms, held_in(walker, merged->slot).term);
        term_id term = width > RANGE_WIDEST ? term_variable(course->terms, width, false)
                                            : course_any(course, &merged->values.range);
        course_set(course, merged->slot, (struct held){term, merged->object});
    }
    return true;
}
