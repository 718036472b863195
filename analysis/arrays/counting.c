#include "analysis/arrays/counting.h"

#include "analysis/arrays/cube.h"

enum {
    MOST_PACED = 5
};

struct entry {
    const struct loop *loop;
    struct terms *terms;
    struct term_map values; /* that the entry gives the variables */
    GArray *candidates;
};

void propose_throughout(const struct loop *loop, term_id fact, GArray *candidates)
{
    for (uint32_t block = 0; block < loop->blocks->items->len; block++)
        if (fact != TERM_TRUE && (block == loop->head || loop_contains(loop, block)))
            g_array_append_val(candidates, ((struct candidate){block, fact}));
}

static term_id at_entry(struct entry *entry, term_id term)
{
    return term_substitute(entry->terms, term, &entry->values);
}

static void propose_ends(struct entry *entry, struct counter counter)
{
    struct terms *terms = entry->terms;
    term_id first = at_entry(entry, counter.variable);
    if (!mentions(terms, first, counter.variable))
        propose_throughout(
            entry->loop, term_not(terms, counter_precedes(terms, counter, counter.variable, first)),
            entry->candidates);
    else if (counter.is_signed)
        propose_throughout(entry->loop,
                           term_less_equal(terms, term_constant(terms, term_width(terms, first), 0),
                                           counter.variable, true),
                           entry->candidates);
    FOR_EACH(term_id, condition, entry->loop->range) {
        term_id limit = counter_limit(terms, counter, *condition);
        if (!limit || term_is_constant(terms, limit))
            continue;
        term_id within = term_not(terms, counter_precedes(terms, counter, limit, counter.variable));
        propose_throughout(entry->loop, within, entry->candidates);
        if (!mentions(terms, first, counter.variable))
            propose_throughout(entry->loop,
                               term_or(terms, within, term_equal(terms, counter.variable, first)),
                               entry->candidates);
    }
}

/* `follower` may also be an element that moves as a counter does. */
static void propose_pace(struct entry *entry, struct counter leader, struct counter follower)
{
    struct terms *terms = entry->terms;
    if (!leader.is_steady || follower.stride % leader.stride)
        return;
    uint32_t width = term_width(terms, follower.variable);
    int64_t factor = follower.stride / leader.stride;
    term_id scaled =
        term_multiply(terms, term_resize(terms, leader.variable, width, leader.is_signed),
                      term_constant(terms, width, (wide_bits)ABS(factor)));
    term_id lead =
        at_entry(entry, (factor < 0 ? term_add : term_subtract)(terms, follower.variable, scaled));
    term_id expected = (factor < 0 ? term_subtract : term_add)(terms, lead, scaled);
    if (mentions(terms, lead, leader.variable) || mentions(terms, lead, follower.variable))
        return;
    propose_throughout(
        entry->loop,
        follower.is_steady
            ? term_equal(terms, follower.variable, expected)
            : term_not(terms, counter_precedes(terms, follower, expected, follower.variable)),
        entry->candidates);
}

/* As in a[i] = a[i - 1] + 1. */
static void propose_recurrences(struct entry *entry)
{
    struct terms *terms = entry->terms;
    struct term_map next = {0};
    assignments_to_map(entry->loop->round->assignments, &next);
    FOR_EACH(struct access, access, entry->loop->accesses) {
        term_id element = term_select(terms, access->array, access->index);
        uint32_t width = term_width(terms, element);
        term_id change = term_subtract(terms, term_substitute(terms, element, &next), element);
        if (!term_is_constant(terms, change) || width == 1 || width > 64)
            continue;
        int32_t stride = (int32_t)wide_sign_extend(term_value(terms, change), width);
        propose_pace(entry, access->counter, (struct counter){element, stride, .is_steady = true});
    }
    term_map_release(&next);
}

/* A variable that now and then takes the counter's value marks a place that the loop has passed. */
static void propose_marks(struct entry *entry, struct counter counter)
{
    struct terms *terms = entry->terms;
    FOR_EACH(struct assignment, assignment, entry->loop->round->assignments) {
        struct term node = term_get(terms, assignment->value);
        term_id mark = assignment->variable;
        if (node.op != TERM_IF ||
            (node.operands[1] != counter.variable && node.operands[2] != counter.variable) ||
            mark == counter.variable)
            continue;
        term_id facts[] = {
            term_not(terms, counter_precedes(terms, counter, mark, at_entry(entry, mark))),
            term_not(terms, counter_precedes(terms, counter, counter.variable, mark)),
            counter_precedes(terms, counter, mark, counter.variable)};
        for (size_t index = 0; index < G_N_ELEMENTS(facts); index++)
            propose_throughout(entry->loop, facts[index], entry->candidates);
    }
}

/* A counter may have been set long before its loop. */
static void find_values(struct entry *entry, const struct block_exit *exit, const GArray *facts)
{
    struct terms *terms = entry->terms;
    assignments_to_map(exit->assignments, &entry->values);
    FOR_EACH(term_id, fact, facts) {
        struct term node = term_get(terms, *fact);
        if (node.op == TERM_EQUAL && term_is_constant(terms, node.operands[1]) &&
            term_map_get(&entry->values, node.operands[0]) == node.operands[0])
            term_map_set(&entry->values, node.operands[0], node.operands[1]);
    }
}

static void propose_for_entry(struct entry *entry, const struct block_exit *exit,
                              const GArray *facts)
{
    const struct loop *loop = entry->loop;
    find_values(entry, exit, facts);
    guint count = MIN(loop->counters->len, MOST_PACED);
    const struct counter *counters = (void *)loop->counters->data;
    for (guint first = 0; first < count; first++) {
        propose_ends(entry, counters[first]);
        if (loop->round)
            propose_marks(entry, counters[first]);
        for (guint second = 0; second < count; second++)
            if (second > first || !counters[second].is_steady)
                propose_pace(entry, counters[first], counters[second]);
    }
    if (loop->round)
        propose_recurrences(entry);
    if (!loop->outer)
        return;
    FOR_EACH(term_id, condition, loop->outer->range)
        propose_throughout(loop, *condition, entry->candidates);
}

void counting_candidates(const struct loop *loop, const struct pool *pool, GArray *candidates)
{
    struct entry entry = {
        .loop = loop, .terms = loop->blocks->model->terms, .candidates = candidates};
    for (uint32_t block = 0; loop->counters->len && block < loop->blocks->items->len; block++)
        FOR_EACH(struct block_exit, exit, blocks_at(loop->blocks, block)->exits)
            if (exit->target == loop->head && !loop_contains(loop, block))
                propose_for_entry(&entry, exit, pool_facts(pool, block));
    term_map_release(&entry.values);
}
