#include "ide/dap/item.h"

#include "analysis/cfa/opcodes.h"

static uint64_t bytes_left(const struct interpreter *machine, struct value address)
{
    const struct memory *memory = &machine->memory;
    return memory_is_valid(memory, address, 0)
               ? memory->instances[address.instance].size - memory_offset(memory, address)
               : 0;
}

struct item item_of_value(const struct unit *unit, type_id type, struct value value)
{
    return (struct item){.type = *unit_type(unit, type), .declared = type, .value = value};
}

struct item item_in_memory(const struct interpreter *machine, type_id type, struct value address)
{
    struct item item = item_of_value(machine->unit, type, address);
    item.is_in_memory = true;
    if (item.type.kind == TYPE_ARRAY && !item.type.size)
        item.type.size = bytes_left(machine, address);
    return item;
}

static uint64_t bytes_held(const struct item *item)
{
    return item->bit_width ? (item->bit_offset + item->bit_width + 7) / 8 : item->type.size;
}

const char *item_fault(const struct interpreter *machine, const struct item *item)
{
    const struct memory *memory = &machine->memory;
    const struct instance *instance = &memory->instances[item->value.instance];
    if (!item->is_in_memory)
        return NULL;
    if (item->value.instance == memory->foreign)
        return "outside this file";
    if (!item->value.instance)
        return "invalid address";
    if (!instance->is_live)
        return instance_kind(machine, instance) == OBJECT_HEAP ? "freed" : "out of scope";
    /* A block may be too small for a struct, and yet hold some of its members. */
    uint64_t size = type_is_scalar(&item->type) ? bytes_held(item) : MIN(item->type.size, 1);
    return memory_is_valid(memory, item->value, size) ? NULL : "out of bounds";
}

bool item_read(struct interpreter *machine, const struct item *item, struct value *value,
               const char **reason)
{
    uint64_t size = bytes_held(item);
    *reason = item_fault(machine, item);
    if (*reason)
        return false;
    if (!type_is_scalar(&item->type) || size > sizeof(wide_bits))
        *reason = "not modelled";
    else if (item->is_in_memory ? !memory_is_initialised(&machine->memory, item->value, size).low
                                : item->is_unwritten)
        *reason = "uninitialised";
    if (*reason)
        return false;
    *value = item->value;
    if (!item->is_in_memory)
        return true;
    struct value stored = memory_load(&machine->memory, item->value, size, 0);
    wide_bits bits = value_bits(stored) >> item->bit_offset;
    if (item->bit_width)
        bits = item->type.is_signed ? (wide_bits)wide_sign_extend(bits, item->bit_width)
                                    : bits & wide_mask(item->bit_width);
    *value = value_of(bits & wide_mask(item->type.bits), stored.instance, 0);
    return true;
}

struct item item_element(const struct interpreter *machine, type_id element, struct value address,
                         int64_t index)
{
    address.low += (uint64_t)index * unit_type(machine->unit, element)->size;
    address.low &= machine->memory.address_mask;
    return item_in_memory(machine, element, address);
}

struct item item_member(const struct interpreter *machine, const struct item *whole,
                        const struct member *member)
{
    struct value address = whole->value;
    address.low += member->bit_offset / 8;
    struct item item = item_in_memory(machine, member->type, address);
    item.bit_offset = member->bit_offset % 8;
    item.bit_width = member->bit_field_width;
    return item;
}

uint64_t item_length(const struct unit *unit, const struct item *item)
{
    uint64_t element = unit_type(unit, item->type.target)->size;
    return item->type.kind == TYPE_ARRAY && element ? item->type.size / element : 0;
}

/* An array without a size reaches to the end of its object. */
static const struct member *member_at(const struct unit *unit, const struct type *type,
                                      uint64_t offset)
{
    for (uint32_t index = 0; index < type->members.count; index++) {
        const struct member *member = unit_member(unit, type->members.first + index);
        uint64_t start = member->bit_offset / 8, size = unit_type(unit, member->type)->size;
        if (!member->bit_field_width && offset >= start && (offset - start < size || !size))
            return member;
    }
    return NULL;
}

int64_t item_trace(const struct interpreter *machine, struct value pointer, type_id target,
                   GString *path)
{
    const struct unit *unit = machine->unit;
    const struct instance *instance = &machine->memory.instances[pointer.instance];
    const struct type *type = unit_type(unit, unit_object(unit, instance->object)->type);
    const struct type *wanted = unit_type(unit, target);
    uint64_t offset = memory_offset(&machine->memory, pointer);
    uint64_t left = type->size;
    while (offset || type->kind != wanted->kind || type->size != wanted->size) {
        const struct type *element = unit_type(unit, type->target);
        const struct member *member = member_at(unit, type, offset);
        if (type->kind == TYPE_ARRAY && element->size && offset <= instance->size) {
            uint64_t index = offset / element->size;
            g_string_append_printf(path, "[%" G_GUINT64_FORMAT "]", index);
            left = type->size ? type->size - MIN(offset, type->size) : bytes_left(machine, pointer);
            offset %= element->size;
            type = element;
        } else if (member) {
            if (member->name)
                g_string_append_printf(path, ".%s", unit_string(unit, member->name));
            offset -= member->bit_offset / 8;
            type = unit_type(unit, member->type);
            left = type->size;
        } else {
            return -1;
        }
    }
    return wanted->size ? (int64_t)left : -1;
}

bool item_follow(struct interpreter *machine, const struct item *pointer, struct item *target)
{
    struct value address;
    const char *reason = NULL;
    uint64_t size = unit_type(machine->unit, pointer->type.target)->size;
    if (pointer->type.kind != TYPE_POINTER || !size ||
        !item_read(machine, pointer, &address, &reason))
        return false;
    *target = item_in_memory(machine, pointer->type.target, address);
    if (item_fault(machine, target))
        return false;
    g_autoptr(GString) path = g_string_new(NULL);
    int64_t in_array = item_trace(machine, address, pointer->type.target, path);
    uint64_t count = (in_array < 0 ? bytes_left(machine, address) : (uint64_t)in_array) / size;
    if (count > 1) {
        target->type =
            (struct type){.kind = TYPE_ARRAY, .size = count * size, .target = pointer->type.target};
        target->declared = 0;
    }
    return true;
}
