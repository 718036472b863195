/* Bit-blasting cannot show that one polynomial equality follows from others; dividing it by them
 * can. */
#include "analysis/smt/lemmas.h"
#include "analysis/smt/ring.h"

enum {
    MOST_EQUATIONS = 48, /* true ones, and likewise false ones */
    MOST_LEMMAS = 6,
    MOST_EXPANSIONS = 600, /* nodes visited for one equality */
    LARGEST_SPLIT_DIVISOR = 4,
    STEPS_PER_WORK = 32
};

/* The later kinds are likelier to hold in a model by accident. */
enum kind_of_equality {
    EQUALITY_OF_PRODUCTS,
    EQUALITY_OF_SUMS,
    EQUALITY_UNSTATED,
    EQUALITY_TO_CONSTANT
};

/* Where `premise` and `equality` hold, `zero` is 0. */
struct equation {
    term_id equality, premise;
    GArray *zero;
    bool is_left_out;
};

/* A combination of equations that serves to rewrite others. */
struct rule {
    GArray *zero;
    term_id solved;
    uint64_t sources; /* one bit for each equation */
};

struct algebra {
    struct terms *terms;
    const struct sketch *sketch;
    /* Equalities, by their truth in the model. */
    GArray *holding, *failing;
    struct ring ring;
    term_id premise;
    uint32_t expansions;
};

static void add_equality(struct algebra *algebra, GArray *equalities, term_id equality)
{
    if (equalities->len < MOST_EQUATIONS && term_get(algebra->terms, equality).op == TERM_EQUAL)
        term_array_add(equalities, equality);
}

/* A loop's counter meets its limit, though no equality says so. */
static void add_tight_order(struct algebra *algebra, const struct term *node)
{
    struct terms *terms = algebra->terms;
    wide_bits gap = (sketch_value(algebra->sketch, node->operands[1]) -
                     sketch_value(algebra->sketch, node->operands[0])) &
                    wide_mask(term_width(terms, node->operands[0]));
    if (gap <= 1)
        add_equality(
            algebra, algebra->holding,
            term_equal(terms, term_add_constant(terms, node->operands[0], gap), node->operands[1]));
}

/* Relates a quotient to its dividend; for a small divisor, by the remainder that the model has. */
static void add_quotient(struct algebra *algebra, term_id quotient, term_id dividend,
                         term_id divisor, bool is_signed)
{
    struct terms *terms = algebra->terms;
    uint32_t width = term_width(terms, quotient);
    term_id rest = term_remainder(terms, dividend, divisor, is_signed);
    if (term_is_constant(terms, divisor) && term_value(terms, divisor) <= LARGEST_SPLIT_DIVISOR)
        rest =
            term_constant(terms, width,
                          sketch_value(algebra->sketch, dividend) -
                              sketch_value(algebra->sketch, quotient) * term_value(terms, divisor));
    add_equality(algebra, algebra->holding,
                 term_equal(terms, dividend,
                            term_add(terms, term_multiply(terms, quotient, divisor), rest)));
}

static void add_unstated(struct algebra *algebra, term_id term)
{
    struct terms *terms = algebra->terms;
    struct term node = term_get(terms, term);
    struct term inner = term_get(terms, node.operands[0]);
    if (node.op == TERM_LESS)
        add_tight_order(algebra, &node);
    else if (node.op == TERM_DIVIDE)
        add_quotient(algebra, term, node.operands[0], node.operands[1], node.value);
    else if (node.op == TERM_EXTEND && inner.op == TERM_EXTRACT &&
             inner.value + inner.width == node.width &&
             term_width(terms, inner.operands[0]) == node.width)
        add_quotient(algebra, term, inner.operands[0],
                     term_constant(terms, node.width, (wide_bits)1 << inner.value), false);
}

static enum kind_of_equality kind_of(const struct terms *terms, const struct term *node)
{
    if (node->flags & TERM_HAS_NONLINEAR)
        return EQUALITY_OF_PRODUCTS;
    return term_is_constant(terms, node->operands[1]) ? EQUALITY_TO_CONSTANT : EQUALITY_OF_SUMS;
}

static void gather_equalities(struct algebra *algebra, const GArray *declared)
{
    for (enum kind_of_equality kind = 0; kind <= EQUALITY_TO_CONSTANT; kind++) {
        for (guint index = declared->len; index-- > 0;) {
            term_id term = term_array_at(declared, index);
            struct term node = term_get(algebra->terms, term);
            if (kind == EQUALITY_UNSTATED)
                add_unstated(algebra, term);
            else if (node.op == TERM_EQUAL && kind_of(algebra->terms, &node) == kind)
                add_equality(algebra,
                             sketch_value(algebra->sketch, term) ? algebra->holding
                                                                 : algebra->failing,
                             term);
        }
    }
}

static void require(struct algebra *algebra, term_id condition)
{
    algebra->premise = term_and(algebra->terms, algebra->premise, condition);
}

/* Widening goes through arithmetic only where that does not wrap. */
static bool is_transparent(struct algebra *algebra, struct term node, bool is_signed)
{
    if (node.op < TERM_ADD || node.op > TERM_MULTIPLY)
        return false;
    if (node.width >= algebra->ring.width)
        return true;
    node.op += TERM_ADD_FITS - TERM_ADD;
    node.width = 1;
    node.value = is_signed;
    if (!sketch_fold(algebra->sketch, &node))
        return false;
    require(algebra,
            term_fits(algebra->terms, node.op, node.operands[0], node.operands[1], is_signed));
    return true;
}

/* The term, resized to the ring's width, on the model's side of each choice. */
static GArray *expand(struct algebra *algebra, term_id term, bool is_signed)
{
    struct ring *ring = &algebra->ring;
    struct term node = term_get(algebra->terms, term);
    ring->has_overflowed |= ++algebra->expansions > MOST_EXPANSIONS;
    if (ring->has_overflowed)
        return ring_zero();
    bool is_wide = node.width >= ring->width;
    if (node.op == TERM_IF && term_map_get(&algebra->sketch->index, term)) {
        bool is_taken = sketch_value(algebra->sketch, node.operands[0]);
        require(algebra, is_taken ? node.operands[0] : term_not(algebra->terms, node.operands[0]));
        return expand(algebra, node.operands[is_taken ? 1 : 2], is_signed);
    }
    if (node.op == TERM_EXTEND && (is_wide || is_signed || !node.value))
        return expand(algebra, node.operands[0], node.value);
    if (node.op == TERM_EXTRACT && !node.value && is_wide)
        return expand(algebra, node.operands[0], is_signed);
    GArray *sum = ring_zero();
    if (!is_transparent(algebra, node, is_signed)) {
        term_id atom = term_resize(algebra->terms, term, ring->width, is_signed);
        bool is_constant = term_is_constant(algebra->terms, atom);
        ring_add_term(ring, sum, is_constant ? term_value(algebra->terms, atom) : 1,
                      is_constant ? NO_TERM : atom);
        return sum;
    }
    g_autoptr(GArray) left = expand(algebra, node.operands[0], is_signed);
    g_autoptr(GArray) right = expand(algebra, node.operands[1], is_signed);
    if (node.op == TERM_MULTIPLY) {
        ring_add_product(ring, sum, left, right);
    } else {
        ring_add_scaled(ring, sum, 1, left);
        ring_add_scaled(ring, sum, node.op == TERM_ADD ? 1 : ~(wide_bits)0, right);
    }
    return sum;
}

static struct equation equation_of(struct algebra *algebra, term_id equality)
{
    struct term node = term_get(algebra->terms, equality);
    bool is_signed = term_prefers_signed(algebra->terms, node.operands[0]);
    algebra->premise = TERM_TRUE;
    algebra->expansions = 0;
    algebra->ring.has_overflowed = false;
    GArray *zero = expand(algebra, node.operands[0], is_signed);
    g_autoptr(GArray) right = expand(algebra, node.operands[1], is_signed);
    ring_add_scaled(&algebra->ring, zero, ~(wide_bits)0, right);
    algebra->ring.steps += 8 * (uint64_t)algebra->expansions;
    return (struct equation){equality, algebra->premise, zero, algebra->ring.has_overflowed};
}

static void clear_equation(void *equation)
{
    g_array_unref(((struct equation *)equation)->zero);
}

static void clear_rule(void *rule)
{
    g_array_unref(((struct rule *)rule)->zero);
}

/* Solved rules go first and once, as none mentions what an earlier one solved. */
static struct rule rewrite(struct ring *ring, const GArray *zero, const GArray *rules)
{
    struct rule result = {.zero = g_array_copy((GArray *)zero)};
    ring->has_overflowed = false;
    FOR_EACH(struct rule, rule, rules)
        if (rule->solved && ring_reduce(ring, result.zero, rule->zero, rule->solved))
            result.sources |= rule->sources;
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH(struct rule, rule, rules) {
            if (!rule->solved && ring_reduce(ring, result.zero, rule->zero, NO_TERM)) {
                result.sources |= rule->sources;
                changed = true;
            }
        }
    }
    return result;
}

/* The equations that can be solved make the first rules, so that the others are free of those. */
static GArray *make_rules(struct ring *ring, const GArray *equations, uint64_t chosen)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(struct rule));
    g_array_set_clear_func(rules, clear_rule);
    for (int pass = 0; pass < 3; pass++) {
        for (guint index = 0; index < equations->len; index++) {
            const struct equation *equation = &g_array_index(equations, struct equation, index);
            if (!(chosen >> index & 1) || equation->is_left_out)
                continue;
            struct rule rule = rewrite(ring, equation->zero, rules);
            rule.sources |= UINT64_C(1) << index;
            rule.solved = pass < 2 ? ring_solvable(rule.zero) : NO_TERM;
            bool is_constant =
                !rule.zero->len || !g_array_index(rule.zero, struct summand, 0).degree;
            if (ring->has_overflowed || is_constant || (pass < 2 && !rule.solved)) {
                clear_rule(&rule);
                continue;
            }
            g_array_append_val(rules, rule);
            chosen &= ~(UINT64_C(1) << index);
        }
    }
    return rules;
}

/* Whether the goal reduces to 0, and by which equations. */
static bool follows(struct ring *ring, const struct equation *goal, const GArray *rules,
                    uint64_t *sources)
{
    struct rule rest = rewrite(ring, goal->zero, rules);
    bool is_zero = !rest.zero->len && !ring->has_overflowed;
    if (is_zero)
        *sources = rest.sources;
    clear_rule(&rest);
    return is_zero;
}

/* The fewer its premises, the more models a lemma rules out. */
static term_id make_lemma(struct algebra *algebra, const struct equation *goal,
                          const GArray *equations, uint64_t sources)
{
    struct terms *terms = algebra->terms;
    for (guint index = equations->len; index-- > 0;) {
        if (!(sources >> index & 1))
            continue;
        g_autoptr(GArray) rules =
            make_rules(&algebra->ring, equations, sources & ~(UINT64_C(1) << index));
        follows(&algebra->ring, goal, rules, &sources);
    }
    term_id premise = goal->premise;
    for (guint index = 0; index < equations->len; index++) {
        const struct equation *equation = &g_array_index(equations, struct equation, index);
        if (sources >> index & 1)
            premise =
                term_and(terms, premise, term_and(terms, equation->premise, equation->equality));
    }
    return term_implies(terms, premise, goal->equality);
}

static uint32_t width_compared(const struct terms *terms, term_id equality)
{
    return term_width(terms, term_get(terms, equality).operands[0]);
}

static void reason_at_width(struct algebra *algebra, uint32_t width, GArray *lemmas)
{
    algebra->ring.width = width;
    g_autoptr(GArray) equations = g_array_new(FALSE, FALSE, sizeof(struct equation));
    g_array_set_clear_func(equations, clear_equation);
    FOR_EACH(term_id, equality, algebra->holding) {
        struct equation equation = equation_of(algebra, *equality);
        g_array_append_val(equations, equation);
    }
    g_autoptr(GArray) rules = make_rules(&algebra->ring, equations, UINT64_MAX);
    FOR_EACH(term_id, equality, algebra->failing) {
        if (width_compared(algebra->terms, *equality) != width || lemmas->len >= MOST_LEMMAS)
            continue;
        struct equation goal = equation_of(algebra, *equality);
        uint64_t sources = 0;
        if (!goal.is_left_out && follows(&algebra->ring, &goal, rules, &sources))
            term_array_add(lemmas, make_lemma(algebra, &goal, equations, sources));
        clear_equation(&goal);
    }
}

static bool has_wrong_product(const struct sketch *sketch)
{
    FOR_EACH(term_id, term, sketch->wrong)
        if (term_get(sketch->terms, *term).op == TERM_MULTIPLY)
            return true;
    return false;
}

void algebra_lemmas(const struct sketch *sketch, struct budget *budget, GArray *lemmas)
{
    g_autoptr(GArray) holding = term_array_new();
    g_autoptr(GArray) failing = term_array_new();
    struct algebra algebra = {
        .terms = sketch->terms, .sketch = sketch, .holding = holding, .failing = failing};
    if (has_wrong_product(sketch))
        gather_equalities(&algebra, sketch->declared);
    bool is_done[UINT8_MAX + 1] = {false};
    FOR_EACH(term_id, equality, failing) {
        uint32_t width = width_compared(sketch->terms, *equality);
        if (!is_done[width])
            reason_at_width(&algebra, width, lemmas);
        is_done[width] = true;
    }
    budget_spend(budget, algebra.ring.steps / STEPS_PER_WORK);
}
