/* Runs hand-built programs. Programs written in C are in the differential and verdict tests. */
#include <string.h>

#include "analysis/interpreter/interpreter.h"

#define ENOUGH 100000000

/* Operations follow one another unless `next` is changed. */
struct bench {
    struct unit *unit;
    struct program program;
    function_id function, harness, main;
    type_id bit, byte, integer, size, pointer;
    struct interpreter *interpreter;
    struct scenario *scenario;
};

static location_id here(struct bench *bench)
{
    return bench->unit->operations->len;
}

static location_id emit(struct bench *bench, struct operation operation)
{
    if (operation.opcode != OP_RETURN && operation.opcode != OP_STOP && !operation.next)
        operation.next = here(bench) + 1;
    operation.position.line = here(bench);
    return unit_add_operation(bench->unit, operation);
}

#define EMIT(...) emit(bench, (struct operation){__VA_ARGS__})
#define INT(value) unit_constant(bench->unit, bench->integer, (wide_bits)(value))
#define SIZE(value) unit_constant(bench->unit, bench->size, (wide_bits)(value))
#define NULL_POINTER unit_constant(bench->unit, bench->pointer, 0)
#define TEXT(text) unit_add_string(bench->unit, text)

static variable_id apply(struct bench *bench, enum opcode opcode, type_id type, variable_id first,
                         variable_id second)
{
    variable_id result = unit_temporary(bench->unit, bench->function, type);
    EMIT(.opcode = opcode, .result = result, .operands = {first, second});
    return result;
}

static variable_id havoc(struct bench *bench, type_id type, enum origin origin)
{
    variable_id result = unit_temporary(bench->unit, bench->function, type);
    EMIT(.opcode = OP_HAVOC, .result = result, .detail = origin, .text = TEXT("source"));
    return result;
}

static variable_id named(struct bench *bench, const char *name, variable_id initial)
{
    variable_id result =
        apply(bench, OP_CONVERT, unit_variable(bench->unit, initial)->type, initial, 0);
    unit_variable(bench->unit, result)->name = TEXT(name);
    return result;
}

static check_id check(struct bench *bench, enum check_kind kind, variable_id condition,
                      variable_id first, variable_id second)
{
    check_id id = unit_add_check(bench->unit, (struct check){.kind = kind, .subject = TEXT("e")});
    EMIT(.opcode = OP_CHECK, .operands = {condition, first, second}, .detail = id);
    return id;
}

static check_id expect_equal(struct bench *bench, variable_id first, variable_id second)
{
    return check(bench, CHECK_ASSERT, apply(bench, OP_EQUAL, bench->bit, first, second), 0, 0);
}

static check_id expect_valid(struct bench *bench, variable_id pointer)
{
    variable_id is_valid = apply(bench, OP_VALID, bench->bit, pointer, SIZE(4));
    return check(bench, CHECK_DEREFERENCE, is_valid, pointer, SIZE(4));
}

static location_id branch(struct bench *bench, variable_id condition)
{
    return EMIT(.opcode = OP_BRANCH, .operands = {condition}, .text = TEXT("c"));
}

static void join(struct bench *bench, location_id fork)
{
    unit_operation(bench->unit, fork)->otherwise = here(bench);
}

struct loop {
    variable_id counter;
    location_id head, test;
};

static struct loop begin_loop(struct bench *bench, variable_id rounds)
{
    struct loop loop = {.counter = named(bench, "i", INT(0))};
    loop.head = here(bench);
    loop.test = branch(bench, apply(bench, OP_LESS, bench->bit, loop.counter, rounds));
    return loop;
}

static void end_loop(struct bench *bench, struct loop loop)
{
    EMIT(.opcode = OP_ADD, .result = loop.counter, .operands = {loop.counter, INT(1)},
         .next = loop.head);
    join(bench, loop.test);
}

static variable_id allocate(struct bench *bench, struct object site, uint64_t size)
{
    site.alignment = 8;
    site.position.line = here(bench);
    variable_id result = unit_temporary(bench->unit, bench->function, bench->pointer);
    EMIT(.opcode = OP_ALLOCATE, .result = result, .operands = {SIZE(size)},
         .detail = unit_add_object(bench->unit, site));
    return result;
}

#define HEAP(size) allocate(bench, (struct object){.kind = OBJECT_HEAP}, size)
#define AT(base, offset) apply(bench, OP_POINTER_ADD, bench->pointer, base, SIZE(offset))
#define LOAD(type, address) apply(bench, OP_LOAD, bench->type, address, 0)
#define STORE(address, value) EMIT(.opcode = OP_STORE, .operands = {address, value})

static void call_outside(struct bench *bench, variable_id argument)
{
    EMIT(.opcode = OP_OUTSIDE, .arguments = unit_add_list(bench->unit, &argument, argument != 0));
}

static void call(struct bench *bench, function_id function, variable_id result,
                 variable_id argument)
{
    object_id address = unit_function(bench->unit, function)->address;
    EMIT(.opcode = OP_CALL, .result = result,
         .operands = {unit_address_constant(bench->unit, bench->pointer, address, 0)},
         .arguments = unit_add_list(bench->unit, &argument, argument != 0));
}

static void begin_function(struct bench *bench, function_id function)
{
    bench->function = function;
    unit_function(bench->unit, function)->entry = here(bench);
}

static function_id declare(struct bench *bench, const char *name, uint32_t flags)
{
    return unit_add_function(bench->unit, (struct function){.name = TEXT(name), .flags = flags});
}

static void set_up(struct bench *bench, gconstpointer pointer_bits)
{
    uint32_t bits = GPOINTER_TO_UINT(pointer_bits);
    struct unit *unit = bench->unit = unit_new();
    unit->header = (struct unit_header){.pointer_bits = bits, .long_bits = bits, .int_bits = 32};
    bench->bit = unit_scalar_type(unit, TYPE_INTEGER, 1, false);
    bench->byte = unit_scalar_type(unit, TYPE_INTEGER, 8, false);
    bench->integer = unit_scalar_type(unit, TYPE_INTEGER, 32, true);
    bench->size = unit_scalar_type(unit, TYPE_INTEGER, bits, false);
    bench->pointer = unit_scalar_type(unit, TYPE_POINTER, bits, false);
    declare(bench, "source", 0);
    bench->harness = declare(bench, "harness", FUNCTION_SYNTHETIC);
    bench->main = declare(bench, "main", 0);
    bench->program =
        (struct program){.unit = unit, .entries = g_array_new(0, 1, sizeof(struct entry_point))};
    struct entry_point entry = {.function = bench->main, .harness = bench->harness};
    g_array_append_val(bench->program.entries, entry);
    bench->scenario = scenario_new(bench->harness);
    begin_function(bench, bench->harness);
    call(bench, bench->main, 0, 0);
    EMIT(.opcode = OP_STOP, .detail = ENDING_EXIT);
    begin_function(bench, bench->main);
}

static void tear_down(struct bench *bench, gconstpointer unused G_GNUC_UNUSED)
{
    interpreter_free(bench->interpreter);
    scenario_free(bench->scenario);
    g_array_unref(bench->program.entries);
    unit_free(bench->unit);
}

static struct run run(struct bench *bench)
{
    if (!bench->interpreter) {
        EMIT(.opcode = OP_RETURN);
        bench->interpreter = interpreter_new(&bench->program, NULL);
    }
    return interpreter_run(bench->interpreter, bench->scenario, ENOUGH);
}

static void assert_fails(struct bench *bench, check_id expected, uint32_t dependence)
{
    struct run result = run(bench);
    g_assert_cmpint(result.end, ==, RUN_FAILED);
    g_assert_cmpuint(result.check, ==, expected);
    g_assert_cmpuint(result.dependence, ==, dependence);
}

static void assert_story(struct bench *bench, const char *message, const char *events, guint inputs)
{
    struct results *results = results_new();
    struct finding *finding = (void *)g_array_set_size(results->findings, 1)->data;
    interpreter_narrate(bench->interpreter, bench->scenario, ENOUGH, finding);
    g_autoptr(GString) told = g_string_new(NULL);
    FOR_EACH(struct event, event, finding->events)
        g_string_append_printf(told, "%s;", event->text);
    g_assert_cmpstr(finding->message, ==, message);
    if (!g_pattern_match_simple(events, told->str))
        g_assert_cmpstr(told->str, ==, events);
    g_assert_cmpuint(finding->events->len, <=, 32);
    g_assert_cmpuint(finding->inputs->len, ==, inputs);
    results_free(results);
}

static void choose(struct bench *bench, location_id location, wide_bits value)
{
    struct choice choice = {value, location};
    g_array_append_val(bench->scenario->choices, choice);
}

#define TEST(name) static void name(struct bench *bench, gconstpointer unused G_GNUC_UNUSED)

TEST(operations_are_total)
{
    static const struct {
        enum opcode opcode;
        int32_t first, second, result;
    } cases[] = {{OP_DIVIDE, 7, 0, 0},
                 {OP_DIVIDE, G_MININT32, -1, G_MININT32},
                 {OP_DIVIDE, -7, 2, -3},
                 {OP_REMAINDER, -7, 0, -7},
                 {OP_REMAINDER, -7, -2, -1},
                 {OP_REMAINDER, G_MININT32, -1, 0},
                 {OP_SHIFT_LEFT, 1, 32, 0},
                 {OP_SHIFT_RIGHT, -8, -1, -1},
                 {OP_ADD, G_MAXINT32, 1, G_MININT32}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++)
        expect_equal(bench,
                     apply(bench, cases[index].opcode, bench->integer, INT(cases[index].first),
                           INT(cases[index].second)),
                     INT(cases[index].result));
    struct run result = run(bench);
    g_assert_cmpint(result.end, ==, RUN_FINISHED);
    g_assert_true(result.is_only_run);
}

TEST(overflow_is_told_with_its_input)
{
    choose(bench, here(bench), G_MAXINT32);
    variable_id a = named(bench, "a", havoc(bench, bench->integer, ORIGIN_INPUT));
    variable_id fits = apply(bench, OP_ADD_FITS, bench->bit, a, INT(1));
    assert_fails(bench, check(bench, CHECK_OVERFLOW, fits, a, INT(1)), 0);
    g_assert_false(run(bench).is_only_run);
    assert_story(bench, "'e' overflows 'int': 2147483647 + 1",
                 "entering 'main';'source' returns 2147483647, so 'a' is 2147483647;'e' over*", 1);
}

TEST(long_story_keeps_every_input)
{
    struct loop loop = begin_loop(bench, INT(50000));
    havoc(bench, bench->integer, ORIGIN_INPUT);
    end_loop(bench, loop);
    assert_fails(bench, expect_equal(bench, loop.counter, INT(0)), 0);
    assert_story(bench, "assertion 'e' fails", "entering*left out*'c' is false;assertion*", 50000);
}

TEST(recursion_is_deep)
{
    function_id sum = declare(bench, "sum", 0);
    variable_id total = unit_temporary(bench->unit, bench->main, bench->integer);
    call(bench, sum, total, INT(1000000));
    expect_equal(bench, total, INT(500000500000));
    EMIT(.opcode = OP_RETURN);
    begin_function(bench, sum);
    variable_id count = unit_temporary(bench->unit, sum, bench->integer);
    unit_function(bench->unit, sum)->parameters = unit_add_list(bench->unit, &count, 1);
    location_id fork = branch(bench, apply(bench, OP_EQUAL, bench->bit, count, INT(0)));
    EMIT(.opcode = OP_RETURN, .operands = {count});
    join(bench, fork);
    variable_id rest = unit_temporary(bench->unit, sum, bench->integer);
    call(bench, sum, rest, apply(bench, OP_SUBTRACT, bench->integer, count, INT(1)));
    EMIT(.opcode = OP_RETURN, .operands = {apply(bench, OP_ADD, bench->integer, rest, count)});
    g_assert_cmpint(run(bench).end, ==, RUN_FINISHED);
    interpreter_limit_memory(bench->interpreter, 1 << 20);
    g_assert_cmpint(run(bench).end, ==, RUN_EXHAUSTED);
}

TEST(huge_object_costs_what_is_touched)
{
    variable_id last = AT(HEAP(0x7ffffff0), 0x7fffffec);
    STORE(last, INT(5));
    expect_equal(bench, LOAD(integer, last), INT(5));
    check_id past = expect_valid(bench, AT(last, 1));
    run(bench);
    interpreter_limit_memory(bench->interpreter, 1 << 20);
    assert_fails(bench, past, 0);
}

TEST(overlapping_copy_crosses_pages)
{
    variable_id block = HEAP(40000);
    for (int offset = 0; offset < 30000; offset += 1023)
        STORE(AT(block, offset), INT(offset));
    EMIT(.opcode = OP_COPY, .operands = {AT(block, 5001), block, SIZE(30000)});
    EMIT(.opcode = OP_COPY, .operands = {AT(block, 3), AT(block, 5001), SIZE(30000)});
    for (int offset = 0; offset < 30000; offset += 1023)
        expect_equal(bench, LOAD(integer, AT(block, offset + 3)), INT(offset));
    variable_id is_written = apply(bench, OP_INITIALISED, bench->bit, AT(block, 4), SIZE(4));
    assert_fails(bench, check(bench, CHECK_UNINITIALISED, is_written, 0, 0), 0);
}

TEST(dangling_pointer_outlasts_recycling)
{
    variable_id holder = HEAP(8), block = HEAP(4);
    STORE(holder, block);
    EMIT(.opcode = OP_RELEASE, .operands = {block});
    struct loop loop = begin_loop(bench, INT(20000));
    allocate(bench, (struct object){.kind = OBJECT_LOCAL}, 1 << 20);
    end_loop(bench, loop);
    assert_fails(bench, expect_valid(bench, LOAD(pointer, holder)), 0);
    assert_story(bench, "'e' reads the block allocated at line 4 after it was freed",
                 "*4 bytes is allocated;the block is freed;*", 0);
}

TEST(pointer_survives_bytewise_copy_and_tagging)
{
    variable_id target = HEAP(4), from = HEAP(8), to = HEAP(8);
    STORE(from, target);
    for (uint32_t offset = 0; offset < bench->unit->header.pointer_bits / 8; offset++)
        STORE(AT(to, offset), LOAD(byte, AT(from, offset)));
    variable_id address = apply(bench, OP_CONVERT, bench->size, LOAD(pointer, to), 0);
    variable_id tagged = apply(bench, OP_OR, bench->size, address, SIZE(1));
    variable_id tag = apply(bench, OP_AND, bench->size, tagged, SIZE(7));
    join(bench, branch(bench, apply(bench, OP_EQUAL, bench->bit, tag, SIZE(1))));
    variable_id back = apply(bench, OP_CONVERT, bench->pointer, tagged, 0);
    expect_valid(bench, AT(back, -1));
    assert_fails(bench, expect_valid(bench, back), 0);
}

TEST(address_bits_are_unmodelled)
{
    variable_id address = apply(bench, OP_CONVERT, bench->size, HEAP(4), 0);
    variable_id high = apply(bench, OP_SHIFT_RIGHT, bench->size, address, SIZE(8));
    assert_fails(bench, expect_equal(bench, high, SIZE(0)), DEPENDS_ON_UNMODELLED);
}

TEST(uninitialised_bytes_follow_the_scenario)
{
    variable_id from = HEAP(4), to = HEAP(4);
    EMIT(.opcode = OP_COPY, .operands = {to, from, SIZE(4)});
    expect_equal(bench, LOAD(integer, to), INT(0x700));
    struct initial_byte bytes[] = {{.offset = 1, .value = 7}, {.offset = 1, .value = 9}};
    g_array_append_vals(bench->scenario->initial_bytes, bytes, 2);
    g_assert_cmpint(run(bench).end, ==, RUN_FINISHED);
    g_assert_false(run(bench).is_only_run);
}

TEST(outside_taints_what_it_was_ever_given)
{
    variable_id outer = HEAP(8), inner = HEAP(4);
    STORE(outer, inner);
    call_outside(bench, outer);
    STORE(inner, INT(0));
    location_id second_call = here(bench);
    call_outside(bench, 0);
    assert_fails(bench, expect_equal(bench, LOAD(integer, inner), INT(1)), DEPENDS_ON_OUTSIDE);
    g_assert_cmpuint(run(bench).culprit, ==, second_call);
}

TEST(overwriting_and_passed_checks_are_clean)
{
    variable_id block = HEAP(4);
    call_outside(bench, block);
    expect_equal(bench, LOAD(integer, block), INT(0));
    STORE(block, INT(0));
    assert_fails(bench, expect_equal(bench, LOAD(integer, block), INT(1)), 0);
}

TEST(call_on_a_detour_may_not_return)
{
    function_id guard = declare(bench, "guard", 0);
    call(bench, guard, 0, 0);
    check_id failing = expect_equal(bench, INT(0), INT(1));
    EMIT(.opcode = OP_RETURN);
    begin_function(bench, guard);
    location_id fork = branch(bench, apply(bench, OP_EQUAL, bench->bit, INT(0), INT(0)));
    call_outside(bench, 0);
    EMIT(.opcode = OP_RETURN);
    join(bench, fork);
    assert_fails(bench, failing, DEPENDS_ON_OUTSIDE);
}

TEST(call_in_every_round_is_no_detour)
{
    struct loop loop = begin_loop(bench, INT(9));
    variable_id is_within = apply(bench, OP_LESS, bench->bit, loop.counter, INT(8));
    check_id bounds = check(bench, CHECK_BOUNDS, is_within, loop.counter, INT(8));
    call_outside(bench, 0);
    end_loop(bench, loop);
    assert_fails(bench, bounds, 0);
    assert_story(bench, "index 8 is past the end of 'e', which has 8 elements", "*", 0);
}

TEST(outside_pointer_is_taken_as_valid_unless_null)
{
    location_id source = here(bench);
    check_id valid = expect_valid(bench, AT(havoc(bench, bench->pointer, ORIGIN_OUTSIDE), 8));
    assert_fails(bench, valid, DEPENDS_ON_OUTSIDE);
    choose(bench, source, 64);
    struct run passed = run(bench);
    g_assert_cmpint(passed.end, ==, RUN_FINISHED);
    g_assert_false(passed.is_only_run);
}

TEST(settled_leak_hides_nothing)
{
    check_id leak = unit_add_check(bench->unit, (struct check){.kind = CHECK_LEAK});
    unit_check(bench->unit, leak)->subject = TEXT("malloc");
    struct object site = {.kind = OBJECT_HEAP, .leak_check = leak};
    variable_id pointer = named(bench, "p", allocate(bench, site, 4));
    end_loop(bench, begin_loop(bench, INT(10000)));
    EMIT(.opcode = OP_CONVERT, .result = pointer, .operands = {NULL_POINTER});
    end_loop(bench, begin_loop(bench, INT(100000)));
    check_id later = expect_valid(bench, pointer);
    assert_fails(bench, leak, 0);
    interpreter_settle(bench->interpreter, leak);
    assert_story(bench,
                 "the block of 4 bytes that 'malloc' allocates is leaked: the last pointer to it "
                 "is lost at line 9",
                 "*is allocated*the last pointer to the block is lost;", 0);
    assert_fails(bench, later, 0);
}

TEST(guesses_pass_a_chain_of_filters)
{
    for (int filter = 1; filter <= 6; filter++) {
        variable_id input = havoc(bench, bench->integer, ORIGIN_INPUT);
        EMIT(.opcode = OP_ASSUME,
             .operands = {apply(bench, OP_LESS, bench->bit, INT(filter * 1000), input)});
        EMIT(.opcode = OP_ASSUME,
             .operands = {apply(bench, OP_LESS, bench->bit, input, INT(filter * 1000 + 50))});
    }
    check_id goal = expect_equal(bench, INT(0), INT(1));
    g_assert_cmpint(run(bench).end, ==, RUN_DISCARDED);
    struct scenario *found = NULL;
    for (uint64_t attempt = 0; attempt < 1000 && !found; attempt++)
        interpreter_try(bench->interpreter, bench->harness, attempt, ENOUGH, &found);
    g_assert_nonnull(found);
    g_assert_cmpuint(interpreter_run(bench->interpreter, found, ENOUGH).check, ==, goal);
    scenario_free(found);
}

struct tally {
    variable_id variable;
    uint64_t sum;
};

static void add_up(void *data, const struct interpreter *interpreter, location_id at G_GNUC_UNUSED)
{
    struct tally *tally = data;
    tally->sum += (uint64_t)interpreter_value(interpreter, tally->variable);
}

TEST(observer_sees_every_visit)
{
    struct loop loop = begin_loop(bench, INT(100));
    end_loop(bench, loop);
    uint64_t steps = run(bench).steps;
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(location_id));
    g_array_append_val(locations, loop.test);
    struct tally tally = {loop.counter, 0};
    interpreter_observe(bench->interpreter, locations, add_up, &tally);
    g_assert_cmpuint(run(bench).steps, ==, steps);
    g_assert_cmpuint(tally.sum, ==, 5050);
    for (uint64_t limit = 1; limit < 20; limit++)
        g_assert_cmpuint(interpreter_run(bench->interpreter, bench->scenario, limit).steps, ==,
                         limit);
}

static void add(const char *name, void (*test)(struct bench *, gconstpointer))
{
    for (guint bits = 32; bits <= 64; bits += 32) {
        g_autofree char *path = g_strdup_printf("/interpreter/%u/%s", bits, name);
        g_test_add(path, struct bench, GUINT_TO_POINTER(bits), set_up, test, tear_down);
    }
}

#define ADD(test) add(#test, test)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(operations_are_total);
    ADD(overflow_is_told_with_its_input);
    ADD(long_story_keeps_every_input);
    ADD(recursion_is_deep);
    ADD(huge_object_costs_what_is_touched);
    ADD(overlapping_copy_crosses_pages);
    ADD(dangling_pointer_outlasts_recycling);
    ADD(pointer_survives_bytewise_copy_and_tagging);
    ADD(address_bits_are_unmodelled);
    ADD(uninitialised_bytes_follow_the_scenario);
    ADD(outside_taints_what_it_was_ever_given);
    ADD(overwriting_and_passed_checks_are_clean);
    ADD(call_on_a_detour_may_not_return);
    ADD(call_in_every_round_is_no_detour);
    ADD(outside_pointer_is_taken_as_valid_unless_null);
    ADD(settled_leak_hides_nothing);
    ADD(guesses_pass_a_chain_of_filters);
    ADD(observer_sees_every_visit);
    return g_test_run();
}
