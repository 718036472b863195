/* Gives each region its state variables, with the values that they start with. */
#include "analysis/translation/builder.h"

enum {
    /* A static array whose initialiser has more elements starts as arbitrary. */
    MOST_INITIAL_ELEMENTS = 2048
};

bool storage_is_read_only(const struct builder *builder, region_id region)
{
    const struct object *object = builder_object(builder, region);
    return !builder_region(builder, region)->site &&
           (object->flags & OBJECT_READ_ONLY || object->kind == OBJECT_FUNCTION);
}

static struct state_variable describe(const struct builder *builder, region_id id,
                                      enum variable_role role)
{
    const struct region *region = builder_region(builder, id);
    return (struct state_variable){.role = role,
                                   .object = region->object,
                                   .context =
                                       expansion_point(builder->expansion, region->site)->context};
}

/* A scalar, or an array of them when `index_width` is not 0. */
static term_id new_term(struct builder *builder, uint32_t index_width, uint32_t width,
                        bool is_signed)
{
    return index_width ? term_array_variable(builder->terms, index_width, width, is_signed)
                       : term_variable(builder->terms, width, is_signed);
}

static term_id everywhere(struct builder *builder, uint32_t index_width, term_id value)
{
    return index_width ? term_lambda(builder->terms, index_width, value) : value;
}

static term_id initial_byte(struct builder *builder, const struct object *object, uint64_t offset)
{
    for (uint32_t index = 0; index < object->pointers.count; index++) {
        const struct relocation *relocation =
            unit_relocation(builder->unit, object->pointers.first + index);
        if (offset - relocation->offset < builder->word / 8)
            return term_extract(builder->terms,
                                address_of(builder, builder_constant(builder, relocation->address)),
                                (uint32_t)(offset - relocation->offset) * 8, 8);
    }
    const uint8_t *bytes = builder->unit->bytes->data;
    return term_constant(builder->terms, 8,
                         offset < object->bytes.count ? bytes[object->bytes.first + offset] : 0);
}

static struct datum initial_cell(struct builder *builder, const struct object *object,
                                 const struct cell *cell, uint64_t offset)
{
    for (uint32_t index = 0; cell->is_pointer && index < object->pointers.count; index++) {
        const struct relocation *relocation =
            unit_relocation(builder->unit, object->pointers.first + index);
        if (relocation->offset == offset)
            return builder_constant(builder, relocation->address);
    }
    struct datum value = {initial_byte(builder, object, offset),
                          cell->is_pointer ? builder_number(builder, 0) : NO_TERM, NO_TERM};
    for (uint32_t index = 1; index < cell->size; index++)
        value.bits =
            term_concat(builder->terms, initial_byte(builder, object, offset + index), value.bits);
    return value;
}

static uint64_t initialised_extent(const struct builder *builder, const struct object *object)
{
    uint64_t extent = object->bytes.count;
    for (uint32_t index = 0; index < object->pointers.count; index++)
        extent =
            MAX(extent, unit_relocation(builder->unit, object->pointers.first + index)->offset +
                            builder->word / 8);
    return extent;
}

static term_id store_unless_zero(struct builder *builder, term_id array, uint64_t offset,
                                 term_id value)
{
    if (!value || (term_is_constant(builder->terms, value) && !term_value(builder->terms, value)))
        return array;
    return term_store(builder->terms, array, builder_word(builder, offset), value);
}

static struct datum initial_array(struct builder *builder, const struct object *object,
                                  const struct cell *cell)
{
    uint64_t extent = initialised_extent(builder, object);
    if (extent / cell->size > MOST_INITIAL_ELEMENTS)
        return (struct datum){0};
    struct datum array = {.bits = everywhere(builder, builder->word,
                                             term_constant(builder->terms, cell->size * 8, 0))};
    if (cell->is_pointer)
        array.object = everywhere(builder, builder->word, builder_number(builder, 0));
    for (uint64_t offset = 0; offset < extent; offset += cell->size) {
        struct datum element = initial_cell(builder, object, cell, offset);
        array.bits = store_unless_zero(builder, array.bits, offset, element.bits);
        array.object = store_unless_zero(builder, array.object, offset, element.object);
    }
    return array;
}

static struct datum initial_contents(struct builder *builder, region_id id, const struct cell *cell)
{
    const struct region *region = builder_region(builder, id);
    if (region->site || region->is_foreign)
        return (struct datum){0};
    if (builder->layouts[id].is_array)
        return initial_array(builder, builder_object(builder, id), cell);
    return initial_cell(builder, builder_object(builder, id), cell, cell->offset);
}

static struct datum declare_cell(struct builder *builder, region_id id, const struct cell *cell)
{
    const struct region *region = builder_region(builder, id);
    const struct layout *layout = &builder->layouts[id];
    struct datum initial = initial_contents(builder, id, cell);
    bool may_change =
        layout->is_written || (region->is_escaped && builder->pointers->regions.outside_writes);
    if (initial.bits && (!may_change || storage_is_read_only(builder, id)))
        return initial;

    uint32_t index_width =
        (region->is_multiple ? OBJECT_BITS : 0) + (layout->is_array ? builder->word : 0);
    struct state_variable description =
        describe(builder, id, cell->is_pointer ? ROLE_OFFSET : ROLE_VALUE);
    description.offset = cell->offset;
    description.is_float = cell->is_float && !cell->is_pointer;
    struct datum variables = {
        .bits = builder_variable(builder,
                                 new_term(builder, index_width, cell->size * 8, cell->is_signed),
                                 description, initial.bits)};
    description.is_float = false;
    description.role = ROLE_OBJECT;
    if (cell->is_pointer)
        variables.object =
            builder_variable(builder, new_term(builder, index_width, OBJECT_BITS, false),
                             description, initial.object);
    description.role = ROLE_LIFETIME;
    if (layout->tracks_initialisation)
        variables.initialised =
            builder_variable(builder, new_term(builder, index_width, 1, false), description,
                             region->site ? NO_TERM : everywhere(builder, index_width, TERM_TRUE));
    return variables;
}

static term_id declare_counter(struct builder *builder, region_id id, uint32_t width)
{
    return builder_variable(builder, term_variable(builder->terms, width, false),
                            describe(builder, id, ROLE_LIFETIME),
                            term_constant(builder->terms, width, 0));
}

static term_id declare_size(struct builder *builder, region_id id, uint32_t index_width)
{
    const struct region *region = builder_region(builder, id);
    const struct point *site = expansion_point(builder->expansion, region->site);
    if (region->site) {
        variable_id operand = expansion_operation(builder->expansion, region->site)->operands[0];
        struct low_bits size = pointers_value(builder->pointers, site->context, operand)->number;
        if (low_bits_are_exact(size))
            return builder_word(builder, size.value);
    } else if (id != OUTSIDE_REGION && !(builder_object(builder, id)->flags & OBJECT_UNSIZED)) {
        return builder_word(builder, builder_object(builder, id)->size);
    }
    return builder_variable(builder, new_term(builder, index_width, builder->word, false),
                            describe(builder, id, ROLE_SIZE), NO_TERM);
}

/* A call leaves its callers' locals alive, and its own are gone when it returns. */
static void declare_local(struct builder *builder, region_id id)
{
    struct region_state *state = &builder->regions[id];
    uint32_t context =
        expansion_point(builder->expansion, builder_region(builder, id)->site)->context;
    if (!builder->context_regions[context])
        builder->context_regions[context] = g_array_new(FALSE, FALSE, sizeof(region_id));
    g_array_append_val(builder->context_regions[context], id);
    if (state->serial && builder_object(builder, id)->kind == OBJECT_LOCAL)
        state->current = declare_counter(builder, id, OBJECT_BITS);
    term_id variables[] = {state->live, state->size, state->serial, state->current};
    for (size_t index = 0; index < G_N_ELEMENTS(variables); index++)
        term_map_set(&builder->in_frame, variables[index], true);
}

static void declare_lifetime(struct builder *builder, region_id id)
{
    const struct region *region = builder_region(builder, id);
    const struct object *object = builder_object(builder, id);
    struct region_state *state = &builder->regions[id];
    uint32_t index_width = region->is_multiple ? OBJECT_BITS : 0;
    state->size = declare_size(builder, id, index_width);
    state->live = object->kind == OBJECT_FUNCTION ? TERM_FALSE : TERM_TRUE;
    if (region->site || id == OUTSIDE_REGION)
        state->live = builder_variable(
            builder, new_term(builder, index_width, 1, false), describe(builder, id, ROLE_LIFETIME),
            region->site ? everywhere(builder, index_width, TERM_FALSE) : NO_TERM);
    if (!region->site)
        return;
    if (region->is_multiple)
        state->serial = declare_counter(builder, id, SERIAL_BITS);
    if (object->kind != OBJECT_HEAP)
        declare_local(builder, id);
    if (object->leak_check || object->cleanup_check) {
        state->owed = declare_counter(builder, id, region->is_multiple ? SERIAL_BITS : 1);
        g_array_append_val(builder->watched, id);
    }
}

void storage_declare(struct builder *builder)
{
    builder->bases = builder_variable(builder, new_term(builder, OBJECT_BITS, builder->word, false),
                                      (struct state_variable){.role = ROLE_OFFSET}, NO_TERM);
    builder->owners =
        builder_variable(builder, new_term(builder, builder->word, OBJECT_BITS, false),
                         (struct state_variable){.role = ROLE_OBJECT}, NO_TERM);
    FOR_EACH_ID(id, builder->pointers->regions.items) {
        const GArray *cells = builder->layouts[id].cells;
        declare_lifetime(builder, id);
        builder->regions[id].cells = g_new0(struct datum, cells->len);
        for (uint32_t index = 0; index < cells->len; index++)
            builder->regions[id].cells[index] =
                declare_cell(builder, id, cells_at(builder, id, index));
    }
}
