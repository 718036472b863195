#include "analysis/predicate/granularity.h"

#include "analysis/model/construction.h"

enum {
    BRANCHES = 12
};

static void add_transition(struct model *model, node_id source, node_id target, term_id guard)
{
    struct transition transition = transition_new(source, target);
    struct condition condition = {.holds = guard};
    g_array_append_val(transition.conditions, condition);
    g_array_append_val(model->transitions, transition);
}

/* One branch after another, each with sides that meet again at once. */
static void add_branches(struct model *model)
{
    node_id last = model_add_node(model, 0, 0);
    model_node(model, last)->is_cut_point = true;
    model_add_node(model, 0, 0);
    for (int branch = 0; branch < BRANCHES; branch++) {
        node_id next = model_add_node(model, 0, 0);
        term_id input = term_variable(model->terms, 1, false);
        add_transition(model, last, next, input);
        add_transition(model, last, next, term_not(model->terms, input));
        last = next;
    }
    add_transition(model, last, END_NODE, TERM_TRUE);
    model_link(model);
}

static void test_cuts(void)
{
    struct unit unit = {.checks = g_array_new(FALSE, TRUE, sizeof(struct check))};
    struct program program = {.unit = &unit};
    struct budget budget = {.limit = WORK_PER_SECOND};
    struct terms *terms = terms_new();
    struct model *model = model_new(&program, terms);
    add_branches(model);

    struct fine_blocks *fine = fine_blocks_new(model, 4, &budget);
    g_assert_cmpuint(fine->blocks->items->len, ==, 1 + BRANCHES / 4);
    g_assert_cmpuint(longest_block(&fine->model), ==, 4);
    g_assert_cmpuint(longest_block(model), ==, BRANCHES + 1);
    fine_blocks_free(fine);

    budget.limit = budget.spent;
    g_assert_null(fine_blocks_new(model, 4, &budget));
    model_free(model);
    terms_free(terms);
    g_array_unref(unit.checks);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/granularity/cuts", test_cuts);
    return g_test_run();
}
