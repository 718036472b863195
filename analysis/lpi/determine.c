/* Value determination as one linear program. Each bound that a policy within the loop produced
   becomes an unknown, and may be no larger than its template on a private copy of that policy,
   whose premises obey the unknowns in turn. Solutions are closed under maxima, so the one with the
   greatest sum is the greatest in every unknown. */
#include "analysis/lpi/element.h"

enum {
    MOST_ROWS = 6000
};

struct unknown {
    const struct element *element;
    uint32_t bound, column;
};

struct system {
    struct simplex *simplex;
    const struct terms *terms;
    const bool *is_in_loop;
    GArray *unknowns;
    GHashTable *columns; /* of a struct bound, plus 1 */
    uint32_t rows;
};

/* The part of a policy that is connected to one template. */
struct copy {
    const struct policy *policy;
    uint32_t *leaders; /* a union-find forest of the policy's columns */
    uint32_t *columns; /* in the system, plus 1 */
    uint32_t wanted;
};

static bool is_unknown(const struct system *system, const struct element *element, uint32_t bound)
{
    const struct policy *policy = element->bounds[bound].policy;
    if (!policy || !system->is_in_loop[element->block])
        return false;
    FOR_EACH(struct premise, premise, policy->premises)
        if (system->is_in_loop[premise->element->block])
            return true;
    return false;
}

static uint32_t unknown_column(struct system *system, const struct element *element, uint32_t bound)
{
    struct bound *key = &element->bounds[bound];
    uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(system->columns, key));
    if (known)
        return known - 1;
    wide_signed ceiling = template_ceiling(&site_measure(element->site, bound / 2)->linear,
                                           system->terms, bound_sign(bound));
    struct unknown unknown = {element, bound,
                              simplex_add_column(system->simplex, -UNLIMITED, ceiling, key->limit)};
    g_array_append_val(system->unknowns, unknown);
    g_hash_table_insert(system->columns, key, GUINT_TO_POINTER(unknown.column + 1));
    return unknown.column;
}

static uint32_t leader(struct copy *copy, uint32_t column)
{
    while (copy->leaders[column] != column)
        column = copy->leaders[column] = copy->leaders[copy->leaders[column]];
    return column;
}

static void connect(struct copy *copy, const struct summand *sum, uint32_t count)
{
    for (uint32_t index = 1; index < count; index++) {
        uint32_t first = leader(copy, sum[0].column);
        copy->leaders[leader(copy, sum[index].column)] = first;
    }
}

static void connect_all(struct copy *copy)
{
    const struct polyhedron *polyhedron = &copy->policy->polyhedron;
    for (uint32_t column = 0; column < polyhedron->dimensions->len; column++)
        copy->leaders[column] = column;
    FOR_EACH(struct constraint, constraint, polyhedron->constraints)
        connect(copy, constraint_sum(polyhedron, constraint), constraint->sum.count);
    FOR_EACH(struct premise, premise, copy->policy->premises)
        for (uint32_t bound = 0; bound < bound_count(premise->element); bound++) {
            struct summand sum[TEMPLATE_SIZE];
            if (premise->element->bounds[bound].limit < UNLIMITED)
                connect(copy, sum, bound_sum(premise->element->site, bound, premise->columns, sum));
        }
}

static void translate(struct system *system, struct copy *copy, const struct summand *sum,
                      uint32_t count, struct summand *translated)
{
    for (uint32_t index = 0; index < count; index++) {
        uint32_t *column = &copy->columns[sum[index].column];
        const struct dimension *dimension =
            polyhedron_dimension(&copy->policy->polyhedron, sum[index].column);
        if (!*column)
            *column = 1 + simplex_add_column(system->simplex, dimension->low, dimension->high,
                                             dimension->value);
        translated[index] = (struct summand){*column - 1, sum[index].coefficient};
    }
    system->rows++;
}

static void copy_constraints(struct system *system, struct copy *copy)
{
    const struct polyhedron *polyhedron = &copy->policy->polyhedron;
    FOR_EACH(struct constraint, constraint, polyhedron->constraints) {
        const struct summand *sum = constraint_sum(polyhedron, constraint);
        struct summand row[FORM_SIZE];
        if (leader(copy, sum[0].column) != copy->wanted)
            continue;
        translate(system, copy, sum, constraint->sum.count, row);
        simplex_add_row(system->simplex, row, constraint->sum.count, constraint->low,
                        constraint->high);
    }
}

static void copy_premise(struct system *system, struct copy *copy, const struct premise *premise)
{
    const struct element *element = premise->element;
    for (uint32_t bound = 0; bound < bound_count(element); bound++) {
        struct summand row[TEMPLATE_SIZE + 1];
        uint32_t count = bound_sum(element->site, bound, premise->columns, row);
        wide_signed limit = element->bounds[bound].limit;
        if (limit == UNLIMITED || leader(copy, row[0].column) != copy->wanted)
            continue;
        translate(system, copy, row, count, row);
        if (is_unknown(system, element, bound)) {
            row[count++] = (struct summand){unknown_column(system, element, bound), -1};
            limit = 0;
        }
        simplex_add_row(system->simplex, row, count, -UNLIMITED, limit);
    }
}

static void define(struct system *system, struct unknown unknown)
{
    const struct policy *policy = unknown.element->bounds[unknown.bound].policy;
    guint size = policy->polyhedron.dimensions->len;
    g_autofree uint32_t *leaders = g_new0(uint32_t, size);
    g_autofree uint32_t *columns = g_new0(uint32_t, size);
    struct copy copy = {.policy = policy, .leaders = leaders, .columns = columns};
    struct summand row[TEMPLATE_SIZE + 1] = {0};
    uint32_t count = bound_sum(unknown.element->site, unknown.bound, policy->columns, row);
    connect_all(&copy);
    connect(&copy, row, count);
    copy.wanted = leader(&copy, row[0].column);
    translate(system, &copy, row, count, row);
    row[count++] = (struct summand){unknown.column, -1};
    simplex_add_row(system->simplex, row, count, 0, UNLIMITED);
    copy_constraints(system, &copy);
    FOR_EACH(struct premise, premise, policy->premises)
        copy_premise(system, &copy, premise);
}

static void solve(struct system *system, struct element *element)
{
    g_autoptr(GArray) sum = g_array_new(FALSE, FALSE, sizeof(struct summand));
    FOR_EACH(struct unknown, unknown, system->unknowns)
        if (unknown->element == element)
            g_array_append_vals(sum, &(struct summand){unknown->column, 1}, 1);
    wide_signed total;
    if (!simplex_maximise(system->simplex, (struct summand *)(void *)sum->data, sum->len, &total))
        return;
    FOR_EACH(struct unknown, unknown, system->unknowns) {
        const struct bound *bound = &unknown->element->bounds[unknown->bound];
        wide_signed limit = simplex_value(system->simplex, unknown->column);
        if (unknown->element == element && limit > bound->limit)
            element_raise(element, system->terms, unknown->bound, limit, bound->policy);
    }
}

void determine_values(struct element *element, const bool *is_in_loop, const struct terms *terms,
                      struct budget *budget)
{
    struct system system = {.simplex = simplex_new(budget),
                            .terms = terms,
                            .is_in_loop = is_in_loop,
                            .unknowns = g_array_new(FALSE, FALSE, sizeof(struct unknown)),
                            .columns = g_hash_table_new(NULL, NULL)};
    for (uint32_t bound = 0; bound < bound_count(element); bound++)
        if (is_unknown(&system, element, bound))
            unknown_column(&system, element, bound);
    for (guint next = 0; next < system.unknowns->len && system.rows <= MOST_ROWS; next++)
        define(&system, g_array_index(system.unknowns, struct unknown, next));
    if (system.rows && system.rows <= MOST_ROWS)
        solve(&system, element);
    simplex_free(system.simplex);
    g_array_unref(system.unknowns);
    g_hash_table_unref(system.columns);
}
