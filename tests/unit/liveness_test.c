#include "analysis/cfa/flow.h"
#include "analysis/cfa/liveness.h"

enum {
    VARIABLES = 6,
    LOCATIONS = 90
};

static struct unit *random_function(GRand *random)
{
    struct unit *unit = unit_new();
    function_id function = unit_add_function(unit, (struct function){.entry = 1});
    for (int index = 0; index < VARIABLES; index++)
        unit_temporary(unit, function, unit_scalar_type(unit, TYPE_INTEGER, 1, false));
    for (location_id location = 1; location < LOCATIONS; location++) {
        struct operation operation = {.opcode = OP_NOT, .next = location + 1};
        operation.operands[0] = g_rand_int_range(random, 1, VARIABLES + 1);
        if (g_rand_int_range(random, 0, 5)) {
            operation.result = g_rand_int_range(random, 1, VARIABLES + 1);
        } else {
            operation.opcode = OP_BRANCH;
            operation.otherwise = g_rand_int_range(random, 1, LOCATIONS + 1);
        }
        unit_add_operation(unit, operation);
    }
    unit_add_operation(unit, (struct operation){.opcode = OP_RETURN});
    return unit;
}

/* The definition itself: some path reaches a read before any write. */
static bool reaches_read(const struct unit *unit, location_id location, variable_id variable,
                         bool *seen)
{
    if (!location || seen[location])
        return false;
    seen[location] = true;
    const struct operation *operation = unit_operation(unit, location);
    if (operation->operands[0] == variable)
        return true;
    return operation->result != variable &&
           (reaches_read(unit, operation->next, variable, seen) ||
            reaches_read(unit, operation->otherwise, variable, seen));
}

static void test_agrees_with_path_search(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        struct unit *unit = random_function(random);
        struct liveness *liveness = liveness_new(unit, 1);
        for (location_id location = 1; location <= LOCATIONS; location++) {
            g_autoptr(GArray) listed = liveness_list(liveness, location);
            guint count = 0;
            for (variable_id variable = 1; variable <= VARIABLES; variable++) {
                bool seen[LOCATIONS + 1] = {false};
                bool expected = reaches_read(unit, location, variable, seen);
                g_assert_cmpint(liveness_is_live(liveness, location, variable), ==, expected);
                if (expected)
                    g_assert_cmpuint(g_array_index(listed, variable_id, count++), ==, variable);
            }
            g_assert_cmpuint(listed->len, ==, count);
        }
        liveness_free(liveness);
        unit_free(unit);
    }
}

static void test_long_chain_of_temporaries(void)
{
    struct unit *unit = unit_new();
    function_id function = unit_add_function(unit, (struct function){.entry = 1});
    type_id type = unit_scalar_type(unit, TYPE_INTEGER, 32, true);
    variable_id previous = unit_constant(unit, type, 0);
    for (location_id location = 1; location <= 100000; location++) {
        variable_id result = unit_temporary(unit, function, type);
        unit_add_operation(unit, (struct operation){.opcode = OP_NOT,
                                                    .result = result,
                                                    .operands = {previous},
                                                    .next = location + 1});
        previous = result;
    }
    location_id end =
        unit_add_operation(unit, (struct operation){.opcode = OP_RETURN, .operands = {previous}});
    struct liveness *liveness = liveness_new(unit, function);
    g_autoptr(GArray) listed = liveness_list(liveness, end);
    g_assert_cmpuint(listed->len, ==, 1);
    g_assert_true(liveness_is_live(liveness, end, previous));
    g_assert_false(liveness_is_live(liveness, end - 1, previous));
    g_assert_false(liveness_is_live(liveness, end + 1, previous));
    liveness_free(liveness);
    unit_free(unit);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/liveness/agrees-with-path-search", test_agrees_with_path_search);
    g_test_add_func("/liveness/long-chain-of-temporaries", test_long_chain_of_temporaries);
    return g_test_run();
}
