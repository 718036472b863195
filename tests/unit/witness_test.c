#include <string.h>

#include "witness/build.h"
#include "witness/convert.h"
#include "witness/graphml.h"
#include "witness/validate/experiment.h"
#include "witness/yaml.h"

static const char program[] = "int old(a) int a; { return a ? a : 1; }\n"
                              "int main(void) {\n"
                              "    int i = old(1), (*call)(int) = old;\n"
                              "    for (; i < 3;) i++; while (i && call(i)) { i--; }\n"
                              "    do again: i += ({ 1; }); while (i < 2);\n"
                              "    switch (i) { case 1: break; default: goto again; }\n"
                              "    if (i) return 1; else return '}';\n"
                              "}\n";

static struct source *source_of(const char *text, size_t length)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, length);
    return source_new("a.c", bytes);
}

static void test_locations(void)
{
    static const struct {
        uint32_t line, column;
        enum anchor anchor;
        uint32_t found; /* its column, or 0 */
    } cases[] = {
        {1, 0, ANCHOR_FUNCTION, 1},    {1, 0, ANCHOR_BRANCH, 30},     {3, 0, ANCHOR_CALL, 18},
        {3, 32, ANCHOR_CALL, 0},       {4, 0, ANCHOR_LOOP, 5},        {4, 25, ANCHOR_LOOP, 25},
        {4, 20, ANCHOR_STATEMENT, 20}, {4, 12, ANCHOR_STATEMENT, 0},  {4, 12, ANCHOR_TARGET, 12},
        {5, 30, ANCHOR_LOOP, 0},       {7, 27, ANCHOR_STATEMENT, 27}, {9, 0, ANCHOR_STATEMENT, 0}};
    struct source *source = source_of(program, strlen(program));
    struct outline *outline = outline_new(source);
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        struct witness_location location = {.line = cases[index].line,
                                            .column = cases[index].column};
        g_assert_cmpuint(
            outline_token(outline, locate(outline, &location, cases[index].anchor))->column, ==,
            cases[index].found);
    }
    outline_free(outline);
    source_free(source);
}

static struct witness *witness_with_invariants(const struct outline *outline)
{
    struct witness *witness = witness_for_source(outline->source, 64);
    for (uint32_t token = 1; token < outline->tokens->items->len; token++) {
        for (enum invariant_kind kind = 0; kind < INVARIANT_CONTRACT; kind++) {
            if (!token_suits(outline, token, invariant_anchor(kind)))
                continue;
            struct witness_invariant invariant = {kind, location_of_token(outline, token),
                                                  g_strdup_printf("!*p & '<' + %u", token), NULL};
            g_array_append_val(witness->invariants, invariant);
            automaton_add_invariant(witness, outline, &invariant);
        }
    }
    return witness;
}

static bool holds(const struct witness *witness, const struct witness_invariant *wanted)
{
    FOR_EACH(struct witness_invariant, invariant, witness->invariants)
        if (invariant->kind == wanted->kind && invariant->location.line == wanted->location.line &&
            strstr(wanted->value, invariant->value))
            return true;
    return false;
}

static void test_round_trips(void)
{
    struct source *source = source_of(program, strlen(program));
    struct outline *outline = outline_new(source);
    struct witness *witness = witness_with_invariants(outline);
    g_autofree char *yaml = yaml_text(witness);
    g_autofree char *graphml = graphml_text(witness);
    struct witness *from_yaml = yaml_parse(yaml, strlen(yaml), NULL);
    struct witness *from_graphml = graphml_parse(graphml, strlen(graphml), NULL);
    invariants_from_automaton(from_graphml, outline);
    g_assert_cmpuint(from_yaml->invariants->len, ==, witness->invariants->len);
    g_assert_cmpuint(from_graphml->invariants->len, >=, 8);
    FOR_EACH(struct witness_invariant, invariant, from_yaml->invariants)
        g_assert_true(holds(witness, invariant));
    FOR_EACH(struct witness_invariant, invariant, from_graphml->invariants)
        g_assert_true(holds(witness, invariant));
    witness_free(from_graphml);
    witness_free(from_yaml);
    witness_free(witness);
    outline_free(outline);
    source_free(source);
}

static void instrument(const char *text, size_t length)
{
    struct source *source = source_of(text, length);
    struct outline *outline = outline_new(source);
    struct witness *witness = witness_with_invariants(outline);
    g_autoptr(GHashTable) nothing = g_hash_table_new(g_str_hash, g_str_equal);
    struct submission submission = {witness, outline, &(struct options){0}, nothing, nothing, true};
    struct experiment *experiment = experiment_new(&submission);
    invariants_add_claims(experiment);
    automaton_add_steps(experiment, false);
    steps_install(experiment, 0, true);
    g_autoptr(GString) result = experiment_text(experiment);
    g_assert_cmpuint(result->len, >, length);
    experiment_free(experiment);
    witness_free(witness);
    outline_free(outline);
    source_free(source);
}

/* Macros and conditional groups can make any text look like this. */
static void test_broken_text(void)
{
    for (size_t cut = 0; program[cut]; cut++) {
        g_autoptr(GString) text = g_string_erase(g_string_new(program), (gssize)cut, 1);
        instrument(text->str, text->len);
        instrument(program, cut);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/witness/locations", test_locations);
    g_test_add_func("/witness/round-trips", test_round_trips);
    g_test_add_func("/witness/broken-text", test_broken_text);
    return g_test_run();
}
