#include "analysis/explorer/access.h"

#include "analysis/explorer/address.h"
#include "analysis/explorer/contents.h"
#include "analysis/explorer/foreign.h"
#include "analysis/explorer/guard.h"
#include "analysis/explorer/summary.h"
#include "analysis/explorer/trail.h"

enum {
    LARGEST_BLOCK_OF_CELLS = 1 << 20,
    LARGEST_USUAL_BLOCK = 1 << 12, /* beyond this, a block of plain bytes becomes an array */
    LARGEST_SPREAD = 1 << 14       /* in cells or initial bytes: reading an array recurses on it */
};

/* Some bytes of one region. */
struct stretch {
    region_id region;
    term_id offset, size;
};

static struct stretch stretch_at(struct scalar pointer, term_id size)
{
    return (struct stretch){pointer.region, pointer.term, size};
}

static uint64_t known(const struct search *search, term_id term)
{
    return (uint64_t)term_value(search->terms, term);
}

static bool is_known(const struct search *search, struct stretch stretch)
{
    return term_is_constant(search->terms, stretch.offset) &&
           term_is_constant(search->terms, stretch.size);
}

static term_id is_within(struct search *search, const struct region *region, struct stretch stretch)
{
    struct terms *terms = search->terms;
    if (region->kind != REGION_LIVE)
        return TERM_FALSE;
    if (is_known(search, stretch) && term_is_constant(terms, region->size)) {
        uint64_t offset = known(search, stretch.offset), size = known(search, region->size);
        return offset <= size && known(search, stretch.size) <= size - offset ? TERM_TRUE
                                                                              : TERM_FALSE;
    }
    term_id room = term_subtract(terms, region->size, stretch.size);
    term_id fits = term_less_equal(terms, stretch.size, region->size, false);
    return term_and(terms, fits, term_less_equal(terms, stretch.offset, room, false));
}

/* Outside code may have freed a block that it can reach. */
static term_id is_still_there(struct search *search, const struct region *region)
{
    return region->is_escaped && search_site(search, region)->kind == OBJECT_HEAP
               ? search_any_bit(search)
               : TERM_TRUE;
}

static term_id is_valid(struct search *search, const struct state *state, struct stretch stretch)
{
    struct terms *terms = search->terms;
    if (stretch.region == FOREIGN_REGION) {
        term_id is_null = term_equal_constant(terms, stretch.offset, 0);
        return term_and(terms, term_not(terms, is_null), search_any_bit(search));
    }
    const struct region *region = state_region(state, stretch.region);
    term_id within = is_within(search, region, stretch);
    return term_and(terms, within, is_still_there(search, region));
}

static bool can_touch(struct search *search, struct state *state, struct stretch stretch)
{
    return stretch.region == FOREIGN_REGION ||
           guard_assume(search, state,
                        is_within(search, state_region(state, stretch.region), stretch));
}

static void fix(struct search *search, struct state *state, struct stretch *stretch)
{
    stretch->offset = search_word(search, guard_fix(search, state, stretch->offset));
    stretch->size = search_word(search, guard_fix(search, state, stretch->size));
}

/* Whether the stretch can be handled as part of an array, which cannot hold addresses. */
static bool suits_array(struct search *search, struct state *state, struct stretch stretch)
{
    struct terms *terms = search->terms;
    const struct region *region = state_region(state, stretch.region);
    uint32_t initial =
        region->backdrop == BACKDROP_INITIAL ? search_site(search, region)->bytes.count : 0;
    if (region->cell_count > LARGEST_SPREAD / 8 || initial > LARGEST_SPREAD)
        return false;
    term_id end = term_add(terms, stretch.offset, stretch.size);
    term_id overlaps = TERM_FALSE;
    FOR_EACH_CELL(cell, region) {
        if (!cell->value.region)
            continue;
        term_id cell_end = search_word(search, cell->offset + cell->size);
        term_id starts_before = term_less(terms, stretch.offset, cell_end, false);
        term_id ends_after = term_less(terms, search_word(search, cell->offset), end, false);
        overlaps = term_or(terms, overlaps, term_and(terms, starts_before, ends_after));
    }
    return !guard_decide(search, state, overlaps);
}

/* True when the stretch is to be read or written in the region's array; otherwise it is known. */
static bool use_array(struct search *search, struct state *state, struct stretch *stretch)
{
    if (is_known(search, *stretch))
        return false;
    if (suits_array(search, state, *stretch))
        return true;
    fix(search, state, stretch);
    return false;
}

static struct scalar read_bytes(struct search *search, struct state *state, struct stretch stretch)
{
    struct terms *terms = search->terms;
    uint32_t size = (uint32_t)known(search, stretch.size);

    if (!use_array(search, state, &stretch))
        return state->is_over ? plain(NO_TERM)
                              : contents_read(search, state, stretch.region,
                                              known(search, stretch.offset), size);
    term_id array = contents_spread(search, state, stretch.region)->bytes;
    term_id value = NO_TERM;
    for (uint32_t index = 0; index < size; index++) {
        term_id byte = term_select(terms, array, term_add_constant(terms, stretch.offset, index));
        value = value ? term_concat(terms, byte, value) : byte;
    }
    return plain(value);
}

static struct scalar load(struct search *search, struct state *state, struct scalar pointer,
                          const struct type *type)
{
    struct stretch stretch = stretch_at(pointer, search_word(search, type->size));
    if (!can_touch(search, state, stretch))
        return plain(NO_TERM);
    if (foreign_hides(search, state, pointer.region))
        return foreign_value(search, state, type);
    struct scalar value = read_bytes(search, state, stretch);
    /* Variables never point to summaries. */
    while (!state->is_over && state_region(state, value.region)->kind >= REGION_SUMMARY) {
        summary_unfold(search, state, value.region);
        if (!state->is_over)
            value = read_bytes(search, state, stretch);
    }
    if (state->is_over)
        return value;
    if (type->kind == TYPE_POINTER)
        return address_as_pointer(search, state, value);
    if (type->kind == TYPE_INTEGER && type->bits == search->pointer_bits &&
        value.region != FOREIGN_REGION)
        return value;
    return plain(
        term_resize(search->terms, address_as_number(search, state, value), type->bits, false));
}

static void store(struct search *search, struct state *state, struct scalar pointer,
                  struct scalar value, uint32_t size)
{
    struct stretch stretch = stretch_at(pointer, search_word(search, size));
    if (!can_touch(search, state, stretch))
        return;
    if (foreign_hides(search, state, pointer.region)) {
        foreign_escape(search, state, value.region);
        foreign_escape_numbers(search, state);
        return;
    }
    value.term = term_resize(search->terms, value.term, 8 * size, false);
    if (value.region)
        fix(search, state, &stretch);
    if (use_array(search, state, &stretch)) {
        contents_store(search, contents_spread(search, state, pointer.region), pointer.term,
                       value.term, TERM_TRUE);
    } else if (!state->is_over) {
        struct cell cell = {known(search, stretch.offset), value, TERM_TRUE, size};
        contents_write(search, state, pointer.region, &cell, 1);
    }
}

/* What a block operation writes: bytes of a region, one byte over and over, or an array. */
struct source {
    struct stretch stretch;
    term_id bytes;
};

static term_id source_byte(struct search *search, term_id bytes, term_id index)
{
    return term_is_array(search->terms, bytes) ? term_select(search->terms, bytes, index) : bytes;
}

static GArray *cells_from_bytes(struct search *search, term_id bytes, uint64_t size)
{
    struct terms *terms = search->terms;
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    uint32_t chunk = term_is_constant(terms, bytes) ? search->pointer_bits / 8 : 1;
    for (uint64_t offset = 0; offset < size; offset += chunk) {
        term_id byte = source_byte(search, bytes, search_word(search, offset));
        struct cell cell = {offset, plain(byte), TERM_TRUE, (uint32_t)MIN(chunk, size - offset)};
        for (uint32_t count = 1; count < cell.size; count++)
            cell.value.term = term_concat(terms, byte, cell.value.term);
        g_array_append_val(cells, cell);
    }
    return cells;
}

static void write_cells(struct search *search, struct state *state, struct stretch target,
                        struct source source)
{
    fix(search, state, &target);
    uint64_t from = source.bytes ? 0 : guard_fix(search, state, source.stretch.offset);
    uint64_t size = known(search, target.size);
    if (!state->is_over && size > LARGEST_BLOCK_OF_CELLS)
        search_abandon(search, state);
    if (state->is_over)
        return;
    g_autoptr(GArray) cells =
        source.bytes ? cells_from_bytes(search, source.bytes, size)
                     : contents_slice(search, state, source.stretch.region, from, size);
    FOR_EACH(struct cell, cell, cells)
        cell->offset += known(search, target.offset) - from;
    contents_write(search, state, target.region, (const struct cell *)(void *)cells->data,
                   cells->len);
}

static void write_array(struct search *search, struct state *state, struct stretch target,
                        struct source source)
{
    struct terms *terms = search->terms;
    term_id at = term_bound(terms, search->pointer_bits);
    term_id index = term_subtract(terms, at, target.offset);
    term_id is_inside = term_less(terms, index, target.size, false);
    term_id written = TERM_TRUE;
    if (!source.bytes) {
        const struct region *origin = contents_spread(search, state, source.stretch.region);
        index = term_add(terms, index, source.stretch.offset);
        source.bytes = origin->bytes;
        written = contents_is_written(search, origin, index);
    }
    struct region *region = contents_spread(search, state, target.region);
    term_id byte = source_byte(search, source.bytes, index);
    byte = term_if(terms, is_inside, byte, term_select(terms, region->bytes, at));
    region->bytes = term_lambda(terms, search->pointer_bits, byte);
    written = term_if(terms, is_inside, written, contents_is_written(search, region, at));
    region->written = term_is_constant(terms, written)
                          ? written
                          : term_lambda(terms, search->pointer_bits, written);
}

static struct source source_of(struct search *search, struct state *state,
                               const struct operation *operation, struct scalar operand,
                               term_id size)
{
    if (operation->opcode == OP_FILL)
        return (struct source){.bytes = operand.term};
    if (operation->opcode == OP_COPY && !foreign_hides(search, state, operand.region))
        return (struct source){.stretch = stretch_at(operand, size)};
    return (struct source){.bytes =
                               term_array_variable(search->terms, search->pointer_bits, 8, false)};
}

static bool clears_region(const struct search *search, const struct region *region,
                          struct stretch target, struct source source)
{
    return target.size == region->size && source.bytes == term_constant(search->terms, 8, 0);
}

static void write_tracked(struct search *search, struct state *state, struct stretch target,
                          struct source source)
{
    if (clears_region(search, state_region(state, target.region), target, source)) {
        struct region model = *state_region(state, target.region);
        model.backdrop = BACKDROP_ZERO;
        model.bytes = NO_TERM;
        model.written = TERM_TRUE;
        state_reset_region(state, target.region, model);
        return;
    }
    bool is_usual = is_known(search, target) && known(search, target.size) <= LARGEST_USUAL_BLOCK &&
                    (source.bytes || is_known(search, source.stretch));
    if (!is_usual && suits_array(search, state, target) &&
        (source.bytes || suits_array(search, state, source.stretch)))
        write_array(search, state, target, source);
    else
        write_cells(search, state, target, source);
}

static void write_block(struct search *search, struct state *state,
                        const struct operation *operation, const struct scalar operands[3])
{
    bool is_scramble = operation->opcode == OP_SCRAMBLE;
    term_id size = address_as_number(search, state, operands[is_scramble ? 1 : 2]);
    struct stretch target = stretch_at(operands[0], size);
    if (guard_decide(search, state, term_equal_constant(search->terms, size, 0)) ||
        !can_touch(search, state, target) ||
        (operation->opcode == OP_COPY && !can_touch(search, state, stretch_at(operands[1], size))))
        return;
    struct source source = source_of(search, state, operation, operands[1], size);
    if (is_scramble && foreign_is_origin(operation->detail))
        foreign_begin(search, state);
    if (foreign_hides(search, state, target.region)) {
        foreign_escape_contents(search, state, source.stretch.region);
        foreign_escape_numbers(search, state);
    } else {
        write_tracked(search, state, target, source);
    }
    if (is_scramble)
        trail_add(search, state,
                  (struct trail_event){.kind = TRAIL_CHOSEN_BYTES,
                                       .place = state->location,
                                       .term = source.bytes,
                                       .count = size});
}

static void end_earlier_instance(struct state *state, object_id site)
{
    for (guint index = state_top(state)->first_local; index < state->locals->len; index++) {
        region_id id = g_array_index(state->locals, region_id, index);
        if (state_region(state, id)->site == site) {
            state_end_life(state, id);
            g_array_remove_index(state->locals, index);
            return;
        }
    }
}

static struct scalar allocate(struct search *search, struct state *state, object_id site,
                              term_id size)
{
    const struct object *object = unit_object(search->unit, site);
    bool is_zeroed = object->flags & OBJECT_ZEROED;
    if (object->kind == OBJECT_LOCAL)
        end_earlier_instance(state, site);
    region_id id = state_add_region(
        state, (struct region){.backdrop = is_zeroed ? BACKDROP_ZERO : BACKDROP_ARBITRARY,
                               .site = site,
                               .serial = state->allocations++,
                               .size = size,
                               .written = is_zeroed || !search->chart->tracks_writes ? TERM_TRUE
                                                                                     : TERM_FALSE});
    if (object->kind != OBJECT_HEAP)
        g_array_append_val(state->locals, id);
    search->ticks += 10;
    return (struct scalar){search_word(search, 0), id};
}

static term_id is_freeable(struct search *search, const struct state *state, struct scalar pointer)
{
    const struct region *region = state_region(state, pointer.region);
    term_id is_zero = term_equal_constant(search->terms, pointer.term, 0);
    if (pointer.region == FOREIGN_REGION)
        return term_or(search->terms, is_zero, search_any_bit(search));
    bool is_block = region->kind == REGION_LIVE && search_site(search, region)->kind == OBJECT_HEAP;
    if (pointer.region && !is_block)
        return TERM_FALSE;
    return term_and(search->terms, is_zero, is_still_there(search, region));
}

static term_id is_initialised(struct search *search, struct state *state, struct stretch stretch)
{
    struct terms *terms = search->terms;
    if (guard_decide(search, state, term_equal_constant(terms, stretch.size, 0)))
        return TERM_TRUE;
    if (foreign_hides(search, state, stretch.region))
        return TERM_TRUE;
    if (!guard_decide(search, state,
                      is_within(search, state_region(state, stretch.region), stretch)))
        return TERM_FALSE;
    uint64_t size = guard_fix(search, state, stretch.size);
    stretch.size = search_word(search, size);
    if (size > LARGEST_USUAL_BLOCK)
        return search_any_bit(search);
    term_id all = TERM_TRUE;
    if (use_array(search, state, &stretch)) {
        const struct region *region = contents_spread(search, state, stretch.region);
        for (uint64_t index = 0; index < size; index++) {
            term_id at = term_add_constant(terms, stretch.offset, index);
            all = term_and(terms, all, contents_is_written(search, region, at));
        }
    } else if (!state->is_over) {
        g_autoptr(GArray) cells =
            contents_slice(search, state, stretch.region, known(search, stretch.offset), size);
        FOR_EACH(struct cell, cell, cells)
            all = term_and(terms, all, cell->written);
    }
    return all;
}

static term_id remaining(struct search *search, const struct state *state, struct scalar pointer)
{
    struct terms *terms = search->terms;
    const struct region *region = state_region(state, pointer.region);
    term_id zero = search_word(search, 0);
    if (pointer.region == FOREIGN_REGION)
        return term_variable_like(terms, zero);
    if (region->kind != REGION_LIVE)
        return zero;
    term_id valid = is_valid(search, state, stretch_at(pointer, zero));
    return term_if(terms, valid, term_subtract(terms, region->size, pointer.term), zero);
}

struct scalar access_perform(struct search *search, struct state *state,
                             const struct operation *operation, const struct scalar operands[3])
{
    struct scalar pointer = operands[0];
    switch (operation->opcode) {
    case OP_LOAD:
        return load(search, state, pointer, unit_type_of(search->unit, operation->result));
    case OP_STORE:
        store(search, state, pointer, operands[1],
              (uint32_t)unit_type_of(search->unit, operation->operands[1])->size);
        return plain(NO_TERM);
    case OP_ALLOCATE:
        return allocate(search, state, operation->detail,
                        address_as_number(search, state, operands[0]));
    case OP_RELEASE:
        state_end_life(state, pointer.region);
        return plain(NO_TERM);
    case OP_VALID:
        return plain(is_valid(search, state,
                              stretch_at(pointer, address_as_number(search, state, operands[1]))));
    case OP_FREEABLE:
        return plain(is_freeable(search, state, pointer));
    case OP_INITIALISED:
        return plain(is_initialised(
            search, state, stretch_at(pointer, address_as_number(search, state, operands[1]))));
    case OP_REMAINING:
        return plain(remaining(search, state, pointer));
    default:
        write_block(search, state, operation, operands);
        return plain(NO_TERM);
    }
}
