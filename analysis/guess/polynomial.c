/* Variables are taken from the smallest up. Each is either a polynomial in the free ones before it,
   which is the form that solvers and readers like best, or becomes free too. Relations among the
   free ones come from the Buchberger-Moeller algorithm, so none is a multiple of another. */
#include "analysis/guess/polynomial.h"

#include "analysis/guess/evaluator.h"
#include "analysis/guess/field.h"

enum {
    MOST_VARIABLES = 14,
    MOST_POINTS = 240,
    MOST_MONOMIALS = 130,
    HIGHEST_DEGREE = 6,
    MOST_SUMMANDS = 7,      /* a longer fit is likely an accident */
    SPARE_POINTS = 4,       /* beyond the number of monomials, so that a fit is no accident */
    LARGEST_VALUE = 1 << 28 /* larger ones may have wrapped */
};

struct unknown {
    term_id term;
    uint32_t leaf;
    uint64_t size; /* the bits of all its values */
    uint64_t values[MOST_POINTS];
};

struct monomial {
    uint8_t exponents[MOST_VARIABLES];
    uint8_t degree;
};

struct fitter {
    struct terms *terms;
    struct budget *budget;
    GArray *unknowns;
    uint32_t point_count;
    uint32_t free[MOST_VARIABLES], free_count;
    struct basis *basis;
    GArray *standard;           /* the monomials in the basis */
    GArray *solved, *relations; /* of term_id */
    bool is_nonlinear;
};

static struct unknown *unknown_at(const struct fitter *fitter, uint32_t index)
{
    return &g_array_index(fitter->unknowns, struct unknown, index);
}

static wide_signed value_in(const struct terms *terms, const struct unknown *unknown,
                            const struct sample *sample)
{
    wide_bits bits = sample->values[unknown->leaf];
    uint32_t width = term_width(terms, unknown->term);
    /* In a ring, a wide unsigned value just below 0 is as good as negative. */
    return width >= 32 || term_prefers_signed(terms, unknown->term) ? wide_sign_extend(bits, width)
                                                                    : (wide_signed)bits;
}

static void add_point(struct fitter *fitter, const struct sample *sample)
{
    FOR_EACH(struct unknown, unknown, fitter->unknowns) {
        wide_signed value = value_in(fitter->terms, unknown, sample);
        if (value > LARGEST_VALUE || value < -LARGEST_VALUE)
            return;
        unknown->values[fitter->point_count] = field_element((int64_t)value);
    }
    for (uint32_t point = 0; point < fitter->point_count; point++) {
        bool is_same = true;
        FOR_EACH(struct unknown, unknown, fitter->unknowns)
            is_same &= unknown->values[point] == unknown->values[fitter->point_count];
        if (is_same)
            return;
    }
    FOR_EACH(struct unknown, unknown, fitter->unknowns)
        unknown->size += g_bit_storage((gulong)ABS(value_in(fitter->terms, unknown, sample)));
    fitter->point_count++;
}

static int compare_sizes(const void *left, const void *right)
{
    const struct unknown *first = left;
    const struct unknown *second = right;
    return (first->size > second->size) - (first->size < second->size);
}

static void gather(struct fitter *fitter, const struct model *model, const GArray *leaves,
                   const GPtrArray *samples)
{
    for (uint32_t leaf = 0; leaf < leaves->len && fitter->unknowns->len < MOST_VARIABLES; leaf++) {
        struct unknown unknown = {.term = term_array_at(leaves, leaf), .leaf = leaf};
        const struct state_variable *variable = model_variable(model, unknown.term);
        if (variable && variable->role == ROLE_VALUE && !variable->is_float &&
            term_width(model->terms, unknown.term) > 1)
            g_array_append_val(fitter->unknowns, unknown);
    }
    /* Striding through the samples takes points from many runs. */
    uint32_t stride = 1 + samples->len / MOST_POINTS;
    for (uint32_t start = 0; start < stride; start++)
        for (uint32_t index = start; index < samples->len && fitter->point_count < MOST_POINTS;
             index += stride)
            add_point(fitter, g_ptr_array_index(samples, index));
    budget_spend(fitter->budget, (uint64_t)samples->len * 4);
    g_array_sort(fitter->unknowns, compare_sizes);
}

static term_id monomial_term(const struct fitter *fitter, const struct monomial *monomial,
                             uint32_t width)
{
    struct terms *terms = fitter->terms;
    term_id product = term_constant(terms, width, 1);
    for (uint32_t index = 0; index < fitter->unknowns->len; index++) {
        term_id factor = unknown_at(fitter, index)->term;
        for (int power = 0; power < monomial->exponents[index]; power++)
            product = term_multiply(
                terms, product,
                term_resize(terms, factor, width, term_prefers_signed(terms, factor)));
    }
    return product;
}

static uint32_t monomial_width(const struct fitter *fitter, const struct monomial *monomial)
{
    uint32_t width = 32;
    for (uint32_t index = 0; index < fitter->unknowns->len; index++)
        if (monomial->exponents[index])
            width = MAX(width, term_width(fitter->terms, unknown_at(fitter, index)->term));
    return width;
}

/* States the monomial in terms of the standard ones, if it can. */
static bool relate(struct fitter *fitter, const struct monomial *monomial, const uint64_t *values,
                   GArray *facts)
{
    struct terms *terms = fitter->terms;
    int64_t coefficients[MOST_MONOMIALS + 1];
    if (!basis_relate(fitter->basis, values, coefficients))
        return false;
    const struct monomial *standard = (const struct monomial *)(void *)fitter->standard->data;
    uint32_t count = fitter->standard->len;
    uint32_t width = monomial_width(fitter, monomial);
    uint32_t summands = 0;
    for (uint32_t index = 0; index < count; index++) {
        summands += coefficients[index] != 0;
        if (coefficients[index])
            width = MAX(width, monomial_width(fitter, &standard[index]));
    }
    if (summands > MOST_SUMMANDS)
        return false;
    term_id sum = term_constant(terms, width, 0);
    for (uint32_t index = count; index-- > 0;) {
        if (!coefficients[index])
            continue;
        term_id part =
            term_multiply(terms, monomial_term(fitter, &standard[index], width),
                          term_constant(terms, width, (wide_bits)ABS(coefficients[index])));
        sum = (coefficients[index] < 0 ? term_add : term_subtract)(terms, sum, part);
        fitter->is_nonlinear |= standard[index].degree > 1;
    }
    term_id scaled = term_multiply(terms, monomial_term(fitter, monomial, width),
                                   term_constant(terms, width, (wide_bits)coefficients[count]));
    term_array_add(facts, term_equal(terms, scaled, sum));
    return true;
}

static void monomial_values(const struct fitter *fitter, const struct monomial *monomial,
                            uint64_t *values)
{
    for (uint32_t point = 0; point < fitter->point_count; point++)
        values[point] = 1;
    for (uint32_t index = 0; index < fitter->unknowns->len; index++)
        for (int power = 0; power < monomial->exponents[index]; power++)
            for (uint32_t point = 0; point < fitter->point_count; point++)
                values[point] =
                    field_multiply(values[point], unknown_at(fitter, index)->values[point]);
}

static bool is_multiple(const struct monomial *monomial, const GArray *leading)
{
    FOR_EACH(struct monomial, divisor, leading) {
        bool divides = true;
        for (uint32_t index = 0; index < MOST_VARIABLES; index++)
            divides &= divisor->exponents[index] <= monomial->exponents[index];
        if (divides)
            return true;
    }
    return false;
}

static void add_monomial(struct fitter *fitter, const struct monomial *monomial, GArray *leading)
{
    uint64_t values[MOST_POINTS];
    if (is_multiple(monomial, leading))
        return;
    monomial_values(fitter, monomial, values);
    if (basis_add(fitter->basis, values)) {
        g_array_append_vals(fitter->standard, monomial, 1);
        return;
    }
    g_array_append_vals(leading, monomial, 1);
    /* A high power of one variable only says that it has had few values. */
    bool is_power = false;
    for (uint32_t index = 0; index < MOST_VARIABLES; index++)
        is_power |= monomial->degree > 2 && monomial->exponents[index] == monomial->degree;
    if (!is_power)
        relate(fitter, monomial, values, fitter->relations);
}

/* Each standard monomial of one degree, times each free variable from its last one on, gives every
   monomial of the next degree once. */
static void build_basis(struct fitter *fitter)
{
    uint32_t capacity = MIN(MOST_MONOMIALS, fitter->point_count - SPARE_POINTS);
    g_autoptr(GArray) leading = g_array_new(FALSE, FALSE, sizeof(struct monomial));
    basis_free(fitter->basis);
    fitter->basis = basis_new(fitter->point_count, capacity, fitter->budget);
    g_array_set_size(fitter->standard, 0);
    g_array_set_size(fitter->relations, 0);
    add_monomial(fitter, &(struct monomial){0}, leading);
    for (uint32_t position = 0; position < fitter->standard->len; position++) {
        struct monomial lower = g_array_index(fitter->standard, struct monomial, position);
        uint32_t first = fitter->free_count;
        while (first > 0 && !lower.exponents[fitter->free[first - 1]])
            first--;
        for (uint32_t index = MAX(first, 1) - 1; index < fitter->free_count; index++) {
            if (lower.degree == HIGHEST_DEGREE || fitter->standard->len == capacity)
                return;
            struct monomial higher = lower;
            higher.exponents[fitter->free[index]]++;
            higher.degree++;
            add_monomial(fitter, &higher, leading);
        }
    }
}

static void fit(struct fitter *fitter)
{
    build_basis(fitter);
    for (uint32_t index = 0; index < fitter->unknowns->len; index++) {
        struct monomial alone = {.degree = 1};
        alone.exponents[index] = 1;
        if (relate(fitter, &alone, unknown_at(fitter, index)->values, fitter->solved))
            continue;
        fitter->free[fitter->free_count++] = index;
        build_basis(fitter);
    }
}

static bool always_holds(const struct terms *terms, term_id fact, const GArray *leaves,
                         const GPtrArray *samples, struct budget *budget)
{
    struct evaluator evaluator;
    evaluator_init(&evaluator, terms);
    bool holds = samples->len > 0;
    for (uint32_t index = 0; holds && index < samples->len; index++) {
        evaluator_load(&evaluator, leaves,
                       ((const struct sample *)g_ptr_array_index(samples, index))->values);
        holds = evaluator_value(&evaluator, fact);
    }
    budget_spend(budget, evaluator.steps / 8);
    evaluator_release(&evaluator);
    return holds;
}

/* That a variable which the program halves is a power of two, or 0. */
static term_id stays_even(struct terms *terms, term_id compound)
{
    struct term node = term_get(terms, compound);
    term_id value = node.operands[0];
    if ((node.op != TERM_EXTRACT || !node.value) && node.op != TERM_DIVIDE)
        return NO_TERM;
    return term_equal_constant(
        terms, term_and(terms, value, term_add_constant(terms, value, ~(wide_bits)0)), 0);
}

void polynomial_statements(struct terms *terms, const struct words *words, const GPtrArray *samples,
                           struct budget *budget, GArray *facts)
{
    FOR_EACH(term_id, atom, words->atoms)
        if (term_get(terms, *atom).op == TERM_EQUAL &&
            term_get(terms, *atom).flags & TERM_HAS_NONLINEAR &&
            always_holds(terms, *atom, words->leaves, samples, budget))
            term_array_add(facts, *atom);
    FOR_EACH(term_id, compound, words->compounds) {
        term_id fact = stays_even(terms, *compound);
        if (fact && always_holds(terms, fact, words->leaves, samples, budget))
            term_array_add(facts, fact);
    }
}

void polynomial_equalities(const struct model *model, const GArray *leaves,
                           const GPtrArray *samples, struct budget *budget, GArray *facts)
{
    g_autoptr(GArray) unknowns = g_array_new(FALSE, FALSE, sizeof(struct unknown));
    g_autoptr(GArray) standard = g_array_new(FALSE, FALSE, sizeof(struct monomial));
    g_autoptr(GArray) solved = term_array_new();
    g_autoptr(GArray) relations = term_array_new();
    struct fitter fitter = {.terms = model->terms,
                            .budget = budget,
                            .unknowns = unknowns,
                            .standard = standard,
                            .solved = solved,
                            .relations = relations};
    gather(&fitter, model, leaves, samples);
    if (unknowns->len < 2 || fitter.point_count < 2 * SPARE_POINTS)
        return;
    fit(&fitter);
    basis_free(fitter.basis);
    if (fitter.is_nonlinear || relations->len) {
        g_array_append_vals(facts, solved->data, solved->len);
        g_array_append_vals(facts, relations->data, relations->len);
    }
}
