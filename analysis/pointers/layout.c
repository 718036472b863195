#include "analysis/pointers/layout.h"

enum {
    MOST_PIECES = 192,
    LARGEST_CELL = 16
};

struct access {
    uint64_t offset, size;
    const struct type *type; /* NULL for a block */
};

struct usage {
    GArray *accesses;
    uint32_t granule; /* the largest element that suits every access */
    bool needs_array;
};

struct copy {
    region_id to, from;
    bool is_small;
};

struct survey {
    struct pointers *pointers;
    const struct unit *unit;
    struct layout *layouts;
    struct usage *usages;
    GArray *copies;
    uint32_t word;
};

static uint32_t alignment_of(struct low_bits bits)
{
    return 1U << MIN(low_bits_zeros(bits), (uint32_t)__builtin_ctz(LARGEST_CELL));
}

static void note_access(struct survey *survey, struct target place, struct low_bits size,
                        const struct type *type)
{
    struct usage *usage = &survey->usages[place.region];
    if (!usage->accesses) {
        usage->accesses = g_array_new(FALSE, FALSE, sizeof(struct access));
        usage->granule = LARGEST_CELL;
    }
    usage->granule = MIN(usage->granule, MIN(alignment_of(place.offset), alignment_of(size)));
    if (!type)
        usage->granule = MIN(usage->granule, survey->word);
    usage->needs_array |= !low_bits_are_exact(place.offset) || !block_is_small(size) ||
                          place.offset.value > G_MAXINT32;
    struct access access = {place.offset.value, size.value, type};
    g_array_append_val(usage->accesses, access);
}

static void note_copies(struct survey *survey, const struct abstract_value *to,
                        const struct abstract_value *from, struct low_bits size)
{
    for (uint32_t source = 0; source < value_target_count(from); source++) {
        note_access(survey, value_target(from, source), size, NULL);
        for (uint32_t target = 0; target < value_target_count(to); target++) {
            struct copy copy = {value_target(to, target).region, value_target(from, source).region,
                                block_is_small(size)};
            g_array_append_val(survey->copies, copy);
        }
    }
}

static void note_operation(struct survey *survey, uint32_t context,
                           const struct operation *operation)
{
    enum opcode opcode = operation->opcode;
    if ((opcode < OP_LOAD || opcode > OP_SCRAMBLE) && opcode != OP_INITIALISED)
        return;
    struct pointers *pointers = survey->pointers;
    const struct type *type = NULL;
    struct low_bits size;
    if (opcode == OP_LOAD || opcode == OP_STORE) {
        type = unit_type_of(survey->unit, operation->result ?: operation->operands[1]);
        size = (struct low_bits){type->size, ALL_BITS};
    } else {
        size = pointers_value(pointers, context, operation->operands[2] ?: operation->operands[1])
                   ->number;
    }
    const struct abstract_value *pointer =
        pointers_value(pointers, context, operation->operands[0]);
    for (uint32_t index = 0; index < value_target_count(pointer); index++) {
        struct target place = value_target(pointer, index);
        struct layout *layout = &survey->layouts[place.region];
        if (opcode == OP_INITIALISED)
            layout->tracks_initialisation |= regions_at(&pointers->regions, place.region)->site;
        else
            note_access(survey, place, size, type);
        layout->is_written |= opcode != OP_LOAD && opcode != OP_INITIALISED;
        if (opcode == OP_INITIALISED && block_is_small(size))
            note_access(survey, place, size, NULL);
    }
    if (opcode == OP_COPY)
        note_copies(survey, pointer, pointers_value(pointers, context, operation->operands[1]),
                    size);
}

/* A large copy reads whole elements, and uninitialised bytes stay so wherever they are copied. */
static void follow_copies(struct survey *survey)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH(struct copy, copy, survey->copies) {
            struct usage *from = &survey->usages[copy->from];
            bool *from_tracks = &survey->layouts[copy->from].tracks_initialisation;
            bool *to_tracks = &survey->layouts[copy->to].tracks_initialisation;
            bool may_be_unset =
                *from_tracks || regions_at(&survey->pointers->regions, copy->from)->site;
            if (!copy->is_small && from->granule > survey->usages[copy->to].granule) {
                from->granule = survey->usages[copy->to].granule;
                changed = true;
            }
            if (may_be_unset && *from_tracks != *to_tracks && copy->to != OUTSIDE_REGION)
                changed = *from_tracks = *to_tracks = true;
        }
    }
}

static bool may_hold_pointer(const struct region *region, struct low_bits offset, uint32_t size)
{
    FOR_EACH(struct deposit, deposit, region->deposits)
        if (low_bits_overlap(deposit->offset, deposit->size, offset, size))
            return true;
    return false;
}

/* Takes the cell's kind from the accesses that match it. */
static void add_cell(struct survey *survey, region_id region, uint64_t offset, uint32_t size)
{
    struct layout *layout = &survey->layouts[region];
    struct cell cell = {.offset = offset, .size = size};
    bool has_type = false;
    FOR_EACH(struct access, access, survey->usages[region].accesses) {
        if (!access->type || access->size != size ||
            (!layout->is_array && access->offset != offset))
            continue;
        has_type = true;
        cell.is_pointer |= access->type->kind == TYPE_POINTER;
        cell.is_float |= access->type->kind == TYPE_FLOAT;
        cell.is_signed |= access->type->kind == TYPE_INTEGER && access->type->is_signed;
    }
    struct low_bits where = {offset, layout->is_array ? 0 : ALL_BITS};
    if (!has_type && size == survey->word)
        cell.is_pointer =
            may_hold_pointer(regions_at(&survey->pointers->regions, region), where, size);
    g_array_append_val(layout->cells, cell);
}

struct boundary {
    uint64_t offset;
    int32_t change; /* in the number of accesses that cover the bytes from here on */
};

static gint by_offset(gconstpointer left, gconstpointer right)
{
    const struct boundary *first = left;
    const struct boundary *second = right;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

static GArray *sorted_boundaries(const struct usage *usage, uint32_t word)
{
    GArray *boundaries = g_array_new(FALSE, FALSE, sizeof(struct boundary));
    FOR_EACH(struct access, access, usage->accesses) {
        struct boundary ends[] = {{access->offset, 1}, {access->offset + access->size, -1}};
        g_array_append_vals(boundaries, ends, 2);
        for (uint64_t at = access->offset / word * word + word;
             !access->type && at < access->offset + access->size; at += word)
            g_array_append_val(boundaries, ((struct boundary){at, 0}));
    }
    g_array_sort(boundaries, by_offset);
    return boundaries;
}

static bool cut_into_pieces(struct survey *survey, region_id region)
{
    g_autoptr(GArray) boundaries = sorted_boundaries(&survey->usages[region], survey->word);
    GArray *cells = survey->layouts[region].cells;
    int32_t cover = 0;
    uint64_t start = 0;
    FOR_EACH(struct boundary, boundary, boundaries) {
        if (cover > 0 && boundary->offset > start)
            add_cell(survey, region, start, (uint32_t)(boundary->offset - start));
        cover += boundary->change;
        start = boundary->offset;
        if (cells->len > MOST_PIECES) {
            g_array_set_size(cells, 0);
            return false;
        }
    }
    return true;
}

static void decide(struct survey *survey, region_id region)
{
    struct usage *usage = &survey->usages[region];
    struct layout *layout = &survey->layouts[region];
    layout->cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    if (!usage->accesses)
        return;
    layout->is_array = usage->needs_array || !cut_into_pieces(survey, region);
    if (layout->is_array)
        add_cell(survey, region, 0, usage->granule);
    g_array_unref(usage->accesses);
}

struct layout *layouts_new(struct pointers *pointers)
{
    const struct expansion *expansion = pointers->expansion;
    uint32_t count = pointers->regions.items->len;
    g_autofree struct usage *usages = g_new0(struct usage, count);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(struct copy));
    struct survey survey = {pointers, expansion->unit, g_new0(struct layout, count),
                            usages,   copies,          expansion->unit->header.pointer_bits / 8};
    FOR_EACH(point_id, point, expansion->sequence)
        note_operation(&survey, expansion_point(expansion, *point)->context,
                       expansion_operation(expansion, *point));
    follow_copies(&survey);
    for (region_id region = 0; region < count; region++)
        decide(&survey, region);
    return survey.layouts;
}

void layouts_free(struct layout *layouts, uint32_t count)
{
    for (region_id region = 0; region < count; region++)
        g_array_unref(layouts[region].cells);
    g_free(layouts);
}
