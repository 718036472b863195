/* Random terms are built twice: by the simplifying constructors, and as plain values. The
   simplifier, substitution and both solver encodings must all agree with those values. */
#include "analysis/smt/lane.h"

enum {
    VARIABLES = 6,
    STEPS = 14
};

struct sample {
    term_id term;
    wide_bits value;
};

struct generator {
    GRand *random;
    struct terms *terms;
    GArray *samples;
    uint32_t width;
};

static uint32_t below(struct generator *generator, uint32_t limit)
{
    return (uint32_t)g_rand_int_range(generator->random, 0, (gint32)limit);
}

static wide_bits random_value(struct generator *generator, uint32_t width)
{
    wide_bits value = 0;
    for (int word = 0; word < 4; word++)
        value = value << 32 | g_rand_int(generator->random);
    wide_bits power = (wide_bits)1 << below(generator, width);
    wide_bits choices[] = {value,
                           value % 5,
                           -(value % 3),
                           power,
                           power - 1,
                           -power,
                           ((wide_bits)1 << (width - 1)) - value % 2};
    return choices[below(generator, G_N_ELEMENTS(choices))] & wide_mask(width);
}

static struct sample constant(struct generator *generator, uint32_t width)
{
    wide_bits value = random_value(generator, width);
    return (struct sample){term_constant(generator->terms, width, value), value};
}

static struct sample pick(struct generator *generator, uint32_t width)
{
    if (below(generator, 5) == 0)
        return constant(generator, width);
    guint count = generator->samples->len;
    struct sample sample = g_array_index(generator->samples, struct sample,
                                         count - 1 - below(generator, below(generator, count) + 1));
    uint32_t from = term_width(generator->terms, sample.term);
    bool is_signed = below(generator, 2);
    wide_bits value = is_signed ? (wide_bits)wide_sign_extend(sample.value, from) : sample.value;
    return (struct sample){term_resize(generator->terms, sample.term, width, is_signed),
                           value & wide_mask(width)};
}

/* Applies an operator through term_rebuild, from a bare node that the table never simplified. */
static struct sample apply(struct generator *generator, struct term node,
                           const struct sample operands[3])
{
    struct terms *terms = generator->terms;
    term_id parts[3] = {operands[0].term, operands[1].term, operands[2].term};
    wide_bits values[3] = {operands[0].value, operands[1].value, operands[2].value};
    node.operands[0] = parts[0];
    term_id holder = term_variable(terms, node.width, false);
    struct term saved = terms->nodes[holder];
    terms->nodes[holder] = node;
    struct sample result = {.value = term_fold(terms, &node, values)};
    result.term = term_rebuild(terms, holder, parts);
    terms->nodes[holder] = saved;
    return result;
}

static struct sample read_after_writes(struct generator *generator, uint32_t width)
{
    struct terms *terms = generator->terms;
    struct sample index = pick(generator, 2);
    struct sample result = pick(generator, width);
    term_id array = term_lambda(terms, 2, result.term);
    for (int write = 0; write < 3; write++) {
        struct sample place = pick(generator, 2);
        struct sample value = pick(generator, width);
        struct sample happens = pick(generator, 1);
        array =
            term_if(terms, happens.term, term_store(terms, array, place.term, value.term), array);
        if (happens.value && place.value == index.value)
            result.value = value.value;
    }
    return (struct sample){term_select(terms, array, index.term), result.value};
}

static struct sample grow(struct generator *generator)
{
    uint32_t width =
        below(generator, 4) ? generator->width : 1 + below(generator, generator->width);
    struct term node = {.op = TERM_NOT + below(generator, TERM_STORE - TERM_NOT + 1),
                        .width = width};
    struct sample operands[3] = {pick(generator, width), pick(generator, width)};
    if (node.op == TERM_STORE || node.op == TERM_EXTEND || (node.op == TERM_CONCAT && width > 64))
        return read_after_writes(generator, width);
    if (node.op >= TERM_DIVIDE && node.op <= TERM_MULTIPLY_FITS && node.op != TERM_SHIFT_LEFT &&
        node.op != TERM_EQUAL)
        node.value = below(generator, 2);
    if (node.op >= TERM_EQUAL && node.op <= TERM_MULTIPLY_FITS)
        node.width = 1;
    if (node.op == TERM_CONCAT)
        node.width = 2 * width;
    if (node.op == TERM_EXTRACT) {
        node.value = below(generator, width);
        node.width = 1 + below(generator, width - (uint32_t)node.value);
    }
    if (node.op == TERM_IF) {
        operands[2] = operands[0];
        operands[0] = pick(generator, 1);
    }
    return apply(generator, node, operands);
}

static struct generator generate(uint32_t seed)
{
    static const uint32_t widths[] = {2, 3, 4, 8, 32, 64, 128};
    struct generator generator = {.random = g_rand_new_with_seed(seed),
                                  .terms = terms_new(),
                                  .samples = g_array_new(FALSE, FALSE, sizeof(struct sample)),
                                  .width = widths[seed % G_N_ELEMENTS(widths)]};
    for (int index = 0; index < VARIABLES; index++) {
        uint32_t width = index < 2 ? 1 + below(&generator, generator.width) : generator.width;
        struct sample variable = {term_variable(generator.terms, width, index % 2),
                                  random_value(&generator, width)};
        g_array_append_val(generator.samples, variable);
    }
    for (int step = 0; step < STEPS; step++) {
        struct sample sample = grow(&generator);
        g_array_append_val(generator.samples, sample);
    }
    return generator;
}

static void release(struct generator *generator)
{
    g_rand_free(generator->random);
    terms_free(generator->terms);
    g_array_unref(generator->samples);
}

static void test_simplification_keeps_values(void)
{
    for (uint32_t seed = 0; seed < (g_test_slow() ? 1000000U : 30000U); seed++) {
        struct generator generator = generate(seed);
        struct term_map map = {0};
        FOR_EACH(struct sample, sample, generator.samples) {
            term_id expected = term_constant(
                generator.terms, term_width(generator.terms, sample->term), sample->value);
            if (sample - (struct sample *)(void *)generator.samples->data < VARIABLES)
                term_map_set(&map, sample->term, expected);
            else if (term_substitute(generator.terms, sample->term, &map) != expected)
                g_error("seed %u: %s", seed, term_to_string(generator.terms, sample->term));
        }
        term_map_release(&map);
        release(&generator);
    }
}

/* With the variables pinned, the true values must be possible and, unless opaque, the only ones. */
static void check_lane(struct smt *smt, struct generator *generator, enum lane_kind kind,
                       uint32_t seed)
{
    struct terms *terms = generator->terms;
    term_id conjuncts[VARIABLES + 1];
    term_id all = TERM_TRUE;
    for (guint index = 0; index < generator->samples->len; index++) {
        struct sample sample = g_array_index(generator->samples, struct sample, index);
        term_id right = term_equal_constant(terms, sample.term, sample.value);
        if (index < VARIABLES)
            conjuncts[index] = right;
        else if (kind != LANE_INTEGERS || !(term_get(terms, right).flags & TERM_HAS_NONLINEAR))
            all = term_and(terms, all, right);
    }
    struct lane *lane = lane_new(smt, terms, kind);
    struct query query = {.conjuncts = conjuncts, .count = VARIABLES + 1};
    uint64_t spent = 0;
    conjuncts[VARIABLES] = all;
    if (lane_check(lane, &query, 300000, &spent) == ANSWER_UNSATISFIABLE)
        g_error("seed %u: lane %d excludes the true values", seed, kind);
    conjuncts[VARIABLES] = term_not(terms, all);
    if (lane_check(lane, &query, 300000, &spent) == ANSWER_SATISFIABLE)
        g_error("seed %u: lane %d allows other values", seed, kind);
    lane_free(lane);
}

static void test_encodings_agree(void)
{
    struct smt *smt = smt_new();
    for (uint32_t seed = 0; seed < (g_test_slow() ? 3000U : 150U); seed++) {
        struct generator generator = generate(seed);
        check_lane(smt, &generator, LANE_INTEGERS, seed);
        if (generator.width <= 8)
            check_lane(smt, &generator, seed % 2 ? LANE_BIT_VECTORS : LANE_WHOLE, seed);
        release(&generator);
    }
    smt_free(smt);
}

static void test_opaque_facts_are_true(void)
{
    for (uint32_t seed = 0; seed < 10000; seed++) {
        struct generator generator = generate(seed);
        struct terms *terms = generator.terms;
        struct term_map map = {0};
        for (guint index = 0; index < generator.samples->len; index++) {
            struct sample sample = g_array_index(generator.samples, struct sample, index);
            if (index < VARIABLES)
                term_map_set(&map, sample.term,
                             term_constant(terms, term_width(terms, sample.term), sample.value));
            else if (integer_encoding.is_opaque(terms, sample.term))
                g_assert_cmpuint(term_substitute(terms, opaque_facts(terms, sample.term), &map), ==,
                                 TERM_TRUE);
        }
        term_map_release(&map);
        release(&generator);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/term/simplification-keeps-values", test_simplification_keeps_values);
    g_test_add_func("/term/opaque-facts-are-true", test_opaque_facts_are_true);
    g_test_add_func("/term/encodings-agree", test_encodings_agree);
    return g_test_run();
}
