#include "analysis/arrays/hazard.h"

#include "analysis/arrays/cube.h"
#include "analysis/term/match.h"

enum {
    CHARACTER_BITS = 8,
    MOST_STOPS = 4
};

static term_id substitute(struct rules *rules, term_id term)
{
    return term_substitute(rules->terms, term, &rules->map);
}

struct hazard hazard_substitute(struct rules *rules, struct hazard hazard)
{
    return (struct hazard){substitute(rules, hazard.cube), substitute(rules, hazard.remedy)};
}

static void add_where(struct rules *rules, struct hazard hazard, term_id condition, GArray *found)
{
    hazard.cube = term_and(rules->terms, hazard.cube, condition);
    g_array_append_val(found, hazard);
}

static bool reads_at_a_counter(struct terms *terms, const struct loop *loop, term_id term)
{
    g_autoptr(GArray) reads = reads_of(terms, term);
    FOR_EACH(term_id, read, reads)
        if (mentions_any(terms, *read, loop->counted))
            return true;
    return false;
}

/* With the counters moved: the leader gets there, and none that the term mentions wraps around. */
static term_id is_coming(struct rules *rules, const struct loop *loop, struct counter leader,
                         term_id term)
{
    struct terms *terms = rules->terms;
    term_id comes = counter_reaches(terms, leader, substitute(rules, leader.variable));
    FOR_EACH(struct counter, counter, loop->counters) {
        term_id wraps = counter_precedes(terms, *counter, substitute(rules, counter->variable),
                                         counter->variable);
        if (mentions(terms, term, counter->variable))
            comes = term_and(terms, comes, term_not(terms, wraps));
    }
    return comes;
}

/* A bound that is broken, with none that is kept, is broken in some round for certain. */
static bool is_open_ended(struct terms *terms, const struct loop *loop, term_id cube)
{
    g_autoptr(GArray) literals = cube_literals(terms, cube);
    uint32_t count = 0;
    FOR_EACH(term_id, literal, literals)
        count += mentions_any(terms, *literal, loop->counted);
    return count < 2 && !reads_at_a_counter(terms, loop, cube);
}

void hazard_in_any_round(struct rules *rules, const struct loop *loop, struct hazard hazard,
                         GArray *found)
{
    struct terms *terms = rules->terms;
    if (hazard.remedy != TERM_FALSE || is_open_ended(terms, loop, hazard.cube))
        return;
    FOR_EACH(struct counter, counter, loop->counters) {
        if (!counter->is_steady || !mentions(terms, hazard.cube, counter->variable))
            continue;
        term_id index =
            quantifiers_index(rules->quantifiers, FOR_ALL, term_width(terms, counter->variable),
                              counter->is_signed, hazard.cube);
        if (!index)
            return;
        loop_move(loop, *counter, index, &rules->map);
        add_where(rules, hazard_substitute(rules, hazard),
                  is_coming(rules, loop, *counter, hazard.cube), found);
        return;
    }
}

static void add_stop(GArray *stops, term_id stop)
{
    if (stops->len < MOST_STOPS && !term_array_has(stops, stop))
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
        else if (!term_array_has(loop->conditions, *literal) &&
                 !reads_at_a_counter(terms, loop, *literal))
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
        term_id remedy = term_and(terms, is_coming(rules, loop, counter, hazard.remedy),
                                  substitute(rules, term_and(terms, *stop, hazard.remedy)));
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

void hazard_at_limit(struct rules *rules, const struct loop *loop, struct hazard hazard,
                     term_id exit_literal, GArray *found)
{
    struct terms *terms = rules->terms;
    FOR_EACH(struct counter, counter, loop->counters) {
        term_id limit = counter_limit(terms, *counter, term_not(terms, exit_literal));
        if (!limit || ABS(counter->stride) != 1)
            continue;
        loop_move(loop, *counter, limit, &rules->map);
        add_where(rules, hazard_substitute(rules, hazard), TERM_TRUE, found);
        return;
    }
}

/* The round in which an access reaches an element. In a matrix, the outer loop's too. */
struct visit {
    struct counter counters[2];
    struct binding rounds[2];
    bool is_nested;
};

static bool find_nested_visit(struct rules *rules, const struct loop *loop, struct access access,
                              term_id index, struct visit *visit)
{
    FOR_EACH(struct counter, counter, loop->outer->counters) {
        visit->counters[1] = *counter;
        visit->rounds[1].variable = counter->variable;
        if (term_match(rules->terms, access.index, index, visit->rounds, 2) &&
            visit->rounds[0].value && visit->rounds[1].value &&
            quantifiers_in(rules->quantifiers, visit->rounds[0].value) &&
            quantifiers_in(rules->quantifiers, visit->rounds[1].value))
            return true;
    }
    return false;
}

static bool find_visit(struct rules *rules, const struct loop *loop, struct access access,
                       term_id index, struct visit *visit)
{
    *visit = (struct visit){.counters = {access.counter},
                            .rounds = {{access.counter.variable, NO_TERM}}};
    visit->is_nested = loop->outer && find_nested_visit(rules, loop, access, index, visit);
    return visit->is_nested || term_match(rules->terms, access.index, index, visit->rounds, 1);
}

static term_id is_past(struct terms *terms, const struct visit *visit)
{
    const struct binding *rounds = visit->rounds;
    term_id past = counter_precedes(terms, visit->counters[0], rounds[0].value, rounds[0].variable);
    if (!visit->is_nested)
        return past;
    return term_or(terms,
                   counter_precedes(terms, visit->counters[1], rounds[1].value, rounds[1].variable),
                   term_and(terms, term_equal(terms, rounds[1].value, rounds[1].variable), past));
}

static void add_future(struct rules *rules, const struct loop *loop, struct hazard hazard,
                       const struct visit *visit, GArray *found)
{
    struct terms *terms = rules->terms;
    assignments_to_map(loop->round->assignments, &rules->map);
    struct hazard before = hazard_substitute(rules, hazard);
    loop_move(loop, visit->counters[0], visit->rounds[0].value, &rules->map);
    term_id ahead = term_not(terms, is_past(terms, visit));
    term_id comes = is_coming(rules, loop, visit->counters[0], before.cube);
    if (visit->is_nested) {
        term_map_set(&rules->map, visit->rounds[1].variable, visit->rounds[1].value);
        comes = term_and(terms, ahead, substitute(rules, cube_of(terms, loop->outer->range)));
    }
    comes = term_and(terms, comes, substitute(rules, cube_of(terms, loop->range)));
    add_where(rules, hazard_substitute(rules, before), comes, found);
    add_where(rules, hazard, term_and(terms, ahead, term_not(terms, comes)), found);
}

bool hazard_by_progress(struct rules *rules, const struct loop *loop, struct hazard hazard,
                        GArray *found)
{
    struct terms *terms = rules->terms;
    g_autoptr(GArray) reads = reads_of(terms, hazard.cube);
    bool accumulates = loop_sets(loop, hazard.cube);
    bool is_replaced = false;
    FOR_EACH(term_id, read, reads) {
        struct term node = term_get(terms, *read);
        if (mentions_any(terms, node.operands[1], loop->counted) ||
            mentions_any(terms, node.operands[1], loop->changed))
            continue;
        FOR_EACH(struct access, access, loop->accesses) {
            struct visit visit;
            if (access->array != node.operands[0] ||
                !(access->is_store || access->is_tested || accumulates) ||
                !find_visit(rules, loop, *access, node.operands[1], &visit))
                continue;
            add_where(rules, hazard, is_past(terms, &visit), found);
            if (access->is_store && access->counter.is_steady && loop->round) {
                add_future(rules, loop, hazard, &visit, found);
                is_replaced = true;
            }
        }
    }
    return is_replaced;
}
