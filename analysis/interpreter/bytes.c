/* Reads and writes the contents of instances. */
#include "analysis/interpreter/memory.h"

#include <string.h>

struct byte {
    uint8_t data;
    bool is_written;
    instance_id owner;
    taint taint;
};

static taint byte_taint(const struct instance *instance, struct page *page, uint64_t at)
{
    uint8_t marks = page_marks(page)[at];
    return taint_join(marks & BYTE_TAINTED ? page->taints[at] : 0,
                      marks & BYTE_RENEWED ? 0 : instance->blanket);
}

/* What outside code can reach counts as initialised. */
static bool is_written(const struct instance *instance, uint8_t marks)
{
    return marks & BYTE_WRITTEN || (instance->is_escaped && instance->blanket);
}

static struct byte read_byte(struct memory *memory, instance_id id, uint64_t offset)
{
    struct page *page = memory_page(memory, id, offset);
    const struct instance *instance = &memory->instances[id];
    uint64_t at = offset % PAGE_BYTES;
    uint8_t *marks = &page_marks(page)[at];
    if (!(*marks & (BYTE_WRITTEN | BYTE_FIXED)) && memory->oracle) {
        page->bytes[at] = memory->oracle(memory->oracle_data, instance->serial - 1, offset);
        *marks |= BYTE_FIXED;
    }
    return (struct byte){.data = page->bytes[at],
                         .is_written = is_written(instance, *marks),
                         .owner = *marks & BYTE_OWNED ? page->owners[at] : 0,
                         .taint = byte_taint(instance, page, at)};
}

static void note_renewal(struct instance *instance, uint64_t offset)
{
    bool is_first = instance->renewed_from == instance->renewed_to;
    instance->renewed_from = is_first ? offset : MIN(instance->renewed_from, offset);
    instance->renewed_to = MAX(instance->renewed_to, offset + 1);
}

static void write_byte(struct memory *memory, instance_id id, uint64_t offset, struct byte byte)
{
    struct page *page = memory_page(memory, id, offset);
    uint64_t at = offset % PAGE_BYTES;
    uint8_t marks = byte.is_written ? BYTE_WRITTEN : BYTE_FIXED;
    if (byte.owner) {
        memory_owners(memory, page)[at] = byte.owner;
        marks |= BYTE_OWNED;
    }
    if (byte.taint) {
        memory_taints(memory, page)[at] = byte.taint;
        marks |= BYTE_TAINTED;
    }
    if (memory->instances[id].blanket) {
        note_renewal(&memory->instances[id], offset);
        marks |= BYTE_RENEWED;
    }
    page->bytes[at] = byte.data;
    page_marks(page)[at] = marks;
}

struct value memory_load(struct memory *memory, struct value pointer, uint64_t size,
                         location_id location)
{
    uint64_t offset = memory_offset(memory, pointer);
    wide_bits bits = 0;
    instance_id owner = 0;
    taint mark = 0;
    bool is_mixed = size != memory->unit->header.pointer_bits / 8;
    for (uint64_t index = 0; index < size; index++) {
        struct byte byte = read_byte(memory, pointer.instance, offset + index);
        bits |= (wide_bits)byte.data << 8 * index;
        mark = taint_join(mark, byte.taint);
        is_mixed |= index && byte.owner != owner;
        owner = owner ? owner : byte.owner;
        memory->has_read_uninitialised |= !byte.is_written;
    }
    if (owner && is_mixed)
        mark = taint_join(mark, TAINT_LAYOUT | location);
    return value_of(bits, owner, mark);
}

void memory_store(struct memory *memory, struct value pointer, uint64_t size, struct value value)
{
    uint64_t offset = memory_offset(memory, pointer);
    wide_bits bits = value_bits(value);
    for (uint64_t index = 0; index < size; index++)
        write_byte(memory, pointer.instance, offset + index,
                   (struct byte){(uint8_t)(bits >> 8 * index), true, value.instance, value.taint});
}

static uint64_t rest_of_page(uint64_t offset)
{
    return PAGE_BYTES - offset % PAGE_BYTES;
}

void memory_fill(struct memory *memory, struct value pointer, uint64_t size, struct value byte)
{
    uint64_t offset = memory_offset(memory, pointer), end = offset + size;
    if (byte.shadow || memory->instances[pointer.instance].blanket) {
        for (; offset < end; offset++)
            write_byte(memory, pointer.instance, offset,
                       (struct byte){(uint8_t)byte.low, true, byte.instance, byte.taint});
    }
    while (offset < end) {
        struct page *page = memory_page(memory, pointer.instance, offset);
        uint64_t length = MIN(end - offset, rest_of_page(offset));
        memset(page->bytes + offset % PAGE_BYTES, (int)byte.low, length);
        memset(page_marks(page) + offset % PAGE_BYTES, BYTE_WRITTEN, length);
        offset += length;
    }
}

/* Copies a stretch within one page on each side, if all its bytes are written and clean numbers. */
static bool copy_plain(struct memory *memory, instance_id to, uint64_t to_offset, instance_id from,
                       uint64_t from_offset, uint64_t length)
{
    if (memory->instances[to].blanket || memory->instances[from].blanket)
        return false;
    struct page *source = memory_page(memory, from, from_offset);
    const uint8_t *marks = page_marks(source) + from_offset % PAGE_BYTES;
    if (marks[0] != BYTE_WRITTEN || memcmp(marks, marks + 1, length - 1) != 0)
        return false;
    struct page *target = memory_page(memory, to, to_offset);
    memmove(target->bytes + to_offset % PAGE_BYTES, source->bytes + from_offset % PAGE_BYTES,
            length);
    memset(page_marks(target) + to_offset % PAGE_BYTES, BYTE_WRITTEN, length);
    return true;
}

void memory_copy(struct memory *memory, struct value to, struct value from, uint64_t size)
{
    uint64_t to_start = memory_offset(memory, to), from_start = memory_offset(memory, from);
    bool is_backward = to.instance == from.instance && to_start > from_start;
    for (uint64_t done = 0, length; done < size; done += length) {
        uint64_t left = size - done;
        uint64_t room =
            is_backward
                ? MIN((to_start + left - 1) % PAGE_BYTES, (from_start + left - 1) % PAGE_BYTES) + 1
                : MIN(rest_of_page(to_start + done), rest_of_page(from_start + done));
        length = MIN(left, room);
        uint64_t at = is_backward ? left - length : done;
        if (copy_plain(memory, to.instance, to_start + at, from.instance, from_start + at, length))
            continue;
        for (uint64_t step = 0; step < length; step++) {
            uint64_t index = at + (is_backward ? length - 1 - step : step);
            write_byte(memory, to.instance, to_start + index,
                       read_byte(memory, from.instance, from_start + index));
        }
    }
}

struct value memory_is_initialised(struct memory *memory, struct value pointer, uint64_t size)
{
    const struct instance *instance = &memory->instances[pointer.instance];
    uint64_t start = memory_offset(memory, pointer);
    for (uint64_t offset = start; offset < start + size; offset++) {
        struct page *page = memory_page(memory, pointer.instance, offset);
        if (!is_written(instance, page_marks(page)[offset % PAGE_BYTES]))
            return value_of(0, 0, byte_taint(instance, page, offset % PAGE_BYTES));
    }
    return value_of(1, 0, 0);
}
