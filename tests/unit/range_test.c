/* Ranges are grown around random values. Every transfer function, and the evaluator on random
   terms, must keep what the terms' own evaluation gives on those values. */
#include "analysis/domain/evaluator.h"
#include "analysis/domain/transfer.h"
#include "analysis/term/walk.h"

enum {
    TRIALS = 6000,
    VARIABLES = 3,
    STEPS = 10
};

static const uint32_t widths[] = {1, 3, 8, 32, 64};

static uint32_t below(GRand *random, uint32_t limit)
{
    return (uint32_t)g_rand_int_range(random, 0, (gint32)limit);
}

static uint64_t random_bits(GRand *random, uint32_t width)
{
    uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    uint64_t power = (uint64_t)1 << below(random, width);
    uint64_t sign = (uint64_t)1 << (width - 1);
    uint64_t one = float_infinity(width) >> 1 & float_infinity(width);
    uint64_t choices[] = {bits,
                          bits % 9,
                          -(bits % 9),
                          power - bits % 2,
                          -power,
                          sign + 1 - bits % 3,
                          (float_infinity(width) + 1 - bits % 3) | (bits & sign),
                          (one + (bits >> (68 - MAX(width, 5)))) | (bits & sign)};
    return choices[below(random, G_N_ELEMENTS(choices))] & (uint64_t)wide_mask(width);
}

static struct range range_around(GRand *random, uint32_t width, uint64_t value)
{
    struct range range = range_constant(width, value);
    uint64_t stride = below(random, 2) ? 1 + below(random, 6) : random_bits(random, width);
    for (uint32_t count = below(random, 4); count > 0; count--) {
        uint64_t other = below(random, 3) ? value + stride * (below(random, 9) - (uint64_t)4)
                                          : random_bits(random, width);
        struct range more = range_constant(width, other);
        range = range_join(&range, &more);
    }
    g_assert_true(range_contains(&range, value));
    return range;
}

static void test_lattice(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) thresholds = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    g_array_set_size(thresholds, 1);
    for (int trial = 0; trial < TRIALS * 4; trial++) {
        uint32_t width = widths[below(random, G_N_ELEMENTS(widths))];
        uint64_t value = random_bits(random, width);
        uint64_t other = random_bits(random, width);
        g_array_index(thresholds, uint64_t, 0) = random_bits(random, width);
        struct range left = range_around(random, width, value);
        struct range right = range_around(random, width, value);
        struct range met = range_meet(&left, &right);
        g_assert_true(range_contains(&met, value) && range_covers(&left, &met));
        right = range_around(random, width, other);
        struct range widened = range_widen(&left, &right, thresholds);
        g_assert_true(range_covers(&widened, &left) && range_covers(&widened, &right));
        g_assert_true(range_contains(&widened, other));
        g_assert_true(!range_covers(&left, &right) || range_contains(&left, other));
        struct range rest = range_without(&left, other);
        g_assert_true(value == other || range_contains(&rest, value));
    }
}

/* The operator on fresh variables of random shapes. */
static struct term random_node(GRand *random, struct terms *terms, enum term_operator op)
{
    uint32_t width = widths[below(random, G_N_ELEMENTS(widths))];
    if (op >= TERM_FLOAT_ADD && op != TERM_FLOAT_FROM_INTEGER)
        width = 32 << below(random, 2);
    if (op == TERM_EXTEND || op == TERM_CONCAT)
        width = MIN(width, 32);
    uint32_t second = op == TERM_CONCAT ? 1 + below(random, 32) : width;
    struct term node = {.op = op, .width = width, .value = below(random, 2)};
    node.operands[0] = term_variable(terms, width, false);
    bool is_unary = op == TERM_NOT || op == TERM_EXTEND || op == TERM_EXTRACT ||
                    op == TERM_FLOAT_SQUARE_ROOT || op == TERM_FLOAT_ROUND ||
                    op >= TERM_FLOAT_RESIZE;
    if (!is_unary)
        node.operands[1] = term_variable(terms, second, false);
    if ((op >= TERM_EQUAL && op <= TERM_MULTIPLY_FITS) ||
        (op >= TERM_FLOAT_EQUAL && op <= TERM_FLOAT_LESS_EQUAL))
        node.width = 1;
    else if (op == TERM_EXTEND || op == TERM_CONCAT)
        node.width += op == TERM_CONCAT ? second : 1 + below(random, 32);
    else if (op == TERM_FLOAT_RESIZE || op == TERM_FLOAT_FROM_INTEGER)
        node.width = op == TERM_FLOAT_RESIZE ? 96 - width : 32U << below(random, 2);
    else if (op == TERM_FLOAT_TO_INTEGER)
        node.width = 8 << below(random, 4);
    else if (op == TERM_FLOAT_ROUND)
        node.value = below(random, 5);
    if (op == TERM_EXTRACT) {
        node.value = below(random, 2) ? below(random, width) : 0;
        node.width = 1 + below(random, width - (uint32_t)node.value);
    }
    return node;
}

static void test_operator(gconstpointer data)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    struct terms *terms = terms_new();
    for (int trial = 0; trial < TRIALS; trial++) {
        struct term node = random_node(random, terms, GPOINTER_TO_UINT(data));
        wide_bits values[3] = {0};
        struct range operands[2];
        int count = node.operands[1] ? 2 : 1;
        for (int side = 0; side < count; side++) {
            uint32_t width = term_width(terms, node.operands[side]);
            values[side] = random_bits(random, width);
            operands[side] = range_around(random, width, (uint64_t)values[side]);
        }
        uint64_t value = (uint64_t)term_fold(terms, &node, values);
        struct range result = range_forward(terms, &node, operands);
        g_assert_true(range_contains(&result, value));
        result = range_around(random, node.width, value);
        range_backward(&node, &result, operands);
        for (int side = 0; side < count; side++)
            g_assert_true(range_contains(&operands[side], (uint64_t)values[side]));
    }
    terms_free(terms);
}

static term_id pick(GRand *random, const GArray *choices)
{
    return term_array_at(choices, below(random, choices->len));
}

static term_id random_truth(GRand *random, struct terms *terms, const GArray *numbers,
                            const GArray *truths)
{
    term_id left = pick(random, numbers);
    term_id right = pick(random, numbers);
    switch (below(random, 6)) {
    case 0:
        return term_equal(terms, left, right);
    case 1:
        return term_fits(terms, TERM_ADD_FITS + below(random, 3), left, right, below(random, 2));
    case 2:
        return term_and(terms, pick(random, truths), term_not(terms, pick(random, truths)));
    case 3:
        return term_or(terms, pick(random, truths), pick(random, truths));
    default:
        return term_less(terms, left, right, below(random, 2));
    }
}

static term_id random_number(GRand *random, struct terms *terms, const GArray *numbers,
                             const GArray *truths)
{
    term_id left = pick(random, numbers);
    term_id right = pick(random, numbers);
    uint32_t width = term_width(terms, left);
    term_id array = term_store(terms, term_lambda(terms, width, left), right, right);
    term_id choices[] = {term_constant(terms, width, random_bits(random, width)),
                         term_add(terms, left, right),
                         term_subtract(terms, left, right),
                         term_multiply(terms, left, right),
                         term_and(terms, left, right),
                         term_remainder(terms, left, right, true),
                         term_shift_right(terms, left, term_constant(terms, 8, 2), true),
                         term_select(terms, array, pick(random, numbers)),
                         term_if(terms, pick(random, truths), left, right)};
    return choices[below(random, G_N_ELEMENTS(choices))];
}

static const struct range *given_range(void *ranges, term_id variable)
{
    return g_hash_table_lookup(ranges, GUINT_TO_POINTER(variable));
}

static void check_random_terms(GRand *random)
{
    struct terms *terms = terms_new();
    struct evaluator *evaluator = evaluator_new(terms, &(struct budget){0});
    g_autoptr(GHashTable) ranges = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) numbers = term_array_new();
    g_autoptr(GArray) truths = term_array_new();
    struct term_map values = {0};
    uint32_t width = widths[1 + below(random, G_N_ELEMENTS(widths) - 1)];
    for (int index = 0; index < VARIABLES; index++) {
        term_id variable = term_variable(terms, width, true);
        uint64_t value = random_bits(random, width);
        struct range range =
            below(random, 2) ? range_around(random, width, value) : range_full(width);
        g_hash_table_insert(ranges, GUINT_TO_POINTER(variable), g_memdup2(&range, sizeof range));
        term_map_set(&values, variable, term_constant(terms, width, value));
        term_array_add(numbers, variable);
    }
    term_array_add(truths, term_less(terms, pick(random, numbers), pick(random, numbers), true));
    evaluator_reset(evaluator, given_range, ranges);
    for (int step = 0; step < STEPS; step++) {
        term_array_add(numbers, random_number(random, terms, numbers, truths));
        term_array_add(truths, random_truth(random, terms, numbers, truths));
    }
    for (int step = 0; step < STEPS; step++) {
        term_id truth = pick(random, truths);
        bool holds = term_substitute(terms, truth, &values) == TERM_TRUE;
        g_assert_true(holds || evaluator_may_fail(evaluator, truth));
        g_assert_true(evaluator_assume(evaluator, truth, holds));
    }
    FOR_EACH(term_id, number, numbers) {
        struct range range = evaluator_range(evaluator, *number);
        term_id value = term_substitute(terms, *number, &values);
        g_assert_true(range_contains(&range, (uint64_t)term_value(terms, value)));
    }
    term_map_release(&values);
    evaluator_free(evaluator);
    terms_free(terms);
}

static void test_evaluator(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < TRIALS / 2; trial++)
        check_random_terms(random);
}

static void test_guards_refine_operands(void)
{
    struct terms *terms = terms_new();
    struct evaluator *evaluator = evaluator_new(terms, &(struct budget){0});
    term_id index = term_variable(terms, 32, true);
    term_id wide = term_add_constant(terms, term_resize(terms, index, 64, true), 3);
    term_id rest = term_remainder(terms, index, term_constant(terms, 32, 5), true);
    evaluator_assume(evaluator, term_less(terms, wide, term_constant(terms, 64, 21), false), true);
    evaluator_assume(evaluator, term_equal_constant(terms, rest, 2), true);
    struct range range = evaluator_range(evaluator, index);
    struct progression values = range_hull(&range, true);
    g_assert_true(values.low == -3 && values.high == 17 && values.stride == 5);
    evaluator_free(evaluator);
    terms_free(terms);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/range/lattice", test_lattice);
    for (guint op = TERM_NOT; op <= TERM_FLOAT_TO_INTEGER; op++) {
        g_autofree char *name = g_strdup_printf("/range/operator/%u", op);
        if (op != TERM_IF && (op < TERM_STORE || op > TERM_LAMBDA))
            g_test_add_data_func(name, GUINT_TO_POINTER(op), test_operator);
    }
    g_test_add_func("/range/evaluator", test_evaluator);
    g_test_add_func("/range/guards-refine-operands", test_guards_refine_operands);
    return g_test_run();
}
