/* What a path's regions hold: the latest write to a place, or else what was there from the start.
 */
#include "analysis/blame/track.h"

enum {
    WRITES_PER_WORK = 64
};

/* Some bytes of a stretch, as they were after `writes`. */
struct view {
    struct stretch *stretch;
    const struct write *writes;
    int64_t offset;
    uint32_t size;
    bool is_signed;
};

static struct symbol read_view(struct track *track, struct view view);

static const struct write *find_overlap(struct track *track, const struct write *write,
                                        const struct view *view)
{
    uint64_t passed = 0;
    for (; write; write = write->next, passed++)
        if (write->offset < view->offset + view->size &&
            view->offset < write->offset + (int64_t)write->size)
            break;
    budget_spend(track->budget, passed / WRITES_PER_WORK);
    return write;
}

static struct symbol read_bytewise(struct track *track, struct view view)
{
    struct symbol whole = {0};
    uint32_t count = view.size;
    view.size = 1;
    for (uint32_t index = 0; index < count; index++, view.offset++) {
        struct symbol byte = read_view(track, view);
        whole.bits = index ? term_concat(track->terms, byte.bits, whole.bits) : byte.bits;
        whole.provenance |= byte.provenance;
    }
    return whole;
}

static struct symbol read_write(struct track *track, const struct write *write, struct view view)
{
    int64_t skipped = view.offset - write->offset;
    if (skipped < 0 || (uint64_t)skipped + view.size > write->size ||
        (write->is_fill && view.size > 1))
        return read_bytewise(track, view);
    if (write->source)
        return read_view(track,
                         (struct view){write->source, write->source_writes,
                                       write->source_offset + skipped, view.size, view.is_signed});
    if (write->is_fill || write->size == view.size)
        return write->value;
    return (struct symbol){
        term_extract(track->terms, write->value.bits, (uint32_t)skipped * 8, view.size * 8),
        write->value.provenance, NULL};
}

static struct symbol read_initialiser(struct track *track, const struct object *object,
                                      struct view view)
{
    const struct unit *unit = track->unit;
    for (uint32_t index = 0; index < object->pointers.count; index++) {
        const struct relocation *relocation = unit_relocation(unit, object->pointers.first + index);
        if (relocation->offset == (uint64_t)view.offset &&
            view.size * 8 == unit->header.pointer_bits)
            return track_read(track, relocation->address);
    }
    wide_bits bits = 0;
    for (uint32_t index = 0; index < view.size; index++)
        if ((uint64_t)view.offset + index < object->bytes.count)
            bits |= (wide_bits)unit->bytes->data[object->bytes.first + view.offset + index]
                    << 8 * index;
    return (struct symbol){.bits = term_constant(track->terms, view.size * 8, bits)};
}

static bool has_initialiser(const struct unit *unit, const struct object *object)
{
    for (uint32_t index = 0; index < object->bytes.count; index++)
        if (unit->bytes->data[object->bytes.first + index])
            return true;
    return object->pointers.count;
}

static bool has_known_start(const struct track *track, object_id id)
{
    const struct object *object = unit_object(track->unit, id);
    if (!id || object->kind != OBJECT_STATIC)
        return object->flags & OBJECT_ZEROED;
    if (object->flags & OBJECT_READ_ONLY)
        return !(object->linkage & LINKAGE_UNDEFINED);
    return !track_lets_outside_set(track, object->linkage, has_initialiser(track->unit, object));
}

static struct symbol read_view(struct track *track, struct view view)
{
    struct stretch *stretch = view.stretch;
    object_id id = stretch->region->object;
    const struct write *write = find_overlap(track, view.writes, &view);
    if (!write && has_known_start(track, id)) {
        track->used_objects[id] = true;
        return read_initialiser(track, unit_object(track->unit, id), view);
    }
    write = write ?: find_overlap(track, stretch->inputs, &view);
    if (write)
        return read_write(track, write, view);
    bool is_fresh = id && unit_object(track->unit, id)->kind != OBJECT_STATIC;
    struct write input = {.next = stretch->inputs,
                          .offset = view.offset,
                          .size = view.size,
                          .value = {term_variable(track->terms, view.size * 8, view.is_signed),
                                    FROM_ELSEWHERE | (is_fresh ? FROM_NO_WRITE : 0), NULL}};
    const struct write *kept = track_keep(track, &input, sizeof input);
    TRACK_SET(track, stretch->inputs, kept);
    return input.value;
}

struct symbol region_load(struct track *track, struct symbol pointer, uint32_t size, bool is_signed)
{
    struct view view = {.size = size, .is_signed = is_signed};
    view.stretch = region_locate(track, pointer, size, &view.offset);
    view.writes = view.stretch->writes;
    return read_view(track, view);
}

static void add_write(struct track *track, struct symbol pointer, struct write write)
{
    struct stretch *stretch = region_locate(track, pointer, write.size, &write.offset);
    write.next = stretch->writes;
    /* A counter in memory would otherwise bury everything else. */
    if (write.next && write.next->offset == write.offset && write.next->size == write.size)
        write.next = write.next->next;
    const struct write *kept = track_keep(track, &write, sizeof write);
    TRACK_SET(track, stretch->writes, kept);
}

void region_store(struct track *track, struct symbol pointer, uint64_t size, struct symbol value,
                  bool is_fill)
{
    if (!is_fill)
        value.bits = term_resize(track->terms, value.bits, (uint32_t)size * 8, false);
    add_write(track, pointer, (struct write){.size = size, .value = value, .is_fill = is_fill});
}

void region_copy(struct track *track, struct symbol to, struct symbol from, uint64_t size)
{
    struct write write = {.size = size};
    write.source = region_locate(track, from, size, &write.source_offset);
    write.source_writes = write.source->writes;
    add_write(track, to, write);
}
