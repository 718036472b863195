/* Value determination. Each bound that a policy within the loop produced becomes an unknown, and
   may be no larger than its template's maximum over that policy, whose premises obey the unknowns
   in turn. Solutions are closed under maxima, so the one with the greatest sum is the greatest in
   every unknown.

   That is one linear program with a copy of a policy for each unknown, but it is solved in parts
   (Benders): a small program over the unknowns proposes values, and a policy that cannot reach its
   value there answers with the inequality that says why. */
#include "analysis/domain/range.h"
#include "analysis/lpi/element.h"

#define KNOWN UINT32_MAX

enum {
    /* Stopping early leaves values that are too large, and so still hold. */
    MOST_ROUNDS = 24,
    MOST_WORK = 150000,
    MOST_UNKNOWNS = 600
};

struct unknown {
    const struct element *element;
    uint32_t bound;
    wide_signed ceiling;
    wide_signed value; /* as last proposed: never below the greatest solution */
};

/* The sum, over unknowns, is at most the limit. */
struct cut {
    struct span sum;
    wide_signed limit;
};

struct system {
    const struct terms *terms;
    struct budget *budget;
    const bool *is_in_loop;
    GArray *unknowns, *cuts, *summands;
    GHashTable *indices; /* of a struct bound among the unknowns, plus 1 */
    GPtrArray *policies; /* of the unknowns */
};

static struct unknown *unknown_at(const struct system *system, uint32_t index)
{
    return &g_array_index(system->unknowns, struct unknown, index);
}

static uint32_t index_of(const struct system *system, const struct bound *bound)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(system->indices, bound)) - 1;
}

static bool starts_in_loop(const struct system *system, const struct policy *policy)
{
    FOR_EACH(struct premise, premise, policy->premises)
        if (system->is_in_loop[premise->element->block])
            return true;
    return false;
}

static void add_unknowns(struct system *system, const struct element *element)
{
    for (uint32_t index = 0; index < bound_count(element); index++) {
        struct bound *bound = &element->bounds[index];
        if (!system->is_in_loop[element->block] || !bound->policy ||
            index_of(system, bound) != KNOWN || !starts_in_loop(system, bound->policy))
            continue;
        wide_signed ceiling = template_ceiling(&site_measure(element->site, index / 2)->linear,
                                               system->terms, bound_sign(index));
        struct unknown unknown = {element, index, ceiling, ceiling};
        g_array_append_val(system->unknowns, unknown);
        g_hash_table_insert(system->indices, bound, GUINT_TO_POINTER(system->unknowns->len));
        if (!g_ptr_array_find(system->policies, bound->policy, NULL))
            g_ptr_array_add(system->policies, (gpointer)bound->policy);
    }
}

static void add_premise(const struct system *system, struct simplex *simplex,
                        const struct premise *premise, uint32_t first_unknown)
{
    const struct element *element = premise->element;
    for (uint32_t bound = 0; bound < bound_count(element); bound++) {
        struct summand row[TEMPLATE_SIZE + 1];
        uint32_t count = bound_sum(element->site, bound, premise->columns, row);
        uint32_t index = index_of(system, &element->bounds[bound]);
        wide_signed limit = index == KNOWN ? element->bounds[bound].limit : 0;
        if (index != KNOWN)
            row[count++] = (struct summand){first_unknown + index, -1};
        if (limit < UNLIMITED)
            simplex_add_row(simplex, row, count, -UNLIMITED, limit);
    }
}

static void add_cut(struct system *system, uint32_t index, struct certificate reason,
                    uint32_t first_unknown)
{
    struct cut cut = {{system->summands->len, 1}, reason.total};
    g_array_append_vals(system->summands, &(struct summand){index, reason.scale}, 1);
    for (const struct summand *part = reason.sum; part < reason.sum + reason.count; part++) {
        uint32_t other = part->column - first_unknown;
        if (part->column < first_unknown || other >= system->unknowns->len)
            continue;
        g_array_append_vals(system->summands, &(struct summand){other, -part->coefficient}, 1);
        cut.limit -= part->coefficient * unknown_at(system, other)->value;
        cut.sum.count++;
    }
    g_array_append_val(system->cuts, cut);
}

static void question(struct system *system, const struct policy *policy)
{
    struct simplex *simplex = polyhedron_program(&policy->polyhedron, system->budget);
    uint32_t first_unknown = 0;
    for (guint index = 0; index < system->unknowns->len; index++) {
        wide_signed value = unknown_at(system, index)->value;
        first_unknown = simplex_add_column(simplex, -UNLIMITED, value, value) - index;
    }
    FOR_EACH(struct premise, premise, policy->premises)
        add_premise(system, simplex, premise, first_unknown);
    for (guint index = 0; index < system->unknowns->len; index++) {
        const struct unknown *unknown = unknown_at(system, index);
        struct summand sum[TEMPLATE_SIZE];
        wide_signed maximum;
        if (unknown->element->bounds[unknown->bound].policy != policy)
            continue;
        uint32_t count = bound_sum(unknown->element->site, unknown->bound, policy->columns, sum);
        if (simplex_maximise(simplex, sum, count, &maximum) && maximum < unknown->value)
            add_cut(system, index, simplex_certificate(simplex), first_unknown);
    }
    simplex_free(simplex);
}

/* Lowers the values to the greatest that the cuts allow. False when none changes. */
static bool propose(struct system *system)
{
    struct simplex *simplex = simplex_new(system->budget);
    guint count = system->unknowns->len;
    g_autofree struct summand *sum = g_new(struct summand, count);
    for (guint index = 0; index < count; index++) {
        const struct unknown *unknown = unknown_at(system, index);
        sum[index] = (struct summand){
            simplex_add_column(simplex, -UNLIMITED, unknown->ceiling, unknown->ceiling), 1};
    }
    FOR_EACH(struct cut, cut, system->cuts)
        simplex_add_row(simplex, &g_array_index(system->summands, struct summand, cut->sum.first),
                        cut->sum.count, -UNLIMITED, cut->limit);
    wide_signed total;
    bool is_solved = simplex_maximise(simplex, sum, count, &total);
    bool is_changed = false;
    for (guint index = 0; is_solved && index < count; index++) {
        struct unknown *unknown = unknown_at(system, index);
        wide_signed value =
            MAX(simplex_value(simplex, index), unknown->element->bounds[unknown->bound].limit);
        is_changed |= value < unknown->value;
        unknown->value = MIN(unknown->value, value);
    }
    simplex_free(simplex);
    return is_changed;
}

static void solve(struct system *system, struct element *element)
{
    uint64_t deadline = system->budget->spent + MOST_WORK;
    for (int round = 0; round < MOST_ROUNDS && system->budget->spent < deadline; round++) {
        guint known = system->cuts->len;
        for (guint index = 0; index < system->policies->len; index++)
            question(system, system->policies->pdata[index]);
        if (system->cuts->len == known || !propose(system))
            break;
    }
    FOR_EACH(struct unknown, unknown, system->unknowns) {
        const struct bound *bound = &unknown->element->bounds[unknown->bound];
        if (unknown->element == element && unknown->value > bound->limit)
            element_raise(element, system->terms, unknown->bound, unknown->value, bound->policy);
    }
}

void determine_values(struct element *element, const bool *is_in_loop, const struct terms *terms,
                      struct budget *budget)
{
    g_autoptr(GArray) unknowns = g_array_new(FALSE, FALSE, sizeof(struct unknown));
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(struct cut));
    g_autoptr(GArray) summands = g_array_new(FALSE, FALSE, sizeof(struct summand));
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) policies = g_ptr_array_new();
    struct system system = {terms, budget, is_in_loop, unknowns, cuts, summands, indices, policies};
    add_unknowns(&system, element);
    for (guint next = 0; next < policies->len && unknowns->len <= MOST_UNKNOWNS; next++)
        FOR_EACH(struct premise, premise, ((const struct policy *)policies->pdata[next])->premises)
            add_unknowns(&system, premise->element);
    if (unknowns->len <= MOST_UNKNOWNS)
        solve(&system, element);
}
