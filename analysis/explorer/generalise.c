#include "analysis/explorer/generalise.h"

#include "analysis/cfa/id_set.h"
#include "analysis/explorer/guard.h"

enum {
    MOST_RELATED_TERMS = 12,
    MOST_RELATED_VARIABLES = 8
};

/* A new variable, with its values in the old set and in the one that is added. */
struct difference {
    term_id variable, old, new;
};

/* Each map gives the variables of the result values that put one of the two sets inside it. */
struct merger {
    struct search *search;
    struct term_map to_old, to_new;
    const GArray *old_guards, *new_guards;
    GArray *differences;
    GArray *guards; /* of the result */
};

struct generality generality_of(GArray *terms, GArray *guards)
{
    return (struct generality){g_array_copy(terms), g_array_copy(guards)};
}

void generality_clear(struct generality *generality)
{
    g_array_unref(generality->terms);
    g_array_unref(generality->guards);
}

/* Any choice is sound. Variables of unchanged terms stay, and the others follow their slots. */
static void match_variables(struct merger *merger, const GArray *old, const GArray *new)
{
    struct terms *terms = merger->search->terms;
    struct term_map *map = &merger->to_new;
    g_autoptr(GArray) unchanged = term_array_new();
    for (guint index = 0; index < old->len; index++) {
        term_id term = term_array_at(old, index);
        if (term == term_array_at(new, index) && !term_is_constant(terms, term))
            term_collect(terms, term, map, unchanged);
    }
    FOR_EACH(term_id, term, unchanged)
        term_map_set(map, *term, *term);
    for (guint index = 0; index < old->len; index++) {
        term_id term = term_array_at(old, index);
        if (term_get(terms, term).op == TERM_VARIABLE && !term_map_get(map, term))
            term_map_set(map, term, term_array_at(new, index));
    }
    merger->search->ticks += old->len + 4 * (uint64_t)unchanged->len;
}

static bool holds_in_new(struct merger *merger, term_id condition)
{
    return guard_implies(merger->search, merger->new_guards,
                         term_substitute(merger->search->terms, condition, &merger->to_new));
}

static bool still_fits(struct merger *merger, term_id old, term_id new)
{
    struct search *search = merger->search;
    if (!term_is_constant(search->terms, old))
        old = term_substitute(search->terms, old, &merger->to_new);
    return old == new ||
           (search->precision->relates && !term_is_array(search->terms, old) &&
            guard_implies(search, merger->new_guards, term_equal(search->terms, old, new)));
}

/* Slots that were equal and still are share a variable. */
static term_id variable_for(struct merger *merger, term_id old, term_id new)
{
    FOR_EACH(struct difference, known, merger->differences)
        if (known->old == old && known->new == new)
            return known->variable;
    struct terms *terms = merger->search->terms;
    term_id variable = term_is_constant(terms, old)
                           ? term_variable(terms, term_width(terms, old), true)
                           : term_variable_like(terms, old);
    struct difference difference = {variable, old, new};
    g_array_append_val(merger->differences, difference);
    term_map_set(&merger->to_old, variable, old);
    term_map_set(&merger->to_new, variable, new);
    return variable;
}

static bool propose(struct merger *merger, term_id condition)
{
    struct search *search = merger->search;
    bool holds = !term_is_constant(search->terms, condition) &&
                 guard_implies(search, merger->old_guards,
                               term_substitute(search->terms, condition, &merger->to_old)) &&
                 holds_in_new(merger, condition);
    if (holds)
        term_array_add(merger->guards, condition);
    return holds;
}

static void propose_orderings(struct merger *merger, term_id variable, term_id other)
{
    struct terms *terms = merger->search->terms;
    if (propose(merger, term_less_equal(terms, variable, other, true)))
        propose(merger, term_less(terms, variable, other, true));
    if (propose(merger, term_less_equal(terms, other, variable, true)))
        propose(merger, term_less(terms, other, variable, true));
}

/* The constants that the code at hand compares with, near which a counter may stop. */
static void add_limits(const struct merger *merger, uint32_t width, GArray *others)
{
    const struct search *search = merger->search;
    FOR_EACH(variable_id, limit, search->chart->limits)
        if (unit_type_of(search->unit, *limit)->bits == width && others->len < MOST_RELATED_TERMS)
            id_set_add(others, term_constant(search->terms, width,
                                             variable_value(unit_variable(search->unit, *limit))));
}

static void relate(struct merger *merger, const struct difference *difference,
                   const GArray *quantities)
{
    struct terms *terms = merger->search->terms;
    struct term variable = term_get(terms, difference->variable);
    if (variable.index_width || variable.width == 1)
        return;
    g_autoptr(GArray) others = term_array_new();
    term_array_add(others, term_constant(terms, variable.width, 0));
    if (term_get(terms, difference->old).op != TERM_VARIABLE)
        id_set_add(others, difference->old);
    FOR_EACH(const term_id, slot, quantities) {
        struct term other = term_get(terms, *slot);
        if (*slot < difference->variable && !other.index_width && other.width == variable.width &&
            others->len < MOST_RELATED_TERMS)
            id_set_add(others, *slot);
    }
    add_limits(merger, variable.width, others);
    FOR_EACH(term_id, other, others)
        propose_orderings(merger, difference->variable, *other);
}

static void relate_all(struct merger *merger, const GArray *slots, const GArray *sizes)
{
    struct term_map *seen = &merger->search->scratch[2];
    term_map_clear(seen);
    g_autoptr(GArray) variables = term_array_new();
    FOR_EACH(const term_id, slot, slots)
        term_collect_variables(merger->search->terms, *slot, seen, variables);
    /* A size comes first, because an offset into its region is likely to stay below it. */
    FOR_EACH(uint32_t, size, sizes)
        g_array_prepend_val(variables, g_array_index(slots, term_id, *size));
    FOR_EACH(struct difference, difference, merger->differences)
        relate(merger, difference, variables);
}

bool generality_include(struct search *search, struct generality *generality,
                        const struct outline *outline, const GArray *guards)
{
    const GArray *terms = outline->terms;
    struct term_map *maps = search->scratch;
    term_map_clear(&maps[0]);
    term_map_clear(&maps[1]);
    g_autoptr(GArray) differences = g_array_new(FALSE, FALSE, sizeof(struct difference));
    struct merger merger = {search, maps[0],     maps[1],         generality->guards,
                            guards, differences, term_array_new()};
    match_variables(&merger, generality->terms, terms);
    for (guint index = 0; index < terms->len; index++) {
        term_id *slot = &g_array_index(generality->terms, term_id, index);
        if (!still_fits(&merger, *slot, term_array_at(terms, index)))
            *slot = variable_for(&merger, *slot, term_array_at(terms, index));
    }
    FOR_EACH(term_id, guard, generality->guards)
        if (holds_in_new(&merger, *guard))
            term_array_add(merger.guards, *guard);
    bool grew = differences->len || merger.guards->len < generality->guards->len;
    if (search->precision->relates && differences->len &&
        differences->len <= MOST_RELATED_VARIABLES)
        relate_all(&merger, generality->terms, outline->sizes);
    g_array_unref(generality->guards);
    generality->guards = merger.guards;
    if (grew)
        guard_prune(search, generality->guards, generality->terms);
    maps[0] = merger.to_old;
    maps[1] = merger.to_new;
    return grew;
}
