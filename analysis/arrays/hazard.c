#include "analysis/arrays/hazard.h"

#include "analysis/arrays/cube.h"
#include "analysis/cfa/id_set.h"

struct hazard hazard_substitute(struct rules *rules, struct hazard hazard)
{
    return (struct hazard){rules_substitute(rules, hazard.cube),
                           rules_substitute(rules, hazard.remedy)};
}

void hazard_add_where(struct rules *rules, struct hazard hazard, term_id condition, GArray *found)
{
    hazard.cube = term_and(rules->terms, hazard.cube, condition);
    g_array_append_val(found, hazard);
}

term_id rules_round_comes(struct rules *rules, const struct loop *loop, struct counter leader,
                          term_id term)
{
    struct terms *terms = rules->terms;
    term_id comes = counter_reaches(terms, leader, rules_substitute(rules, leader.variable));
    FOR_EACH(struct counter, counter, loop->counters) {
        term_id wraps = counter_precedes(
            terms, *counter, rules_substitute(rules, counter->variable), counter->variable);
        if (mentions(terms, term, counter->variable))
            comes = term_and(terms, comes, term_not(terms, wraps));
    }
    return comes;
}

term_id rules_round_number(struct rules *rules, const struct loop *loop, struct counter leader)
{
    struct terms *terms = rules->terms;
    if (!rules->round_numbers)
        return TERM_TRUE;
    term_id distance = term_resize(
        terms, term_subtract(terms, rules_substitute(rules, leader.variable), leader.variable),
        ROUND_NUMBER_BITS, true);
    term_id number = term_divide(
        terms, distance, term_constant(terms, ROUND_NUMBER_BITS, (wide_bits)leader.stride), true);
    return term_equal(terms, rules->round_numbers[loop->head], number);
}

/* A bound that is broken, with none that is kept, is broken in some round for certain. */
static bool is_open_ended(struct terms *terms, const struct loop *loop, term_id cube)
{
    g_autoptr(GArray) literals = cube_literals(terms, cube);
    uint32_t count = 0;
    FOR_EACH(term_id, literal, literals)
        count += mentions_any(terms, *literal, loop->counted);
    return count < 2 && !loop_reads_at_a_counter(loop, cube);
}

static bool is_read_at(struct terms *terms, term_id term, term_id variable)
{
    g_autoptr(GArray) reads = reads_of(terms, term);
    FOR_EACH(term_id, read, reads)
        if (mentions(terms, *read, variable))
            return true;
    return false;
}

void hazard_in_any_round(struct rules *rules, const struct loop *loop, struct hazard hazard,
                         GArray *found)
{
    struct terms *terms = rules->terms;
    if (hazard.remedy != TERM_FALSE || is_open_ended(terms, loop, hazard.cube))
        return;
    FOR_EACH(struct counter, counter, loop->counters) {
        if (!mentions(terms, hazard.cube, counter->variable) ||
            (!counter->is_steady && !is_read_at(terms, hazard.cube, counter->variable)))
            continue;
        term_id index =
            quantifiers_index(rules->quantifiers, FOR_ALL, term_width(terms, counter->variable),
                              counter->is_signed, hazard.cube);
        if (!index)
            return;
        loop_move(loop, *counter, index, &rules->map);
        term_id comes = term_and(terms, rules_round_comes(rules, loop, *counter, hazard.cube),
                                 rules_round_number(rules, loop, *counter));
        hazard_add_where(rules, hazard_substitute(rules, hazard), comes, found);
        /* A stack comes back to what lies below its top. */
        if (!counter->is_steady)
            hazard_add_where(
                rules, hazard_substitute(rules, hazard),
                term_not(terms, counter_precedes(terms, *counter, counter->variable, index)),
                found);
        return;
    }
}

void hazard_at_limit(struct rules *rules, const struct loop *loop, struct hazard hazard,
                     term_id exit_literal, GArray *found)
{
    struct terms *terms = rules->terms;
    FOR_EACH(struct counter, counter, loop->counters) {
        term_id limit = counter_limit(terms, *counter, term_not(terms, exit_literal));
        if (!limit || ABS(counter->stride) != 1)
            continue;
        loop_move(loop, *counter, limit, &rules->map);
        hazard_add_where(rules, hazard_substitute(rules, hazard), TERM_TRUE, found);
        return;
    }
}

/* With an index in the hazard, the element of this round would only get in the way. */
static term_id without_current_element(struct terms *terms, const struct loop *loop, term_id cube)
{
    g_autoptr(GArray) literals = cube_literals(terms, cube);
    FOR_EACH(term_id, literal, literals)
        if (loop_reads_at_a_counter(loop, *literal))
            *literal = TERM_TRUE;
    FOR_EACH(term_id, condition, loop->conditions)
        if (!mentions_any(terms, *condition, loop->counted))
            term_array_add(literals, *condition);
    return cube_of(terms, literals);
}

void hazard_a_round_earlier(struct rules *rules, const struct loop *loop, struct hazard hazard,
                            GArray *found)
{
    struct terms *terms = rules->terms;
    bool is_quantified = quantifiers_in(rules->quantifiers, hazard.cube);
    if (!loop->round || hazard.remedy != TERM_FALSE ||
        !(loop_sets(loop, hazard.cube) || (!is_quantified && loop_tallies(loop, hazard.cube))))
        return;
    assignments_to_map(loop->round->assignments, &rules->map);
    g_autoptr(GArray) cases = cube_cases(terms, rules_substitute(rules, hazard.cube));
    g_autoptr(GArray) before = cube_literals(terms, hazard.cube);
    FOR_EACH(term_id, cube, cases) {
        g_autoptr(GArray) literals = cube_literals(terms, *cube);
        bool is_new = false;
        FOR_EACH(term_id, literal, before)
            is_new |= !id_set_has(literals, *literal);
        hazard.cube = is_quantified ? without_current_element(terms, loop, *cube)
                                    : term_and(terms, *cube, cube_of(terms, loop->range));
        if (!is_new || !has_reads(terms, hazard.cube))
            continue;
        if (!is_quantified)
            hazard_in_any_round(rules, loop, hazard, found);
        if (is_quantified || !loop_reads_at_a_counter(loop, hazard.cube))
            g_array_append_val(found, hazard);
    }
}
