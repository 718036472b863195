#include "analysis/lpi/element.h"

#include "analysis/domain/facts.h"

struct element *element_new(const struct site *site, uint32_t block, uint32_t cell)
{
    guint count = site->measures->len;
    struct element *element = g_new(struct element, 1);
    *element = (struct element){.site = site,
                                .block = block,
                                .cell = cell,
                                .bounds = g_new0(struct bound, 2 * (gsize)count),
                                .congruences = g_new0(struct congruence, count)};
    for (uint32_t index = 0; index < bound_count(element); index++) {
        element->bounds[index].limit = -UNLIMITED;
        element->congruences[index / 2].modulus = 1;
    }
    return element;
}

struct element *element_copy(const struct element *element)
{
    struct element *copy = g_memdup2(element, sizeof *element);
    copy->bounds = g_memdup2(element->bounds, bound_count(element) * sizeof *element->bounds);
    copy->congruences =
        g_memdup2(element->congruences, bound_count(element) / 2 * sizeof *element->congruences);
    copy->is_raised = false;
    return copy;
}

void element_free(struct element *element)
{
    g_free(element->bounds);
    g_free(element->congruences);
    g_free(element);
}

void policy_free(struct policy *policy)
{
    polyhedron_release(&policy->polyhedron);
    FOR_EACH(struct premise, premise, policy->premises)
        g_free(premise->columns);
    g_array_unref(policy->premises);
    g_free(policy->columns);
    g_free(policy);
}

void element_raise(struct element *element, const struct terms *terms, uint32_t bound,
                   wide_signed limit, const struct policy *policy)
{
    const struct linear *linear = &site_measure(element->site, bound / 2)->linear;
    wide_signed horizon = template_ceiling(linear, terms, bound_sign(bound));
    if (linear->count > 1)
        horizon -= horizon / 8;
    element->bounds[bound].limit = limit < horizon ? limit : UNLIMITED;
    element->bounds[bound].policy = limit < horizon ? policy : NULL;
    element->is_raised = true;
}

term_id cell_condition(const struct site *site, struct terms *terms, uint32_t cell)
{
    term_id condition = TERM_TRUE;
    for (guint index = 0; index < site->splitters->len; index++) {
        term_id splitter = term_array_at(site->splitters, index);
        condition =
            term_and(terms, condition, cell >> index & 1 ? splitter : term_not(terms, splitter));
    }
    return condition;
}

uint32_t bound_sum(const struct site *site, uint32_t bound, const uint32_t *columns,
                   struct summand sum[TEMPLATE_SIZE])
{
    const struct measure *measure = site_measure(site, bound / 2);
    for (uint32_t index = 0; index < measure->linear.count; index++)
        sum[index] =
            (struct summand){columns[measure->places[index]],
                             (int64_t)bound_sign(bound) * measure->linear.parts[index].coefficient};
    return measure->linear.count;
}

static bool follows_from_intervals(const struct element *element, const struct terms *terms,
                                   uint32_t bound)
{
    const struct measure *measure = site_measure(element->site, bound / 2);
    wide_signed sum = 0;
    for (uint32_t index = 0; index < measure->linear.count; index++) {
        int32_t factor = bound_sign(bound) * measure->linear.parts[index].coefficient;
        uint32_t single = 2 * measure->places[index] + (factor < 0);
        wide_signed ceiling = template_ceiling(&site_measure(element->site, single / 2)->linear,
                                               terms, bound_sign(single));
        sum += ABS(factor) * MIN(element->bounds[single].limit, ceiling);
    }
    return measure->linear.count > 1 && sum <= element->bounds[bound].limit;
}

static bool follows_from_congruences(const struct element *element, uint32_t index)
{
    const struct measure *measure = site_measure(element->site, index);
    wide_bits modulus = 0;
    for (uint32_t part = 0; part < measure->linear.count; part++)
        modulus =
            wide_gcd(modulus, wide_magnitude(element->congruences[measure->places[part]].modulus *
                                             measure->linear.parts[part].coefficient));
    return measure->linear.count > 1 && modulus == (wide_bits)element->congruences[index].modulus;
}

static bool is_fixed(const struct element *element, size_t index)
{
    return element->bounds[2 * index].limit == -element->bounds[2 * index + 1].limit;
}

/* Remainders are costly for the solver, so none is stated that another fact on the pair covers. */
static bool follows_from_pair(const struct element *element, uint32_t index)
{
    const struct linear *own = &site_measure(element->site, index)->linear;
    for (uint32_t other = 0; own->count == 2 && other < element->site->measures->len; other++) {
        const struct linear *pair = &site_measure(element->site, other)->linear;
        if (pair->count != 2 || pair->parts[0].variable != own->parts[0].variable ||
            pair->parts[1].variable != own->parts[1].variable)
            continue;
        bool has_same_parity = (pair->parts[0].coefficient - own->parts[0].coefficient) % 2 == 0 &&
                               (pair->parts[1].coefficient - own->parts[1].coefficient) % 2 == 0;
        if (is_fixed(element, other) ||
            (other < index && has_same_parity && element->congruences[index].modulus == 2 &&
             element->congruences[other].modulus % 2 == 0))
            return true;
    }
    return false;
}

static void measure_facts(const struct element *element, struct terms *terms, uint32_t index,
                          GArray *facts)
{
    struct quantity quantity = site_measure(element->site, index)->quantity;
    const struct bound *bounds = &element->bounds[2 * (size_t)index];
    struct congruence congruence = element->congruences[index];
    bool is_needed[2];
    for (uint32_t side = 0; side < 2; side++)
        is_needed[side] = bounds[side].limit < UNLIMITED &&
                          !follows_from_intervals(element, terms, 2 * index + side);
    if (is_fixed(element, index)) {
        if (is_needed[0] || is_needed[1])
            term_array_add(facts,
                           term_equal_constant(terms, quantity.term, (wide_bits)bounds[0].limit));
        return;
    }
    for (uint32_t side = 0; side < 2; side++)
        if (is_needed[side])
            term_array_add(facts,
                           quantity_at_most(terms, quantity, bound_sign(side), bounds[side].limit));
    if (congruence.modulus != 1 && !follows_from_congruences(element, index) &&
        !follows_from_pair(element, index))
        term_array_add(facts, congruence_fact(terms, quantity.term, quantity.is_signed,
                                              congruence.modulus, congruence.residue));
}

void element_facts(const struct element *element, struct terms *terms, GArray *facts)
{
    for (uint32_t index = 0; index < element->site->measures->len; index++)
        measure_facts(element, terms, index, facts);
}

term_id element_formula(const struct element *element, struct terms *terms)
{
    g_autoptr(GArray) facts = term_array_new();
    element_facts(element, terms, facts);
    term_id formula = cell_condition(element->site, terms, element->cell);
    FOR_EACH(term_id, fact, facts)
        formula = term_and(terms, formula, *fact);
    return formula;
}

static bool follows_from_others(const struct element *element, const struct terms *terms,
                                uint32_t bound, struct budget *budget)
{
    const struct site *site = element->site;
    struct simplex *simplex = simplex_new(budget);
    g_autofree uint32_t *columns = g_new(uint32_t, site->variables->len);
    for (guint index = 0; index < site->variables->len; index++) {
        const struct linear *single = &site_measure(site, index)->linear;
        columns[index] = simplex_add_column(simplex, -template_ceiling(single, terms, -1),
                                            template_ceiling(single, terms, 1), 0);
    }
    struct summand sum[TEMPLATE_SIZE];
    for (uint32_t other = 0; other < bound_count(element); other++)
        if (other != bound && element->bounds[other].limit < UNLIMITED)
            simplex_add_row(simplex, sum, bound_sum(site, other, columns, sum), -UNLIMITED,
                            element->bounds[other].limit);
    wide_signed limit;
    bool is_bounded = simplex_maximise(simplex, sum, bound_sum(site, bound, columns, sum), &limit);
    simplex_free(simplex);
    return is_bounded && limit <= element->bounds[bound].limit;
}

void element_minimise(struct element *element, const struct terms *terms, struct budget *budget)
{
    struct bound *bounds = element->bounds;
    uint32_t first = 2 * element->site->variables->len;
    for (uint32_t index = first / 2; index < element->site->measures->len; index++)
        if (!element->congruences[index].modulus || follows_from_pair(element, index))
            element->congruences[index].modulus = 1;
    for (uint32_t bound = first; bound < bound_count(element); bound++)
        if (follows_from_intervals(element, terms, bound))
            bounds[bound].limit = UNLIMITED;
    /* Equalities say the most, so they are the last to go. */
    for (int equalities = 0; equalities < 2; equalities++)
        for (uint32_t bound = bound_count(element); bound-- > first;)
            if (bounds[bound].limit < UNLIMITED &&
                (equalities || bounds[bound].limit != -bounds[bound ^ 1].limit) &&
                follows_from_others(element, terms, bound, budget))
                bounds[bound].limit = UNLIMITED;
}
