/* Reads and writes the cells of one region. */
#include "analysis/translation/builder.h"

/* NO_TERM when the cell is a scalar. */
static term_id index_of(struct builder *builder, struct spot spot, uint64_t shift)
{
    bool is_multiple = builder_region(builder, spot.region)->is_multiple;
    if (!builder->layouts[spot.region].is_array)
        return is_multiple ? spot.object : NO_TERM;
    term_id offset = term_add_constant(builder->terms, spot.offset, shift);
    return is_multiple ? term_concat(builder->terms, spot.object, offset) : offset;
}

GArray *cells_covered(struct builder *builder, struct spot spot, uint64_t size)
{
    const struct layout *layout = &builder->layouts[spot.region];
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(struct cell_use));
    for (uint32_t index = 0; index < layout->cells->len; index++) {
        const struct cell *cell = cells_at(builder, spot.region, index);
        if (layout->is_array) {
            for (int64_t shift = -(int64_t)(spot.known_offset % cell->size); shift < (int64_t)size;
                 shift += cell->size)
                g_array_append_val(uses, ((struct cell_use){0, (uint64_t)shift}));
        } else if (cell->offset < spot.known_offset + size &&
                   spot.known_offset < cell->offset + cell->size) {
            g_array_append_val(uses, ((struct cell_use){index, cell->offset - spot.known_offset}));
        }
    }
    return uses;
}

static term_id read_variable(struct builder *builder, term_id variable, term_id index)
{
    term_id value = builder_get(builder, variable);
    return value && index ? term_select(builder->terms, value, index) : value;
}

static struct datum read_cell(struct builder *builder, struct spot spot, struct cell_use use)
{
    struct datum cell = builder->regions[spot.region].cells[use.cell];
    term_id index = index_of(builder, spot, use.shift);
    return (struct datum){read_variable(builder, cell.bits, index),
                          read_variable(builder, cell.object, index),
                          read_variable(builder, cell.initialised, index) ?: TERM_TRUE};
}

const struct abstract_value *cells_targets(struct builder *builder, region_id region,
                                           struct abstract_value *scratch)
{
    regions_load(&builder->pointers->regions, (struct target){.region = region}, 1, scratch);
    return scratch;
}

static term_id plain_bits(struct builder *builder, region_id region, struct datum value,
                          bool publishes)
{
    if (!value.object)
        return value.bits;
    if (!publishes)
        return address_of(builder, value);
    struct abstract_value scratch = {0};
    term_id address = address_publish(builder, value, cells_targets(builder, region, &scratch));
    g_clear_pointer(&scratch.targets, g_array_unref);
    return address;
}

struct datum cells_read(struct builder *builder, struct spot spot, uint32_t size, bool publishes)
{
    struct terms *terms = builder->terms;
    g_autoptr(GArray) uses = cells_covered(builder, spot, size);
    struct datum whole = {.initialised = TERM_TRUE};
    FOR_EACH(struct cell_use, use, uses) {
        int64_t start = (int64_t)use->shift;
        int64_t end = start + cells_at(builder, spot.region, use->cell)->size;
        struct datum part = read_cell(builder, spot, *use);
        if (start == 0 && end == size)
            return part;
        int64_t skipped = MAX(0, -start);
        term_id bits =
            term_extract(terms, plain_bits(builder, spot.region, part, publishes),
                         (uint32_t)skipped * 8, (uint32_t)(MIN(end, size) - start - skipped) * 8);
        whole.bits = whole.bits ? term_concat(terms, bits, whole.bits) : bits;
        whole.initialised = term_and(terms, whole.initialised, part.initialised);
    }
    return whole;
}

static void write_variable(struct builder *builder, term_id variable, term_id index, term_id value,
                           term_id guard)
{
    if (!variable)
        return;
    term_id before = builder_get(builder, variable);
    term_id after = index ? term_store(builder->terms, before, index, value) : value;
    builder_set(builder, variable, term_if(builder->terms, guard, after, before));
}

void cells_write(struct builder *builder, struct spot spot, struct cell_use use, struct datum value,
                 term_id guard)
{
    struct datum cell = builder->regions[spot.region].cells[use.cell];
    term_id index = index_of(builder, spot, use.shift);
    write_variable(builder, cell.bits, index, value.bits, guard);
    write_variable(builder, cell.object, index, value.object, guard);
    write_variable(builder, cell.initialised, index, value.initialised, guard);
}

static term_id bound_index(struct builder *builder, region_id region)
{
    bool is_multiple = builder_region(builder, region)->is_multiple;
    return term_bound(builder->terms, builder->word + (is_multiple ? OBJECT_BITS : 0));
}

term_id cells_bound_offset(struct builder *builder, region_id region)
{
    return term_extract(builder->terms, bound_index(builder, region), 0, builder->word);
}

static void write_elements(struct builder *builder, struct spot spot, term_id is_hit,
                           struct datum value)
{
    struct terms *terms = builder->terms;
    struct datum cell = builder->regions[spot.region].cells[0];
    term_id bound = bound_index(builder, spot.region);
    if (builder_region(builder, spot.region)->is_multiple)
        is_hit = term_and(
            terms,
            term_equal(terms, term_extract(terms, bound, builder->word, OBJECT_BITS), spot.object),
            is_hit);
    term_id variables[] = {cell.bits, cell.object, cell.initialised};
    term_id values[] = {value.bits, value.object, value.initialised};
    for (size_t index = 0; index < G_N_ELEMENTS(variables); index++)
        if (variables[index])
            builder_set(builder, variables[index],
                        term_lambda(terms, term_width(terms, bound),
                                    term_if(terms, is_hit, values[index],
                                            read_variable(builder, variables[index], bound))));
}

void cells_write_range(struct builder *builder, struct spot spot, term_id size, struct datum value,
                       term_id guard)
{
    struct terms *terms = builder->terms;
    term_id distance = term_subtract(terms, cells_bound_offset(builder, spot.region), spot.offset);
    write_elements(builder, spot, term_and(terms, guard, term_less(terms, distance, size, false)),
                   value);
}

static term_id first_bits(struct builder *builder, region_id region, const struct cell *cell)
{
    struct terms *terms = builder->terms;
    if (builder_object(builder, region)->flags & OBJECT_ZEROED)
        return term_constant(terms, cell->size * 8, 0);
    bool is_array = builder->layouts[region].is_array;
    term_id input = is_array
                        ? term_array_variable(terms, builder->word, cell->size * 8, cell->is_signed)
                        : term_variable(terms, cell->size * 8, cell->is_signed);
    builder_event(builder, (struct input_event){
                               .kind = INPUT_CONTENTS, .input = input, .offset = cell->offset});
    return is_array ? term_select(terms, input, cells_bound_offset(builder, region)) : input;
}

void cells_renew(struct builder *builder, region_id region, term_id object)
{
    struct spot spot = {.region = region, .object = object};
    bool is_zeroed = builder_object(builder, region)->flags & OBJECT_ZEROED;
    for (uint32_t index = 0; index < builder->layouts[region].cells->len; index++) {
        struct datum value = {first_bits(builder, region, cells_at(builder, region, index)),
                              builder_number(builder, 0), is_zeroed ? TERM_TRUE : TERM_FALSE};
        if (builder->layouts[region].is_array)
            write_elements(builder, spot, TERM_TRUE, value);
        else
            cells_write(builder, spot, (struct cell_use){index, 0}, value, TERM_TRUE);
    }
}
