#include "analysis/pointers/regions.h"

enum {
    MOST_DEPOSITS = 48 /* in one region; later ones count as stored anywhere in it */
};

static const struct low_bits no_shift = {0, ALL_BITS};
static const struct low_bits anywhere = {0, 0};

void regions_init(struct regions *regions, const struct program *program)
{
    *regions = (struct regions){.program = program,
                                .unit = program->unit,
                                .items = g_array_new(FALSE, TRUE, sizeof(struct region)),
                                .of_object = g_new0(region_id, program->unit->objects->len)};
    regions_add(regions, (struct region){0});
    regions_add(regions,
                (struct region){.is_multiple = true, .is_escaped = true, .is_foreign = true});
}

void regions_clear(struct regions *regions)
{
    FOR_EACH(struct region, region, regions->items) {
        FOR_EACH(struct deposit, deposit, region->deposits)
            g_clear_pointer(&deposit->value.targets, g_array_unref);
        g_array_unref(region->deposits);
    }
    g_array_unref(regions->items);
    g_free(regions->of_object);
}

region_id regions_add(struct regions *regions, struct region region)
{
    region.deposits = g_array_new(FALSE, FALSE, sizeof(struct deposit));
    g_array_append_val(regions->items, region);
    regions->change_count++;
    return regions->items->len - 1;
}

region_id regions_static(struct regions *regions, object_id id)
{
    if (regions->of_object[id])
        return regions->of_object[id];
    const struct unit *unit = regions->unit;
    const struct object *object = unit_object(unit, id);
    const GArray *exposed = regions->program->exposed_objects;
    struct region region = {.object = id,
                            .is_foreign = object->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK)};
    region.is_escaped =
        region.is_foreign || (id < exposed->len && g_array_index(exposed, bool, id));
    region_id index = regions->of_object[id] = regions_add(regions, region);
    for (uint32_t count = 0; count < object->pointers.count; count++) {
        const struct relocation *relocation = unit_relocation(unit, object->pointers.first + count);
        struct abstract_value address = {0};
        value_add_initial(regions, &address, relocation->address);
        struct target place = {index, {relocation->offset, ALL_BITS}};
        regions_store(regions, place, unit->header.pointer_bits / 8, &address);
        g_clear_pointer(&address.targets, g_array_unref);
    }
    return index;
}

void regions_set_flag(struct regions *regions, bool *flag)
{
    regions->change_count += !*flag;
    *flag = true;
}

static void widen(struct regions *regions, struct low_bits *bits, struct low_bits more)
{
    struct low_bits joined = low_bits_join(*bits, more);
    regions->change_count += joined.known != bits->known;
    *bits = joined;
}

void value_add_target(struct regions *regions, struct abstract_value *value, struct target target)
{
    if (!value->targets)
        value->targets = g_array_new(FALSE, FALSE, sizeof(struct target));
    guint low = 0;
    for (guint high = value->targets->len; low < high;) {
        guint middle = (low + high) / 2;
        struct target *known = &g_array_index(value->targets, struct target, middle);
        if (known->region == target.region) {
            widen(regions, &known->offset, target.offset);
            return;
        }
        if (known->region < target.region)
            low = middle + 1;
        else
            high = middle;
    }
    g_array_insert_val(value->targets, low, target);
    regions->change_count++;
}

void value_add_targets(struct regions *regions, struct abstract_value *value,
                       const struct abstract_value *source, struct low_bits shift)
{
    for (uint32_t index = 0; index < value_target_count(source); index++) {
        struct target target = value_target(source, index);
        target.offset = low_bits_add(target.offset, shift, regions->unit->header.pointer_bits);
        value_add_target(regions, value, target);
    }
}

void value_add_number(struct regions *regions, struct abstract_value *value, struct low_bits number)
{
    if (!value->is_defined)
        value->number = number;
    regions_set_flag(regions, &value->is_defined);
    widen(regions, &value->number, number);
}

void value_add_initial(struct regions *regions, struct abstract_value *value, variable_id id)
{
    const struct variable *variable = unit_variable(regions->unit, id);
    uint32_t width = unit_type(regions->unit, variable->type)->bits;
    struct low_bits bits = low_bits_of(variable->value_low, ALL_BITS, width);
    value_add_number(regions, value, bits);
    if (variable->value_object)
        value_add_target(regions, value,
                         (struct target){regions_static(regions, variable->value_object), bits});
}

static bool may_hold_outside_pointers(const struct regions *regions, const struct region *region)
{
    bool is_read_only =
        !region->site && unit_object(regions->unit, region->object)->flags & OBJECT_READ_ONLY;
    return region->is_foreign || (region->is_escaped && regions->outside_writes && !is_read_only);
}

void regions_load(struct regions *regions, struct target place, uint64_t size,
                  struct abstract_value *value)
{
    const struct region *region = regions_at(regions, place.region);
    if (may_hold_outside_pointers(regions, region))
        value_add_target(regions, value, (struct target){OUTSIDE_REGION, anywhere});
    FOR_EACH(struct deposit, deposit, region->deposits)
        if (low_bits_overlap(deposit->offset, deposit->size, place.offset, size))
            value_add_targets(regions, value, &deposit->value, no_shift);
}

static struct deposit *deposit_at(struct region *region, struct low_bits offset, uint64_t size)
{
    FOR_EACH(struct deposit, deposit, region->deposits)
        if (deposit->offset.value == offset.value && deposit->offset.known == offset.known &&
            (deposit->size == size || !offset.known))
            return deposit;
    if (region->deposits->len >= MOST_DEPOSITS && offset.known)
        return deposit_at(region, anywhere, size);
    struct deposit deposit = {.offset = offset, .size = size};
    g_array_append_val(region->deposits, deposit);
    return &g_array_index(region->deposits, struct deposit, region->deposits->len - 1);
}

void regions_store(struct regions *regions, struct target place, uint64_t size,
                   const struct abstract_value *value)
{
    struct region *region = regions_at(regions, place.region);
    if (place.region == OUTSIDE_REGION)
        regions_set_flag(regions, &regions->outside_writes);
    if (region->is_escaped)
        regions_escape(regions, value);
    if (place.region != OUTSIDE_REGION && value_target_count(value))
        value_add_targets(regions, &deposit_at(region, place.offset, size)->value, value, no_shift);
}

void regions_copy(struct regions *regions, struct target to, struct target from, uint64_t size)
{
    uint32_t width = regions->unit->header.pointer_bits;
    struct low_bits shift = low_bits_subtract(to.offset, from.offset, width);
    const struct region *source = regions_at(regions, from.region);
    if (to.region == OUTSIDE_REGION || may_hold_outside_pointers(regions, source)) {
        struct target outside = {OUTSIDE_REGION, anywhere};
        g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof outside);
        g_array_append_val(targets, outside);
        regions_store(regions, (struct target){to.region, anywhere}, 1,
                      &(struct abstract_value){.targets = targets});
    }
    /* By value, as a copy within one region adds to the deposits. */
    for (guint index = 0; index < source->deposits->len; index++) {
        struct deposit deposit = g_array_index(source->deposits, struct deposit, index);
        struct target place = {to.region, low_bits_add(deposit.offset, shift, width)};
        if (low_bits_overlap(deposit.offset, deposit.size, from.offset, size))
            regions_store(regions, place, deposit.size, &deposit.value);
    }
}

void regions_escape(struct regions *regions, const struct abstract_value *value)
{
    for (uint32_t index = 0; index < value_target_count(value); index++) {
        struct region *region = regions_at(regions, value_target(value, index).region);
        if (region->is_escaped)
            continue;
        regions_set_flag(regions, &region->is_escaped);
        FOR_EACH(struct deposit, deposit, region->deposits)
            regions_escape(regions, &deposit->value);
    }
}
