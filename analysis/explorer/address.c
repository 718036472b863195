#include "analysis/explorer/address.h"

#include "analysis/explorer/guard.h"
#include "analysis/term/semantics.h"

static bool is_placed(const struct search *search, const struct region *region)
{
    return region && region->address &&
           (region->kind == REGION_LIVE || search_site(search, region)->kind == OBJECT_FUNCTION);
}

static bool are_literals(const struct search *search, const struct region *first,
                         const struct region *second)
{
    return search_site(search, first)->flags & search_site(search, second)->flags & OBJECT_LITERAL;
}

static term_id extent_of(const struct search *search, const struct region *region)
{
    return region->size ? region->size : search_word(search, 1);
}

static term_id lies_below(struct search *search, const struct region *lower,
                          const struct region *upper)
{
    term_id end = term_add(search->terms, lower->address, extent_of(search, lower));
    return term_less_equal(search->terms, end, upper->address, false);
}

static void place_region(struct search *search, struct state *state, region_id id)
{
    struct terms *terms = search->terms;
    struct region *region = state_change(state, id);
    term_id address = region->address = term_variable(terms, search->pointer_bits, false);
    term_id alignment = search_word(search, MAX(search_site(search, region)->alignment, 1));
    guard_add(search, state, term_not(terms, term_equal_constant(terms, address, 0)));
    guard_add(search, state,
              term_equal_constant(terms, term_remainder(terms, address, alignment, false), 0));
    /* With a size that is not known, these could rule out sizes and not only places. */
    if (!is_placed(search, region) || !term_is_constant(terms, extent_of(search, region)) ||
        term_value(terms, extent_of(search, region)) >> (search->pointer_bits - 8))
        return;
    guard_add(search, state,
              term_fits(terms, TERM_ADD_FITS, address, extent_of(search, region), false));
    FOR_EACH(const struct region *, other, state->regions)
        if (*other != region && is_placed(search, *other) && !are_literals(search, region, *other))
            guard_add(search, state,
                      term_or(terms, lies_below(search, region, *other),
                              lies_below(search, *other, region)));
}

term_id address_as_number(struct search *search, struct state *state, struct scalar value)
{
    if (value.region <= FOREIGN_REGION)
        return value.term;
    if (value.region == DANGLING_REGION)
        return term_variable_like(search->terms, value.term);
    /* Only a piece of a pointer is ever read without unfolding the summary that it points to. */
    if (state_region(state, value.region)->kind >= REGION_SUMMARY) {
        search_abandon(search, state);
        return value.term;
    }
    if (!state_region(state, value.region)->address)
        place_region(search, state, value.region);
    return term_add(search->terms, state_region(state, value.region)->address, value.term);
}

struct scalar address_as_pointer(struct search *search, struct state *state, struct scalar value)
{
    struct terms *terms = search->terms;
    if (value.region || term_is_constant(terms, value.term))
        return value;
    search->ticks += state->regions->len;
    /* First the plain sums, then the bytes within a region, then the ends. */
    for (int pass = 0; pass < 3; pass++)
        for (region_id id = FIRST_STATIC_REGION; id < state->regions->len; id++) {
            const struct region *region = state_region(state, id);
            if (!is_placed(search, region))
                continue;
            term_id offset = term_subtract(terms, value.term, region->address);
            term_id extent = extent_of(search, region);
            term_id matches = pass == 0   ? term_constant(terms, 1, term_is_constant(terms, offset))
                              : pass == 1 ? term_less(terms, offset, extent, false)
                                          : term_equal(terms, offset, extent);
            if (guard_decide(search, state, matches))
                return (struct scalar){offset, id};
        }
    return (struct scalar){value.term, state->has_foreign ? FOREIGN_REGION : NO_REGION};
}

static bool may_be_alias(const struct search *search, const struct state *state, region_id vague,
                         region_id other)
{
    const struct region *region = state_region(state, other);
    if (vague == DANGLING_REGION)
        return other && region->kind == REGION_DEAD;
    return vague == FOREIGN_REGION &&
           (other < chart_first_dynamic(search->chart) || region->is_escaped);
}

/* Whether the state does not tell if the two regions are one. */
static bool is_unsure(const struct search *search, const struct state *state, region_id first,
                      region_id second)
{
    return may_be_alias(search, state, first, second) ||
           may_be_alias(search, state, second, first) ||
           (first != second &&
            are_literals(search, state_region(state, first), state_region(state, second)));
}

static term_id are_equal(struct search *search, const struct state *state, struct scalar first,
                         struct scalar second)
{
    term_id same_terms = term_equal(search->terms, first.term, second.term);
    if (first.region <= FOREIGN_REGION && second.region <= FOREIGN_REGION) {
        bool is_sure = !first.region || !second.region || same_terms == TERM_TRUE;
        return is_sure ? same_terms : term_and(search->terms, same_terms, search_any_bit(search));
    }
    if (is_unsure(search, state, first.region, second.region))
        return search_any_bit(search);
    return first.region == second.region ? same_terms : TERM_FALSE;
}

static bool share_region(struct scalar first, struct scalar second)
{
    return first.region == second.region && first.region >= FIRST_STATIC_REGION;
}

static term_id is_below(struct search *search, struct state *state, struct scalar first,
                        struct scalar second)
{
    if (share_region(first, second))
        return term_less(search->terms, first.term, second.term, true);
    if (is_unsure(search, state, first.region, second.region))
        return search_any_bit(search);
    term_id lower = address_as_number(search, state, first);
    return term_less(search->terms, lower, address_as_number(search, state, second), false);
}

static struct scalar difference(struct search *search, struct state *state, struct scalar first,
                                struct scalar second)
{
    if (share_region(first, second))
        return plain(term_subtract(search->terms, first.term, second.term));
    if (second.region <= FOREIGN_REGION && first.region != FOREIGN_REGION)
        return (struct scalar){term_subtract(search->terms, first.term, second.term), first.region};
    term_id minuend = address_as_number(search, state, first);
    return plain(term_subtract(search->terms, minuend, address_as_number(search, state, second)));
}

static term_id is_function(struct search *search, const struct state *state, struct scalar pointer)
{
    term_id is_zero = term_equal_constant(search->terms, pointer.term, 0);
    if (pointer.region == FOREIGN_REGION)
        return term_and(search->terms, term_not(search->terms, is_zero), search_any_bit(search));
    const struct object *site = search_site(search, state_region(state, pointer.region));
    return site->kind == OBJECT_FUNCTION ? is_zero : TERM_FALSE;
}

static struct scalar on_pointers(struct search *search, struct state *state, enum opcode opcode,
                                 struct scalar first, struct scalar second)
{
    struct terms *terms = search->terms;
    switch (opcode) {
    case OP_EQUAL:
        return plain(are_equal(search, state, first, second));
    case OP_NOT_EQUAL:
        return plain(term_not(terms, are_equal(search, state, first, second)));
    case OP_LESS:
        return plain(is_below(search, state, first, second));
    case OP_LESS_EQUAL:
        return plain(term_not(terms, is_below(search, state, second, first)));
    case OP_SAME_OBJECT:
        return plain(is_unsure(search, state, first.region, second.region)
                         ? search_any_bit(search)
                         : term_constant(terms, 1, first.region == second.region));
    case OP_POINTER_ADD:
        first.term = term_add(terms, first.term, address_as_number(search, state, second));
        return first;
    case OP_IS_FUNCTION:
        return plain(is_function(search, state, first));
    default:
        return difference(search, state, first, second);
    }
}

static struct scalar on_numbers(struct search *search, struct state *state,
                                const struct operation *operation, const struct scalar operands[3])
{
    struct scalar first = operands[0], second = operands[1];
    bool is_equality = operation->opcode == OP_EQUAL || operation->opcode == OP_NOT_EQUAL;
    if (operation->opcode == OP_ADD && !first.region != !second.region)
        return (struct scalar){term_add(search->terms, first.term, second.term),
                               first.region | second.region};
    if (operation->opcode == OP_SUBTRACT && first.region)
        return difference(search, state, first, second);
    bool cancels = is_equality && share_region(first, second);
    term_id numbers[3];
    for (int index = 0; index < 3; index++)
        numbers[index] =
            cancels ? operands[index].term : address_as_number(search, state, operands[index]);
    return plain(semantics_result(search->terms, search->unit, operation, numbers));
}

static struct scalar choose(struct search *search, struct state *state,
                            const struct scalar operands[3])
{
    if (operands[1].region != operands[2].region)
        return operands[guard_decide(search, state, operands[0].term) ? 1 : 2];
    return (struct scalar){
        term_if(search->terms, operands[0].term, operands[1].term, operands[2].term),
        operands[1].region};
}

struct scalar address_compute(struct search *search, struct state *state,
                              const struct operation *operation, const struct scalar operands[3])
{
    const struct type *from = unit_type_of(search->unit, operation->operands[0]);
    if (operation->opcode == OP_SELECT)
        return choose(search, state, operands);
    if (operation->opcode == OP_CONVERT) {
        const struct type *to = unit_type_of(search->unit, operation->result);
        if (to->kind == TYPE_POINTER)
            return from->kind == TYPE_POINTER ? operands[0]
                                              : address_as_pointer(search, state, operands[0]);
        if (operands[0].region == FOREIGN_REGION)
            return plain(operands[0].term);
        if (from->kind == TYPE_POINTER || (from->kind == to->kind && from->bits == to->bits))
            return operands[0];
    }
    if (from->kind == TYPE_POINTER)
        return on_pointers(search, state, operation->opcode, operands[0], operands[1]);
    return on_numbers(search, state, operation, operands);
}
