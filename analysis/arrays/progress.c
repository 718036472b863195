/* The rule for loops that write or inspect the elements that a hazard is about. */
#include "analysis/arrays/cube.h"
#include "analysis/arrays/hazard.h"
#include "analysis/term/match.h"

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
    term_id comes = rules_round_comes(rules, loop, visit->counters[0], before.cube);
    if (visit->is_nested) {
        term_map_set(&rules->map, visit->rounds[1].variable, visit->rounds[1].value);
        comes = term_and(terms, ahead, rules_substitute(rules, cube_of(terms, loop->outer->range)));
    }
    comes = term_and(terms, comes, rules_substitute(rules, cube_of(terms, loop->range)));
    term_id number = rules_round_number(rules, loop, visit->counters[0]);
    hazard_add_where(rules, hazard_substitute(rules, before), term_and(terms, comes, number),
                     found);
    hazard_add_where(rules, hazard, term_and(terms, ahead, term_not(terms, comes)), found);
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
            hazard_add_where(rules, hazard, is_past(terms, &visit), found);
            if (access->is_store && access->counter.is_steady && loop->round) {
                add_future(rules, loop, hazard, &visit, found);
                is_replaced = true;
            }
        }
    }
    return is_replaced;
}
