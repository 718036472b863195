#include "analysis/explorer/stretch.h"

#include "analysis/explorer/guard.h"

enum {
    LARGEST_SPREAD = 1 << 14 /* in bytes: reading an array recurses on its stores */
};

term_id stretch_is_within(struct search *search, const struct region *region,
                          struct stretch stretch)
{
    struct terms *terms = search->terms;
    if (region->kind != REGION_LIVE)
        return TERM_FALSE;
    if (stretch_is_known(search, stretch) && term_is_constant(terms, region->size)) {
        uint64_t offset = known(search, stretch.offset), size = known(search, region->size);
        return offset <= size && known(search, stretch.size) <= size - offset ? TERM_TRUE
                                                                              : TERM_FALSE;
    }
    term_id room = term_subtract(terms, region->size, stretch.size);
    term_id fits = term_less_equal(terms, stretch.size, region->size, false);
    return term_and(terms, fits, term_less_equal(terms, stretch.offset, room, false));
}

bool stretch_assume_valid(struct search *search, struct state *state, struct stretch stretch)
{
    return stretch.region == FOREIGN_REGION ||
           guard_assume(search, state,
                        stretch_is_within(search, state_region(state, stretch.region), stretch));
}

void stretch_fix(struct search *search, struct state *state, struct stretch *stretch)
{
    stretch->offset = search_word(search, guard_fix(search, state, stretch->offset));
    stretch->size = search_word(search, guard_fix(search, state, stretch->size));
}

bool stretch_suits_array(struct search *search, struct state *state, struct stretch stretch)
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
