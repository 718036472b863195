#include "analysis/explorer/access.h"

#include "analysis/explorer/address.h"
#include "analysis/explorer/bulk.h"
#include "analysis/explorer/contents.h"
#include "analysis/explorer/foreign.h"
#include "analysis/explorer/guard.h"
#include "analysis/explorer/stretch.h"
#include "analysis/explorer/summary.h"

enum {
    MOST_SPLIT_POINTERS = 64
};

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
    term_id within = stretch_is_within(search, region, stretch);
    return term_and(terms, within, is_still_there(search, region));
}

/* True when the stretch is to be read or written in the region's array; otherwise it is known. */
static bool use_array(struct search *search, struct state *state, struct stretch *stretch)
{
    if (stretch_is_known(search, *stretch))
        return false;
    if (stretch_suits_array(search, state, *stretch))
        return true;
    stretch_fix(search, state, stretch);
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
    if (!stretch_assume_valid(search, state, stretch))
        return plain(NO_TERM);
    if (foreign_hides(search, state, pointer.region))
        return foreign_value(search, state, type);
    /* Read from an array, a null pointer would no longer be a constant that folding can keep. */
    term_id extent = state_region(state, pointer.region)->size;
    if (search->precision && type->kind == TYPE_POINTER &&
        term_is_constant(search->terms, extent) &&
        known(search, extent) <= MOST_SPLIT_POINTERS * type->size)
        stretch_fix(search, state, &stretch);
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
    if (!stretch_assume_valid(search, state, stretch))
        return;
    if (foreign_hides(search, state, pointer.region)) {
        foreign_escape(search, state, value.region);
        foreign_escape_numbers(search, state);
        return;
    }
    value.term = term_resize(search->terms, value.term, 8 * size, false);
    if (value.region)
        stretch_fix(search, state, &stretch);
    if (use_array(search, state, &stretch)) {
        contents_store(search, contents_spread(search, state, pointer.region), pointer.term,
                       value.term, TERM_TRUE);
    } else if (!state->is_over) {
        struct cell cell = {known(search, stretch.offset), value, TERM_TRUE, size};
        contents_write(search, state, pointer.region, &cell, 1);
    }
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
                      stretch_is_within(search, state_region(state, stretch.region), stretch)))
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
        bulk_write(search, state, operation, operands);
        return plain(NO_TERM);
    }
}
