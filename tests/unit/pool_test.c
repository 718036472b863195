/* The checker of invariants, on the model of `unsigned char x = 0; while (any) x += 2;`. */
#include "analysis/engine/pool.h"
#include "analysis/model/construction.h"

enum {
    LOOP_NODE = END_NODE + 1,
    LOOP_BLOCK = 1
};

struct fixture {
    struct program program;
    struct task task;
    term_id x;
};

static void add_transition(struct model *model, node_id source, term_id variable, term_id value)
{
    struct transition transition = transition_new(source, LOOP_NODE);
    g_array_append_val(transition.assignments, ((struct assignment){variable, value}));
    g_array_append_val(model->transitions, transition);
}

static void set_up(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    struct terms *terms = terms_new();
    fixture->program.unit = unit_new();
    fixture->x = term_variable(terms, 8, false);
    struct model *model = model_new(&fixture->program, terms);
    model_add_variable(model, (struct state_variable){.term = fixture->x});
    for (node_id node = 0; node <= LOOP_NODE; node++)
        model_add_node(model, 0, 0);
    term_array_add(model_node(model, LOOP_NODE)->live, fixture->x);
    add_transition(model, 0, fixture->x, term_constant(terms, 8, 0));
    add_transition(model, LOOP_NODE, fixture->x, term_add_constant(terms, fixture->x, 2));
    model_link(model);
    model_mark_cut_points(model);
    fixture->task = (struct task){.program = &fixture->program,
                                  .terms = terms,
                                  .smt = smt_new(),
                                  .budget = {.limit = WORK_PER_SECOND},
                                  .model = model};
    fixture->task.blocks = blocks_build(model, &fixture->task.budget);
    fixture->task.pool = pool_new(&fixture->task);
}

static void tear_down(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    pool_free(fixture->task.pool);
    blocks_free(fixture->task.blocks);
    model_free(fixture->task.model);
    smt_free(fixture->task.smt);
    terms_free(fixture->task.terms);
    unit_free(fixture->program.unit);
}

/* How many of the facts are admitted. */
static guint offer(struct fixture *fixture, const term_id *facts, guint count)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (guint index = 0; index < count; index++)
        g_array_append_val(candidates, ((struct candidate){LOOP_BLOCK, facts[index]}));
    g_assert_true(pool_offer(fixture->task.pool, candidates, "test"));
    return candidates->len;
}

static term_id x_is_below(struct fixture *fixture, unsigned limit)
{
    struct terms *terms = fixture->task.terms;
    return term_less(terms, fixture->x, term_constant(terms, 8, limit), false);
}

static term_id x_is_multiple_of(struct fixture *fixture, unsigned factor)
{
    struct terms *terms = fixture->task.terms;
    return term_equal_constant(
        terms, term_remainder(terms, fixture->x, term_constant(terms, 8, factor), false), 0);
}

static void test_false_invariants(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    struct terms *terms = fixture->task.terms;
    term_id not_at_first = term_not(terms, x_is_multiple_of(fixture, 2));
    term_id not_for_long = x_is_below(fixture, 200);
    term_id of_a_stranger = term_equal_constant(terms, term_variable(terms, 8, false), 0);
    g_assert_cmpuint(offer(fixture, (term_id[]){not_at_first, not_for_long, of_a_stranger}, 3), ==,
                     0);
    g_assert_cmpuint(pool_size(fixture->task.pool), ==, 0);
}

/* It would hold over the integers. */
static void test_wrapping(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    struct terms *terms = fixture->task.terms;
    term_id stays_natural = term_less_equal(terms, term_constant(terms, 8, 0), fixture->x, true);
    g_assert_cmpuint(offer(fixture, &stays_natural, 1), ==, 0);
}

static void test_inductive_subset(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    term_id needs_parity = x_is_below(fixture, 255);
    g_assert_cmpuint(offer(fixture, &needs_parity, 1), ==, 0);
    term_id facts[] = {needs_parity, x_is_multiple_of(fixture, 4), x_is_multiple_of(fixture, 2)};
    g_assert_cmpuint(offer(fixture, facts, 3), ==, 2);
    const GArray *admitted = pool_facts(fixture->task.pool, LOOP_BLOCK);
    g_assert_cmpuint(admitted->len, ==, 2);
    g_assert_cmpuint(term_array_at(admitted, 0), ==, facts[0]);
    g_assert_cmpuint(term_array_at(admitted, 1), ==, facts[2]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/pool/refuses-false-invariants", struct fixture, NULL, set_up,
               test_false_invariants, tear_down);
    g_test_add("/pool/refuses-what-wrapping-breaks", struct fixture, NULL, set_up, test_wrapping,
               tear_down);
    g_test_add("/pool/keeps-inductive-subset", struct fixture, NULL, set_up, test_inductive_subset,
               tear_down);
    return g_test_run();
}
