#include "analysis/interpreter/memory.h"

#include <string.h>

enum {
    FIRST_ADDRESS = 0x10000,
    GAP = 16,               /* between instances, so that the end of one is not the next */
    UNSIZED_BYTES = 1 << 20 /* stands in for a size that only another unit knows */
};

static uint64_t place(struct memory *memory, uint64_t size, uint64_t alignment)
{
    alignment = MAX(alignment, GAP);
    /* Pointers are told apart by instance, so running out of addresses only makes them repeat. */
    uint64_t room = memory->address_mask - memory->next_address;
    if (room < alignment + GAP || size > room - alignment - GAP)
        memory->next_address = memory->first_dynamic_address;
    uint64_t address = (memory->next_address + alignment - 1) & ~(alignment - 1);
    memory->next_address = (address + MIN(size, memory->address_mask / 2) + GAP);
    memory->next_address = MIN(memory->next_address, memory->address_mask);
    return address & memory->address_mask;
}

static uint64_t direct_size(uint64_t size)
{
    return MIN(size, (uint64_t)DIRECT_PAGES * PAGE_BYTES);
}

static uint64_t direct_table_bytes(const struct instance *instance)
{
    return (direct_size(instance->size) / PAGE_BYTES + 1) * sizeof(struct page *);
}

static void restore_static(struct memory *memory, object_id id, uint64_t address)
{
    const struct object *object = unit_object(memory->unit, id);
    bool is_unsized = object->flags & OBJECT_UNSIZED;
    bool is_unknown = object->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK);
    struct instance instance = {.address = address, .object = id};
    if (object->kind == OBJECT_STATIC) {
        instance.is_live = true;
        instance.size = is_unsized ? UNSIZED_BYTES : object->size;
        instance.size_taint = is_unsized ? TAINT_OUTSIDE : 0;
        instance.blanket = is_unknown ? TAINT_OUTSIDE : 0;
        instance.quick_size = is_unknown || is_unsized ? 0 : direct_size(instance.size);
    }
    memory->instances[id] = instance;
}

void memory_init(struct memory *memory, const struct unit *unit)
{
    *memory = (struct memory){.unit = unit,
                              .foreign = unit->objects->len,
                              .capacity = unit->objects->len + 64,
                              .spare = g_array_new(FALSE, FALSE, sizeof(instance_id)),
                              .changed = g_array_new(FALSE, FALSE, sizeof(instance_id)),
                              .address_mask = (uint64_t)wide_mask(unit->header.pointer_bits),
                              .first_dynamic_address = FIRST_ADDRESS,
                              .next_address = FIRST_ADDRESS};
    memory->instances = g_new0(struct instance, memory->capacity);
    memory->count = memory->foreign + 1;
    FOR_EACH_ID(id, unit->objects) {
        restore_static(memory, id, 0);
        memory->instances[id].address =
            place(memory, memory->instances[id].size, unit_object(unit, id)->alignment);
    }
    memory->first_dynamic_address = MIN(memory->next_address, memory->address_mask / 2);
    memory->next_address = memory->first_dynamic_address;
}

static void drop_pages(struct memory *memory, struct instance *instance)
{
    while (instance->pages) {
        struct page *page = instance->pages;
        instance->pages = page->next;
        memory->used -= sizeof *page + 2 * page->size;
        memory->used -= page->owners ? page->size * sizeof *page->owners : 0;
        memory->used -= page->taints ? page->size * sizeof *page->taints : 0;
        g_free(page->owners);
        g_free(page->taints);
        g_free(page);
    }
    memory->used -= instance->direct_pages ? direct_table_bytes(instance) : 0;
    instance->first_page = NULL;
    g_clear_pointer(&instance->direct_pages, g_free);
    g_clear_pointer(&instance->far_pages, g_hash_table_unref);
}

void memory_reset(struct memory *memory)
{
    for (instance_id id = memory->foreign + 1; id < memory->count; id++)
        drop_pages(memory, &memory->instances[id]);
    FOR_EACH(instance_id, id, memory->changed) {
        drop_pages(memory, &memory->instances[*id]);
        restore_static(memory, *id, memory->instances[*id].address);
    }
    g_array_set_size(memory->changed, 0);
    g_array_set_size(memory->spare, 0);
    memory->count = memory->foreign + 1;
    memory->next_address = memory->first_dynamic_address;
    memory->allocations = memory->deaths = 0;
    memory->used = 0;
    memory->has_read_uninitialised = false;
}

void memory_clear(struct memory *memory)
{
    memory_reset(memory);
    g_array_unref(memory->spare);
    g_array_unref(memory->changed);
    g_free(memory->instances);
}

struct value memory_constant(const struct memory *memory, const struct variable *constant)
{
    instance_id instance = constant->value_object;
    if (!instance)
        return value_of(variable_value(constant), 0, 0);
    uint64_t address = memory->instances[instance].address + constant->value_low;
    return value_of(address & memory->address_mask, instance, 0);
}

static instance_id new_record(struct memory *memory)
{
    if (memory->spare->len)
        return g_array_index(memory->spare, instance_id, --memory->spare->len);
    if (memory->count == memory->capacity) {
        memory->capacity += memory->capacity / 2;
        memory->instances = g_renew(struct instance, memory->instances, memory->capacity);
    }
    memory->used += sizeof(struct instance);
    return memory->count++;
}

instance_id memory_allocate(struct memory *memory, object_id object, uint64_t size)
{
    instance_id id = new_record(memory);
    memory->instances[id] = (struct instance){
        .address = place(memory, size, unit_object(memory->unit, object)->alignment),
        .quick_size = direct_size(size),
        .size = size,
        .object = object,
        .serial = ++memory->allocations,
        .is_live = true};
    return id;
}

void memory_release(struct memory *memory, instance_id id)
{
    struct instance *instance = memory_change(memory, id);
    drop_pages(memory, instance);
    instance->is_live = false;
    instance->quick_size = 0;
    memory->deaths++;
}

void memory_recycle(struct memory *memory, instance_id id)
{
    memory->instances[id].object = 0;
    g_array_append_val(memory->spare, id);
}

struct instance *memory_change(struct memory *memory, instance_id id)
{
    struct instance *instance = &memory->instances[id];
    if (id < memory->foreign && !instance->is_changed) {
        instance->is_changed = true;
        g_array_append_val(memory->changed, id);
    }
    return instance;
}

bool memory_is_valid(const struct memory *memory, struct value pointer, uint64_t size)
{
    const struct instance *instance = &memory->instances[pointer.instance];
    uint64_t offset = memory_offset(memory, pointer);
    return instance->is_live && offset <= instance->size && size <= instance->size - offset;
}

instance_id memory_find(const struct memory *memory, uint64_t address)
{
    for (instance_id id = memory->count - 1; id; id--) {
        const struct instance *instance = &memory->instances[id];
        bool is_function = unit_object(memory->unit, instance->object)->kind == OBJECT_FUNCTION;
        if ((instance->is_live || is_function) && address - instance->address <= instance->size)
            return id;
    }
    return 0;
}

void memory_lay_blanket(struct memory *memory, instance_id id, taint mark)
{
    struct instance *instance = memory_change(memory, id);
    instance->blanket = taint_join(instance->blanket, mark);
    instance->quick_size = 0;
    uint64_t from = instance->renewed_from, to = instance->renewed_to;
    instance->renewed_from = instance->renewed_to = 0;
    if (from == to)
        return;
    bool is_narrow = from / PAGE_BYTES == (to - 1) / PAGE_BYTES;
    struct page *page = is_narrow ? memory_existing_page(instance, from) : instance->pages;
    for (; page; page = is_narrow ? NULL : page->next) {
        uint64_t end = is_narrow ? (to - 1) % PAGE_BYTES + 1 : page->size;
        uint8_t *marks = page_marks(page);
        for (uint64_t index = is_narrow ? from % PAGE_BYTES : 0; index < end; index++)
            marks[index] &= ~BYTE_RENEWED;
    }
}

struct page *memory_existing_page(const struct instance *instance, uint64_t offset)
{
    uint64_t number = offset / PAGE_BYTES;
    if (!number)
        return instance->first_page;
    if (number < DIRECT_PAGES)
        return instance->direct_pages ? instance->direct_pages[number] : NULL;
    return instance->far_pages ? g_hash_table_lookup(instance->far_pages, GSIZE_TO_POINTER(number))
                               : NULL;
}

static void file_page(struct memory *memory, struct instance *instance, uint64_t number,
                      struct page *page)
{
    page->next = instance->pages;
    instance->pages = page;
    if (!number) {
        instance->first_page = page;
    } else if (number < DIRECT_PAGES) {
        if (!instance->direct_pages) {
            instance->direct_pages = g_malloc0(direct_table_bytes(instance));
            memory->used += direct_table_bytes(instance);
        }
        instance->direct_pages[number] = page;
    } else {
        if (!instance->far_pages)
            instance->far_pages = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(instance->far_pages, GSIZE_TO_POINTER(number), page);
    }
}

static void write_initial_contents(struct memory *memory, const struct object *object,
                                   struct page *page, uint64_t start)
{
    const struct unit *unit = memory->unit;
    if (start < object->bytes.count)
        memcpy(page->bytes, unit->bytes->data + object->bytes.first + start,
               MIN(page->size, object->bytes.count - start));
    for (uint32_t index = 0; index < object->pointers.count; index++) {
        const struct relocation *relocation = unit_relocation(unit, object->pointers.first + index);
        struct value pointer = memory_constant(memory, unit_variable(unit, relocation->address));
        for (uint32_t byte = 0; byte < unit->header.pointer_bits / 8; byte++) {
            uint64_t at = relocation->offset + byte - start;
            if (at >= page->size)
                continue;
            page->bytes[at] = (uint8_t)(pointer.low >> 8 * byte);
            if (pointer.instance) {
                memory_owners(memory, page)[at] = pointer.instance;
                page_marks(page)[at] |= BYTE_OWNED;
            }
        }
    }
}

struct page *memory_page(struct memory *memory, instance_id id, uint64_t offset)
{
    struct page *page = memory_existing_page(&memory->instances[id], offset);
    if (page)
        return page;
    struct instance *instance = memory_change(memory, id);
    const struct object *object = unit_object(memory->unit, instance->object);
    uint64_t start = offset - offset % PAGE_BYTES;
    uint64_t size = MIN(instance->size - start, PAGE_BYTES);
    bool is_static = object->kind == OBJECT_STATIC;
    page = g_malloc(sizeof *page + 2 * size);
    *page = (struct page){.size = size};
    memset(page->bytes, 0, size);
    memset(page_marks(page), is_static || object->flags & OBJECT_ZEROED ? BYTE_WRITTEN : 0, size);
    memory->used += sizeof *page + 2 * size;
    file_page(memory, instance, offset / PAGE_BYTES, page);
    if (is_static)
        write_initial_contents(memory, object, page, start);
    return page;
}

instance_id *memory_owners(struct memory *memory, struct page *page)
{
    if (!page->owners) {
        page->owners = g_new(instance_id, page->size);
        memory->used += page->size * sizeof *page->owners;
    }
    return page->owners;
}

taint *memory_taints(struct memory *memory, struct page *page)
{
    if (!page->taints) {
        page->taints = g_new(taint, page->size);
        memory->used += page->size * sizeof *page->taints;
    }
    return page->taints;
}
