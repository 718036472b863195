/* The rules for loops that run until they meet some element, as over a string. */
#include "analysis/arrays/cube.h"
#include "analysis/arrays/hazard.h"
#include "analysis/cfa/id_set.h"

enum {
    CHARACTER_BITS = 8,
    LEAST_WORD_BITS = 32,
    MOST_STOPS = 4,
    MOST_WITNESSES = 4
};

static void add_stop(GArray *stops, term_id stop)
{
    if (stops->len < MOST_STOPS && !id_set_has(stops, stop))
        term_array_add(stops, stop);
}

/* What an element may satisfy for the loop to go no further. A loop that compares two strings ends
   at the terminator of either, though it tests only one. */
static GArray *stops_at(struct terms *terms, const struct loop *loop, struct access access)
{
    GArray *stops = term_array_new();
    term_id element = term_select(terms, access.array, access.index);
    if (term_width(terms, element) == CHARACTER_BITS)
        add_stop(stops, term_equal_constant(terms, element, 0));
    FOR_EACH(term_id, condition, loop->conditions) {
        g_autoptr(GArray) reads = reads_of(terms, *condition);
        if (mentions(terms, *condition, element) && (reads->len == 1 || !stops->len) &&
            term_get(terms, *condition).op != TERM_OR &&
            !mentions_any(terms, *condition, loop->changed))
            add_stop(stops, term_not(terms, *condition));
    }
    return stops;
}

/* The literals that depend on the round move into the remedy. Those that only say that the loop has
   come this far are left out. */
static struct hazard separate_round(struct terms *terms, const struct loop *loop,
                                    struct hazard hazard)
{
    g_autoptr(GArray) literals = cube_literals(terms, hazard.cube);
    hazard.cube = TERM_TRUE;
    FOR_EACH(term_id, literal, literals) {
        if (!mentions_any(terms, *literal, loop->counted))
            hazard.cube = term_and(terms, hazard.cube, *literal);
        else if (!id_set_has(loop->conditions, *literal) &&
                 !loop_reads_at_a_counter(loop, *literal))
            hazard.remedy = term_or(terms, hazard.remedy, term_not(terms, *literal));
    }
    return hazard;
}

static void add_scan(struct rules *rules, const struct loop *loop, struct hazard hazard,
                     struct access access, GArray *found)
{
    struct terms *terms = rules->terms;
    struct counter counter = access.counter;
    term_id index =
        quantifiers_index(rules->quantifiers, FOR_SOME, term_width(terms, counter.variable),
                          counter.is_signed, hazard.remedy);
    if (!index)
        return;
    g_autoptr(GArray) stops = stops_at(terms, loop, access);
    loop_move(loop, counter, index, &rules->map);
    FOR_EACH(term_id, stop, stops) {
        term_id remedy = term_and(terms, rules_round_comes(rules, loop, counter, hazard.remedy),
                                  rules_substitute(rules, term_and(terms, *stop, hazard.remedy)));
        /* No object is so large, and the solver need not think of an index that wraps around. */
        if (!counter.is_signed && term_width(terms, index) >= LEAST_WORD_BITS)
            remedy =
                term_and(terms, remedy,
                         term_less_equal(terms, term_constant(terms, term_width(terms, index), 0),
                                         index, true));
        g_array_append_val(found, ((struct hazard){hazard.cube, remedy}));
    }
}

void hazard_unless_stopped(struct rules *rules, const struct loop *loop, struct hazard hazard,
                           GArray *found)
{
    if (quantifiers_in(rules->quantifiers, hazard.cube))
        return;
    hazard = separate_round(rules->terms, loop, hazard);
    if (!mentions_any(rules->terms, hazard.remedy, loop->counted))
        return;
    FOR_EACH(struct access, access, loop->accesses)
        if (access->is_tested)
            add_scan(rules, loop, hazard, *access, found);
}

void hazard_at_witnesses(struct rules *rules, const struct loop *loop, struct hazard hazard,
                         GArray *found)
{
    if (!quantifiers_in(rules->quantifiers, hazard.remedy) ||
        !mentions_any(rules->terms, hazard.remedy, loop->changed) ||
        mentions_any(rules->terms, hazard.remedy, loop->counted))
        return;
    g_autoptr(GArray) instances = term_array_new();
    quantifiers_witnesses(rules->quantifiers, hazard.remedy, TERM_TRUE, instances);
    for (guint index = 0; index < MIN(instances->len, MOST_WITNESSES); index++)
        g_array_append_val(found, ((struct hazard){hazard.cube, term_array_at(instances, index)}));
}

void hazard_past_a_test(struct rules *rules, const struct loop *loop, struct hazard hazard,
                        GArray *found)
{
    struct terms *terms = rules->terms;
    if (!loop->round || quantifiers_in(rules->quantifiers, hazard.cube) ||
        !loop_reads_at_a_counter(loop, hazard.cube))
        return;
    bool scans = false;
    FOR_EACH(term_id, condition, loop->conditions)
        scans |= loop_reads_at_a_counter(loop, *condition) &&
                 !mentions(terms, hazard.cube, *condition) &&
                 !mentions(terms, hazard.cube, term_not(terms, *condition));
    if (!scans)
        return;
    assignments_to_map(loop->round->assignments, &rules->map);
    hazard = hazard_substitute(rules, hazard);
    hazard.cube = term_and(terms, hazard.cube, loop->round->guard);
    hazard_in_any_round(rules, loop, hazard, found);
}
