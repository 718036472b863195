#include "analysis/modules/cells.h"

#include <string.h>

enum {
    MOST_CELLS = 128,
    LARGEST_OBJECT = 1 << 16
};

/* The library's models have statics too, which outside code shares. They stand nowhere. */
bool is_private_variable(const struct variable *variable)
{
    return variable->storage == STORAGE_GLOBAL && !variable->linkage && variable->name &&
           variable->position.line;
}

bool is_private_object(const struct object *object)
{
    return object->kind == OBJECT_STATIC && !object->linkage && object->position.line &&
           !(object->flags & (OBJECT_READ_ONLY | OBJECT_UNSIZED));
}

uint64_t initial_contents(const struct unit *unit, const struct object *object, uint64_t offset,
                          uint32_t size)
{
    uint64_t bits = 0;
    for (uint32_t index = 0; index < size && offset + index < object->bytes.count; index++)
        bits |= (uint64_t)unit->bytes->data[object->bytes.first + offset + index] << 8 * index;
    return bits;
}

static uint8_t add_cell(struct cells *cells, struct cell cell)
{
    if (cells->all->len >= MOST_CELLS)
        return 0;
    g_array_append_val(cells->all, cell);
    return (uint8_t)(cells->all->len - 1);
}

static void lay_out(struct cells *cells, struct cell_byte *bytes, uint64_t room, type_id id)
{
    const struct unit *unit = cells->unit;
    const struct type *type = unit_type(unit, id);
    if (!type->size || type->size > room)
        return;
    if (type->kind == TYPE_INTEGER && type->size <= sizeof(uint64_t)) {
        uint32_t size = (uint32_t)type->size;
        uint8_t cell = add_cell(cells, (struct cell){range_empty(8 * size), size, 0, true});
        for (uint32_t index = 0; index < size; index++)
            bytes[index] = (struct cell_byte){cell, (uint8_t)index};
    } else if (type->kind == TYPE_ARRAY) {
        uint64_t stride = unit_type(unit, type->target)->size;
        lay_out(cells, bytes, type->size, type->target);
        for (uint64_t offset = stride; stride && offset + stride <= type->size; offset += stride)
            memcpy(bytes + offset, bytes, stride * sizeof *bytes);
    } else if (type->kind == TYPE_STRUCT) {
        for (uint32_t index = 0; index < type->members.count; index++) {
            const struct member *member = unit_member(unit, type->members.first + index);
            uint64_t offset = member->bit_offset / 8;
            if (!member->bit_field_width && offset < type->size)
                lay_out(cells, bytes + offset, type->size - offset, member->type);
        }
    }
}

static void add_object(struct cells *cells, object_id id)
{
    const struct object *object = unit_object(cells->unit, id);
    struct cell_byte *bytes = cells->of_object[id] = g_new0(struct cell_byte, object->size);
    lay_out(cells, bytes, object->size, object->type);
    for (uint64_t offset = 0; offset < object->size; offset++) {
        if (!bytes[offset].cell || bytes[offset].index)
            continue;
        struct cell *cell = &g_array_index(cells->all, struct cell, bytes[offset].cell);
        uint64_t value = initial_contents(cells->unit, object, offset, cell->size);
        cell->copies++;
        if (!range_contains(&cell->initial, value))
            range_include(&cell->initial, (struct progression){value, value, 0});
    }
    /* An integer may start as an address. */
    for (uint32_t index = 0; index < object->pointers.count; index++) {
        uint64_t offset = unit_relocation(cells->unit, object->pointers.first + index)->offset;
        for (uint32_t byte = 0; byte < cells->unit->header.pointer_bits / 8; byte++) {
            struct cell *cell = &g_array_index(cells->all, struct cell, bytes[offset + byte].cell);
            if (cell->size)
                cell->initial = range_full(8 * cell->size);
        }
    }
}

static void add_variables(struct cells *cells, const struct effects *effects)
{
    FOR_EACH_ID(id, cells->unit->variables) {
        const struct variable *variable = unit_variable(cells->unit, id);
        const struct type *type = unit_type(cells->unit, variable->type);
        if (is_private_variable(variable) && type->kind == TYPE_INTEGER &&
            type->bits <= RANGE_WIDEST)
            cells->of_variable[id] =
                add_cell(cells, (struct cell){range_constant(type->bits, variable->value_low),
                                              .copies = 1, .is_written = effects->assigned[id]});
    }
}

static void add_objects(struct cells *cells, const struct effects *effects)
{
    FOR_EACH_ID(id, cells->unit->objects) {
        const struct object *object = unit_object(cells->unit, id);
        cells->is_fixed[id] = object->kind == OBJECT_STATIC && object->flags & OBJECT_READ_ONLY &&
                              !(object->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK)) &&
                              !object->pointers.count;
        if (is_private_object(object) && effects->objects[id] == EFFECT_WRITTEN && object->size &&
            object->size <= LARGEST_OBJECT)
            add_object(cells, id);
    }
}

bool has_private_state(const struct unit *unit)
{
    FOR_EACH(const struct variable, variable, unit->variables)
        if (is_private_variable(variable))
            return true;
    FOR_EACH(const struct object, object, unit->objects)
        if (is_private_object(object))
            return true;
    return false;
}

struct cells *cells_find(const struct unit *unit)
{
    if (!has_private_state(unit))
        return NULL;
    g_autofree bool *functions = g_new(bool, unit->functions->len);
    memset(functions, true, unit->functions->len);
    struct effects effects = effects_of(unit, functions);
    struct cells *cells = g_new(struct cells, 1);
    *cells = (struct cells){
        unit, g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct cell)), 1),
        g_new0(uint8_t, unit->variables->len), g_new0(struct cell_byte *, unit->objects->len),
        g_new0(bool, unit->objects->len)};
    add_variables(cells, &effects);
    add_objects(cells, &effects);
    effects_clear(&effects);
    FOR_EACH(const struct cell, cell, cells->all)
        if (cell->is_written)
            return cells;
    cells_free(cells);
    return NULL;
}

void cells_free(struct cells *cells)
{
    FOR_EACH_ID(object, cells->unit->objects)
        g_free(cells->of_object[object]);
    g_free(cells->of_object);
    g_free(cells->of_variable);
    g_free(cells->is_fixed);
    g_array_unref(cells->all);
    g_free(cells);
}
