#include "analysis/engine/quantifiers.h"

#include <string.h>

#include "analysis/cfa/id_set.h"
#include "analysis/term/match.h"

enum {
    MOST_INSTANCES = 48, /* of one fact */
    MOST_MATCHES = 40,
    MOST_HARD_OPERATORS = 12,
    MOST_COMBINATIONS = 400,
    KIND_IS_KNOWN = 1 << 2
};

struct quantifiers {
    struct terms *terms;
    GArray *indices;           /* of term_id */
    struct term_map kinds;     /* a term's kinds of index, with KIND_IS_KNOWN */
    struct term_map witnessed; /* an existential fact's instance at constants of its own */
    struct term_map scratch;
};

/* Values for some of a fact's indices. */
struct match {
    struct binding bindings[MOST_INDICES];
};

struct instantiation {
    struct quantifiers *quantifiers;
    term_id fact;
    struct match blank;
    uint32_t count;  /* of indices */
    GArray *matches; /* of struct match */
    GArray *instances;
    uint32_t combinations;
};

struct quantifiers *quantifiers_new(struct terms *terms)
{
    struct quantifiers *quantifiers = g_new0(struct quantifiers, 1);
    quantifiers->terms = terms;
    quantifiers->indices = term_array_new();
    return quantifiers;
}

void quantifiers_free(struct quantifiers *quantifiers)
{
    g_array_unref(quantifiers->indices);
    term_map_release(&quantifiers->kinds);
    term_map_release(&quantifiers->witnessed);
    term_map_release(&quantifiers->scratch);
    g_free(quantifiers);
}

uint32_t quantifiers_in(struct quantifiers *quantifiers, term_id term)
{
    if (!quantifiers->indices->len)
        return 0;
    uint32_t kinds = term_map_get(&quantifiers->kinds, term);
    if (!kinds) {
        struct term node = term_get(quantifiers->terms, term);
        for (int index = 0; index < 3 && node.operands[index]; index++)
            kinds |= quantifiers_in(quantifiers, node.operands[index]);
        term_map_set(&quantifiers->kinds, term, kinds | KIND_IS_KNOWN);
    }
    return kinds & ~(uint32_t)KIND_IS_KNOWN;
}

static GArray *parts_of(struct quantifiers *quantifiers, term_id term)
{
    GArray *parts = term_array_new();
    term_map_clear(&quantifiers->scratch);
    term_collect(quantifiers->terms, term, &quantifiers->scratch, parts);
    return parts;
}

static GArray *indices_of(struct quantifiers *quantifiers, term_id fact)
{
    g_autoptr(GArray) parts = parts_of(quantifiers, fact);
    GArray *indices = term_array_new();
    FOR_EACH(term_id, index, quantifiers->indices)
        if (term_map_get(&quantifiers->scratch, *index))
            term_array_add(indices, *index);
    return indices;
}

static GArray *reads_among(const struct terms *terms, const GArray *parts)
{
    GArray *reads = term_array_new();
    FOR_EACH(term_id, part, parts)
        if (term_get(terms, *part).op == TERM_SELECT)
            term_array_add(reads, *part);
    return reads;
}

static GArray *reads_of(struct quantifiers *quantifiers, term_id term)
{
    g_autoptr(GArray) parts = parts_of(quantifiers, term);
    return reads_among(quantifiers->terms, parts);
}

term_id quantifiers_index(struct quantifiers *quantifiers, enum quantifier kind, uint32_t width,
                          bool is_signed, term_id fact)
{
    struct terms *terms = quantifiers->terms;
    g_autoptr(GArray) used = indices_of(quantifiers, fact);
    if (used->len >= MOST_INDICES)
        return NO_TERM;
    FOR_EACH(term_id, index, quantifiers->indices)
        if (quantifiers_in(quantifiers, *index) == kind && term_width(terms, *index) == width &&
            term_prefers_signed(terms, *index) == is_signed && !id_set_has(used, *index))
            return *index;
    term_id index = term_variable(terms, width, is_signed);
    term_array_add(quantifiers->indices, index);
    term_map_set(&quantifiers->kinds, index, kind | KIND_IS_KNOWN);
    return index;
}

static void add_match(struct instantiation *instantiation, term_id pattern, term_id target)
{
    struct match match = instantiation->blank;
    if (instantiation->matches->len >= MOST_MATCHES ||
        !term_match(instantiation->quantifiers->terms, pattern, target, match.bindings,
                    instantiation->count))
        return;
    FOR_EACH(struct match, known, instantiation->matches)
        if (memcmp(known, &match, sizeof match) == 0)
            return;
    g_array_append_val(instantiation->matches, match);
}

static void match_reads(struct instantiation *instantiation, const GArray *reads)
{
    struct terms *terms = instantiation->quantifiers->terms;
    g_autoptr(GArray) patterns = reads_of(instantiation->quantifiers, instantiation->fact);
    FOR_EACH(term_id, read, reads) {
        struct term target = term_get(terms, *read);
        FOR_EACH(term_id, own, patterns) {
            struct term pattern = term_get(terms, *own);
            if (pattern.operands[0] == target.operands[0])
                add_match(instantiation, pattern.operands[1], target.operands[1]);
        }
    }
}

/* The ends of the indices' ranges, and the places that a store has just written. */
static void match_comparisons(struct instantiation *instantiation)
{
    struct quantifiers *quantifiers = instantiation->quantifiers;
    g_autoptr(GArray) parts = parts_of(quantifiers, instantiation->fact);
    FOR_EACH(term_id, part, parts) {
        struct term node = term_get(quantifiers->terms, *part);
        if (node.op != TERM_EQUAL && node.op != TERM_LESS)
            continue;
        int side = quantifiers_in(quantifiers, node.operands[0]) ? 0 : 1;
        term_id bound = node.operands[1 - side];
        if (quantifiers_in(quantifiers, bound))
            continue;
        add_match(instantiation, node.operands[side], bound);
        if (node.op == TERM_LESS && !side)
            add_match(instantiation, node.operands[0],
                      term_add_constant(quantifiers->terms, bound, ~(wide_bits)0));
    }
}

static void add_instance(struct instantiation *instantiation, const struct match *match)
{
    struct quantifiers *quantifiers = instantiation->quantifiers;
    term_map_clear(&quantifiers->scratch);
    for (uint32_t index = 0; index < instantiation->count; index++)
        term_map_set(&quantifiers->scratch, match->bindings[index].variable,
                     match->bindings[index].value);
    term_id instance =
        term_substitute(quantifiers->terms, instantiation->fact, &quantifiers->scratch);
    if (!id_set_has(instantiation->instances, instance))
        term_array_add(instantiation->instances, instance);
}

/* Completes `partial`, whose indices before `next` have values, in every way. */
static void combine(struct instantiation *instantiation, struct match partial, uint32_t next)
{
    while (next < instantiation->count && partial.bindings[next].value)
        next++;
    if (instantiation->instances->len >= MOST_INSTANCES ||
        instantiation->combinations++ >= MOST_COMBINATIONS)
        return;
    if (next == instantiation->count) {
        add_instance(instantiation, &partial);
        return;
    }
    FOR_EACH(struct match, match, instantiation->matches) {
        if (!match->bindings[next].value)
            continue;
        struct match extended = partial;
        for (uint32_t index = next; index < instantiation->count; index++)
            if (!extended.bindings[index].value)
                extended.bindings[index] = match->bindings[index];
        combine(instantiation, extended, next + 1);
    }
}

static bool is_matched(const struct instantiation *instantiation, uint32_t index)
{
    FOR_EACH(struct match, match, instantiation->matches)
        if (match->bindings[index].value)
            return true;
    return false;
}

/* A goal that is shown for a free index mostly rests on facts at that very index. */
static void match_free_indices(struct instantiation *instantiation, const GArray *free_indices)
{
    for (uint32_t index = 0; index < instantiation->count; index++) {
        struct match match = instantiation->blank;
        match.bindings[index].value = match.bindings[index].variable;
        if (id_set_has(free_indices, match.bindings[index].variable))
            g_array_append_val(instantiation->matches, match);
    }
}

static bool reads_at_an_index(struct quantifiers *quantifiers, term_id fact)
{
    g_autoptr(GArray) reads = reads_of(quantifiers, fact);
    FOR_EACH(term_id, read, reads)
        if (quantifiers_in(quantifiers, *read))
            return true;
    return false;
}

/* `free_indices` holds at least the indices that the query leaves free; NULL for an existential
 * fact. */
static GArray *instances_of(struct quantifiers *quantifiers, term_id fact, const GArray *reads,
                            const GArray *free_indices)
{
    g_autoptr(GArray) indices = indices_of(quantifiers, fact);
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(struct match));
    struct instantiation instantiation = {.quantifiers = quantifiers,
                                          .fact = fact,
                                          .count = indices->len,
                                          .matches = matches,
                                          .instances = term_array_new()};
    if (indices->len > MOST_INDICES)
        return instantiation.instances;
    for (guint index = 0; index < indices->len; index++)
        instantiation.blank.bindings[index].variable = term_array_at(indices, index);
    if (free_indices)
        match_free_indices(&instantiation, free_indices);
    match_reads(&instantiation, reads);
    bool is_any_matched = false;
    bool are_all_matched = true;
    for (guint index = 0; index < indices->len; index++) {
        is_any_matched |= is_matched(&instantiation, index);
        are_all_matched &= is_matched(&instantiation, index);
    }
    if (!free_indices || (is_any_matched && !are_all_matched) ||
        !reads_at_an_index(quantifiers, fact))
        match_comparisons(&instantiation);
    combine(&instantiation, instantiation.blank, 0);
    return instantiation.instances;
}

/* Two facts need not hold at the same index, so each has constants of its own. */
static term_id witnessed(struct quantifiers *quantifiers, term_id fact)
{
    term_id instance = term_map_get(&quantifiers->witnessed, fact);
    if (instance)
        return instance;
    g_autoptr(GArray) indices = indices_of(quantifiers, fact);
    term_map_clear(&quantifiers->scratch);
    FOR_EACH(term_id, index, indices)
        term_map_set(&quantifiers->scratch, *index, term_variable_like(quantifiers->terms, *index));
    instance = term_substitute(quantifiers->terms, fact, &quantifiers->scratch);
    term_map_set(&quantifiers->witnessed, fact, instance);
    return instance;
}

static bool is_hard_operator(const struct terms *terms, term_id term)
{
    struct term node = term_get(terms, term);
    if (node.op >= TERM_MULTIPLY && node.op <= TERM_SHIFT_RIGHT)
        return !term_is_constant(terms, node.operands[1]);
    return (node.op >= TERM_AND && node.op <= TERM_XOR && node.width > 1) ||
           node.op >= TERM_FLOAT_ADD;
}

static term_id congruence(struct terms *terms, term_id left, term_id right)
{
    struct term first = term_get(terms, left);
    struct term second = term_get(terms, right);
    if (first.op != second.op || first.value != second.value || first.width != second.width)
        return TERM_TRUE;
    term_id same = TERM_TRUE;
    for (int index = 0; index < 2 && first.operands[index]; index++) {
        if (term_width(terms, first.operands[index]) != term_width(terms, second.operands[index]))
            return TERM_TRUE;
        same =
            term_and(terms, same, term_equal(terms, first.operands[index], second.operands[index]));
    }
    return term_implies(terms, same, term_equal(terms, left, right));
}

/* An element that was computed in this round is the one at the index when the two coincide. Saying
   so spares the solver the operator itself. */
static term_id congruences(struct quantifiers *quantifiers, const GArray *parts)
{
    struct terms *terms = quantifiers->terms;
    g_autoptr(GArray) hard = term_array_new();
    FOR_EACH(term_id, part, parts)
        if (is_hard_operator(terms, *part) && hard->len < MOST_HARD_OPERATORS)
            term_array_add(hard, *part);
    term_id all = TERM_TRUE;
    FOR_EACH(term_id, left, hard)
        FOR_EACH(term_id, right, hard)
            if (quantifiers_in(quantifiers, *left) == FOR_ALL &&
                !quantifiers_in(quantifiers, *right))
                all = term_and(terms, all, congruence(terms, *left, *right));
    return all;
}

term_id quantifiers_assume(struct quantifiers *quantifiers, const GArray *facts,
                           const GArray *topics)
{
    struct terms *terms = quantifiers->terms;
    term_id all = TERM_TRUE;
    FOR_EACH(term_id, fact, facts)
        if (quantifiers_in(quantifiers, *fact) == FOR_SOME)
            all = term_and(terms, all, witnessed(quantifiers, *fact));
    g_autoptr(GArray) parts = parts_of(quantifiers, all);
    FOR_EACH(term_id, topic, topics)
        term_collect(terms, *topic, &quantifiers->scratch, parts);
    g_autoptr(GArray) reads = reads_among(terms, parts);
    all = term_and(terms, all, congruences(quantifiers, parts));
    FOR_EACH(term_id, fact, facts) {
        if (quantifiers_in(quantifiers, *fact) != FOR_ALL)
            continue;
        g_autoptr(GArray) instances = instances_of(quantifiers, *fact, reads, parts);
        FOR_EACH(term_id, instance, instances)
            all = term_and(terms, all, *instance);
    }
    return all;
}

void quantifiers_witnesses(struct quantifiers *quantifiers, term_id fact, term_id known,
                           GArray *instances)
{
    g_autoptr(GArray) reads = reads_of(quantifiers, known);
    g_autoptr(GArray) found = instances_of(quantifiers, fact, reads, NULL);
    g_array_append_vals(instances, found->data, found->len);
}

term_id quantifiers_goal(struct quantifiers *quantifiers, term_id fact, term_id known)
{
    if (!(quantifiers_in(quantifiers, fact) & FOR_SOME))
        return fact;
    g_autoptr(GArray) instances = term_array_new();
    quantifiers_witnesses(quantifiers, fact, known, instances);
    /* The indices themselves are arbitrary values, and so witnesses like any others. */
    term_id any = instances->len ? TERM_FALSE : fact;
    FOR_EACH(term_id, instance, instances)
        any = term_or(quantifiers->terms, any, *instance);
    return any;
}
