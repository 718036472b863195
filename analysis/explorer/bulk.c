#include "analysis/explorer/bulk.h"

#include "analysis/explorer/address.h"
#include "analysis/explorer/contents.h"
#include "analysis/explorer/foreign.h"
#include "analysis/explorer/guard.h"
#include "analysis/explorer/stretch.h"
#include "analysis/explorer/trail.h"

enum {
    LARGEST_BLOCK_OF_CELLS = 1 << 20
};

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
    stretch_fix(search, state, &target);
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
    bool is_usual = stretch_is_known(search, target) &&
                    known(search, target.size) <= LARGEST_USUAL_BLOCK &&
                    (source.bytes || stretch_is_known(search, source.stretch));
    if (!is_usual && stretch_suits_array(search, state, target) &&
        (source.bytes || stretch_suits_array(search, state, source.stretch)))
        write_array(search, state, target, source);
    else
        write_cells(search, state, target, source);
}

void bulk_write(struct search *search, struct state *state, const struct operation *operation,
                const struct scalar operands[3])
{
    bool is_scramble = operation->opcode == OP_SCRAMBLE;
    term_id size = address_as_number(search, state, operands[is_scramble ? 1 : 2]);
    struct stretch target = stretch_at(operands[0], size);
    if (guard_decide(search, state, term_equal_constant(search->terms, size, 0)) ||
        !stretch_assume_valid(search, state, target) ||
        (operation->opcode == OP_COPY &&
         !stretch_assume_valid(search, state, stretch_at(operands[1], size))))
        return;
    struct source source = source_of(search, state, operation, operands[1], size);
    if (is_scramble && origin_may_point_outside(operation->detail))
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
