#include "analysis/guess/region.h"

#include "analysis/guess/hull.h"

#define UNBOUNDED ((wide_signed)1 << 100)

enum {
    MOST_LEAPS = 5,
    LARGEST_MODULUS = 1 << 16,
    UNDECIDED = 2
};

/* On a form or on its negation, so always from above. */
struct bound {
    wide_signed limit;
    uint32_t run; /* the first to reach it */
    uint8_t leaps;
    bool is_confirmed; /* another run reached it too */
};

struct congruence {
    wide_signed value, modulus; /* modulus 0 while there is one value */
};

struct region {
    const struct language *language;
    struct hull *hull;
    struct bound *bounds;           /* for each form, upper and then lower */
    struct congruence *congruences; /* by variable */
    uint8_t *truths;                /* by atom: 0, 1 or UNDECIDED */
};

static const struct form *form_of(const struct language *language, uint32_t bound)
{
    return &g_array_index(language->forms, struct form, bound / 2);
}

static wide_signed height(const struct language *language, uint32_t bound, const wide_signed *point)
{
    const struct form *form = form_of(language, bound);
    wide_signed value = point[form->first];
    if (form->sign)
        value += form->sign > 0 ? point[form->second] : -point[form->second];
    return bound % 2 ? -value : value;
}

struct region *region_new(const struct language *language, const wide_signed *point, uint32_t run)
{
    struct region *region = g_new(struct region, 1);
    region->language = language;
    region->hull = hull_new(language, point);
    region->bounds = g_new(struct bound, 2 * (gsize)language->forms->len);
    for (uint32_t index = 0; index < 2 * language->forms->len; index++)
        region->bounds[index] = (struct bound){.limit = height(language, index, point), .run = run};
    region->congruences = g_new(struct congruence, language->variable_count);
    for (uint32_t index = 0; index < language->variable_count; index++)
        region->congruences[index] = (struct congruence){.value = point[index]};
    region->truths = g_new(uint8_t, language->atoms->len);
    for (uint32_t index = 0; index < language->atoms->len; index++)
        region->truths[index] = (uint8_t)point[g_array_index(language->atoms, uint32_t, index)];
    return region;
}

void region_free(struct region *region)
{
    hull_free(region->hull);
    g_free(region->bounds);
    g_free(region->congruences);
    g_free(region->truths);
    g_free(region);
}

/* The greatest value that the quantity, or its negation, can have. */
static wide_signed type_limit(const struct language *language, uint32_t index, bool is_negated)
{
    const struct quantity *quantity = language_quantity(language, index);
    wide_signed greatest =
        (wide_signed)wide_mask(term_width(language->terms, quantity->term) - quantity->is_signed);
    if (!is_negated)
        return greatest;
    return quantity->is_signed ? greatest + 1 : 0;
}

/* The first round limit at or above `value`. A variable stops at the program's constants; a pair
   only around 0, and then a difference at the greatest of them and a sum at the end of its type. */
static wide_signed round_up(const struct language *language, uint32_t bound, wide_signed value,
                            uint32_t leaps)
{
    const struct form *form = form_of(language, bound);
    const GArray *constants = language->constants;
    bool is_lower = bound % 2;
    if (form->sign) {
        wide_signed last = type_limit(language, form->first, is_lower);
        if (value <= 1)
            return MAX(value, -1);
        if (form->sign < 0)
            last = g_array_index(constants, wide_signed, constants->len - 1);
        return value <= last ? last : UNBOUNDED;
    }
    for (uint32_t index = 0; index < constants->len; index++) {
        wide_signed constant =
            is_lower ? -g_array_index(constants, wide_signed, constants->len - 1 - index)
                     : g_array_index(constants, wide_signed, index);
        bool is_landmark = constant == 0 || index + 1 == constants->len;
        if (constant >= value && (leaps < MOST_LEAPS || is_landmark))
            return constant;
    }
    return UNBOUNDED;
}

static bool raise_bound(struct region *region, uint32_t index, wide_signed value, uint32_t run)
{
    struct bound *bound = &region->bounds[index];
    if (value <= bound->limit) {
        bound->is_confirmed |= value == bound->limit && run != bound->run;
        return false;
    }
    bound->limit = run ? value : round_up(region->language, index, value, bound->leaps++);
    bound->run = run;
    bound->is_confirmed = false;
    return true;
}

static bool widen_congruence(struct congruence *congruence, wide_signed value)
{
    wide_signed before = congruence->modulus;
    if (before != 1)
        congruence->modulus = wide_gcd(value - congruence->value, before);
    return congruence->modulus != before;
}

bool region_add(struct region *region, const wide_signed *point, uint32_t run)
{
    const struct language *language = region->language;
    bool grew = hull_add(region->hull, point);
    for (uint32_t index = 0; index < 2 * language->forms->len; index++)
        grew |= raise_bound(region, index, height(language, index, point), run);
    for (uint32_t index = 0; index < language->variable_count; index++)
        grew |= widen_congruence(&region->congruences[index], point[index]);
    for (uint32_t index = 0; index < language->atoms->len; index++) {
        if (region->truths[index] == !point[g_array_index(language->atoms, uint32_t, index)]) {
            region->truths[index] = UNDECIDED;
            grew = true;
        }
    }
    return grew;
}

void region_settle(struct region *region)
{
    for (uint32_t index = 0; index < 2 * region->language->forms->len; index++) {
        struct bound *bound = &region->bounds[index];
        if (!bound->is_confirmed)
            bound->limit = round_up(region->language, index, bound->limit, 0);
    }
}

static bool is_constant(const struct region *region, uint32_t quantity)
{
    return quantity < region->language->variable_count && !region->congruences[quantity].modulus &&
           hull_determines(region->hull, quantity);
}

/* What the type and the region's bounds on single variables say of a quantity or its negation. */
static wide_signed known_limit(const struct region *region, uint32_t quantity, bool is_negated)
{
    wide_signed limit = type_limit(region->language, quantity, is_negated);
    if (quantity >= region->language->variable_count)
        return limit;
    if (is_constant(region, quantity))
        return (is_negated ? -1 : 1) * region->congruences[quantity].value;
    return MIN(limit, region->bounds[2 * quantity + is_negated].limit);
}

static bool is_redundant(const struct region *region, uint32_t index)
{
    const struct form *form = form_of(region->language, index);
    wide_signed limit = region->bounds[index].limit;
    bool is_lower = index % 2;
    if (!form->sign)
        return is_constant(region, form->first) ||
               limit >= type_limit(region->language, form->first, is_lower);
    return limit >= known_limit(region, form->first, is_lower) +
                        known_limit(region, form->second, is_lower == (form->sign > 0));
}

/* left <= right, or the reverse. A constant is below the greatest of its type. */
static term_id ordered(struct terms *terms, term_id left, term_id right, bool is_reversed,
                       bool is_signed)
{
    if (!is_reversed && term_is_constant(terms, right))
        return term_less(terms, left, term_add_constant(terms, right, 1), is_signed);
    return term_less_equal(terms, is_reversed ? right : left, is_reversed ? left : right,
                           is_signed);
}

static term_id bound_term(const struct language *language, uint32_t index, wide_signed limit)
{
    struct terms *terms = language->terms;
    const struct form *form = form_of(language, index);
    const struct quantity *first = language_quantity(language, form->first);
    const struct quantity *second = language_quantity(language, form->second);
    uint32_t width = term_width(terms, first->term);
    bool is_lower = index % 2;
    wide_bits constant = (wide_bits)(is_lower ? -limit : limit);
    if (!form->sign)
        return ordered(terms, first->term, term_constant(terms, width, constant), is_lower,
                       first->is_signed);
    bool are_alike =
        width == term_width(terms, second->term) && first->is_signed == second->is_signed;
    if (are_alike && form->sign < 0 && limit == 0)
        return ordered(terms, first->term, second->term, is_lower, first->is_signed);
    if (are_alike && form->sign < 0 && limit == -1)
        return term_not(terms,
                        ordered(terms, first->term, second->term, !is_lower, first->is_signed));
    width = MAX(width, term_width(terms, second->term)) > 32 ? 128 : 64;
    term_id left = term_resize(terms, first->term, width, first->is_signed);
    term_id right = term_resize(terms, second->term, width, second->is_signed);
    term_id value = (form->sign > 0 ? term_add : term_subtract)(terms, left, right);
    return ordered(terms, value, term_constant(terms, width, constant), is_lower, true);
}

static term_id congruence_term(const struct language *language, uint32_t variable,
                               const struct congruence *congruence)
{
    struct terms *terms = language->terms;
    const struct quantity *quantity = language_quantity(language, variable);
    uint32_t width = term_width(terms, quantity->term);
    wide_signed modulus = congruence->modulus;
    bool is_mask = !(modulus & (modulus - 1));
    if (modulus < 2 || (modulus > LARGEST_MODULUS && !is_mask) ||
        modulus > type_limit(language, variable, false))
        return TERM_TRUE;
    wide_signed rest = (congruence->value % modulus + modulus) % modulus;
    bool is_signed = quantity->is_signed && !is_mask;
    term_id remainder = term_remainder(terms, quantity->term,
                                       term_constant(terms, width, (wide_bits)modulus), is_signed);
    term_id fact = term_equal_constant(terms, remainder, (wide_bits)rest);
    if (!is_signed || !rest)
        return fact;
    return term_or(terms, fact, term_equal_constant(terms, remainder, (wide_bits)(rest - modulus)));
}

/* Whether the atom compares a variable with a constant, and the variable's bounds settle it. */
static bool is_settled(const struct region *region, term_id atom)
{
    const struct language *language = region->language;
    struct term node = term_get(language->terms, atom);
    if ((node.op != TERM_LESS && node.op != TERM_EQUAL) ||
        !term_is_constant(language->terms, node.operands[1]))
        return false;
    for (uint32_t index = 0; index < language->variable_count; index++) {
        const struct quantity *quantity = language_quantity(language, index);
        if (quantity->term != node.operands[0] ||
            (node.op == TERM_LESS && node.value != quantity->is_signed))
            continue;
        wide_signed constant =
            quantity_read(language->terms, quantity, term_value(language->terms, node.operands[1]));
        wide_signed least = -known_limit(region, index, true);
        wide_signed greatest = known_limit(region, index, false);
        return least == greatest || greatest < constant ||
               least >= constant + (node.op == TERM_EQUAL);
    }
    return false;
}

static void add_fact(GArray *facts, term_id fact)
{
    if (fact != TERM_TRUE)
        term_array_add(facts, fact);
}

void region_describe(const struct region *region, const struct region *context, GArray *facts)
{
    const struct language *language = region->language;
    if (!context || hull_size(region->hull) != hull_size(context->hull))
        for (uint32_t index = 0; index < hull_size(region->hull); index++)
            add_fact(facts, hull_equality(region->hull, index));
    for (uint32_t index = 0; index < 2 * language->forms->len; index++) {
        wide_signed limit = region->bounds[index].limit;
        if ((!context || limit < context->bounds[index].limit) && !is_redundant(region, index))
            add_fact(facts, bound_term(language, index, limit));
    }
    for (uint32_t index = 0; index < language->variable_count; index++) {
        const struct congruence *congruence = &region->congruences[index];
        if (!context || congruence->modulus != context->congruences[index].modulus)
            add_fact(facts, congruence_term(language, index, congruence));
    }
    for (uint32_t index = 0; index < language->atoms->len; index++) {
        uint8_t truth = region->truths[index];
        if (truth == UNDECIDED || (context && context->truths[index] == truth))
            continue;
        term_id atom =
            language_quantity(language, g_array_index(language->atoms, uint32_t, index))->term;
        if (!is_settled(region, atom))
            add_fact(facts, truth ? atom : term_not(language->terms, atom));
    }
}
