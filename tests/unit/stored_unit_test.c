/* A unit in the first stored format must keep its meaning. Run from the project's root. */
#include "analysis/cfa/storage.h"
#include "analysis/interpreter/interpreter.h"
#include "analysis/pipeline/prepare.h"

static GBytes *read_sample(void)
{
    char *contents;
    gsize size;
    g_assert_true(g_file_get_contents("tests/data/version-1.unit", &contents, &size, NULL));
    return g_bytes_new_take(contents, size);
}

static void test_runs_as_its_source(void)
{
    g_autoptr(GBytes) bytes = read_sample();
    g_autoptr(GError) error = NULL;
    struct unit *unit = unit_deserialise(bytes, &error);
    g_assert_no_error(error);
    struct options options = options_default(SCOPE_CHECK);
    struct program *program = prepare(unit, NULL, &options, &error);
    g_assert_true(unit_validate(program->unit, &error));

    struct interpreter *interpreter = interpreter_new(program, NULL);
    struct scenario *scenario =
        scenario_new(g_array_index(program->entries, struct entry_point, 0).harness);
    struct run run = interpreter_run(interpreter, scenario, 10000);
    g_assert_cmpint(run.end, ==, RUN_FAILED);
    g_assert_cmpuint(unit_check(unit, run.check)->kind, ==, CHECK_DIVISION);
    g_assert_cmpuint(unit_check(unit, run.check)->position.line, ==, 12);

    scenario_free(scenario);
    interpreter_free(interpreter);
    program_free(program);
    options_clear(&options);
}

static void test_every_prefix_is_refused(void)
{
    g_autoptr(GBytes) bytes = read_sample();
    for (gsize size = 0; size < g_bytes_get_size(bytes); size++) {
        g_autoptr(GBytes) prefix = g_bytes_new_from_bytes(bytes, 0, size);
        g_autoptr(GError) error = NULL;
        g_assert_null(unit_deserialise(prefix, &error));
        g_assert_error(error, UNIT_ERROR, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stored-unit/runs-as-its-source", test_runs_as_its_source);
    g_test_add_func("/stored-unit/every-prefix-is-refused", test_every_prefix_is_refused);
    return g_test_run();
}
