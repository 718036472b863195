#include <string.h>

#include "analysis/acsl/syntax.h"

static const char *macro(void *data G_GNUC_UNUSED, const char *name)
{
    static const char *const macros[] = {"LIMIT (10u)", "MAX(a,b) ((a) > (b) ? (a) : (b))",
                                         "SELF SELF + 1", "GLUE(a,b) a ## b"};
    for (size_t i = 0; i < G_N_ELEMENTS(macros); i++)
        if (g_str_has_prefix(macros[i], name) && strchr(" (", macros[i][strlen(name)]))
            return macros[i];
    return NULL;
}

/* The clauses as printed, or the error after its offset. */
static char *reprint(const char *clauses)
{
    g_autofree char *comment = g_strdup_printf("/*@ %s */", clauses);
    struct acsl_annotation *annotation =
        acsl_parse(comment, &(struct acsl_context){.macro = macro});
    GString *text = g_string_new("");
    if (annotation->error)
        g_string_printf(text, "%u: %s", annotation->error_offset, annotation->error);
    for (uint32_t i = 0; i < annotation->clauses->len; i++) {
        g_autofree char *clause = acsl_print(annotation->clauses->pdata[i]);
        g_string_append_printf(text, "%s%s", i ? " " : "", clause);
    }
    acsl_annotation_free(annotation);
    return g_string_free(text, false);
}

static void expect(const char *clauses, const char *expected)
{
    g_autofree char *printed = reprint(clauses);
    g_assert_cmpstr(printed, ==, expected ? expected : clauses);
}

static void test_round_trip(void)
{
    expect("requires positive: 0 <= a < b; assigns \\nothing; ensures \\result == \\old(*p);",
           NULL);
    expect("assert (a ==> b) ==> c ==> d <==> a - (b - c) * -(-d) == (a < b);", NULL);
    expect("loop invariant \\forall integer k; 0 <= k < i ==> p->a[k].b == (unsigned char)k;",
           NULL);
    expect("loop assigns i, a[0 .. n - 1]; loop variant n - i;", NULL);
    expect("behavior a: assumes x; ensures \\valid(p + (0 .. 3)); complete behaviors;", NULL);
    expect("axiomatic A { logic integer f{L}(int * a, integer n); axiom z: f(a, 0) == 0; }", NULL);
    expect("predicate P(integer a) = \\let b = a; b ? sizeof(struct s) : \\at(a, Pre);", NULL);
}

static void test_spellings(void)
{
    expect("assert 0x10 + 010 + 'a' + '\\n' // note\n @ ≤ 3UL;", "assert 16 + 8 + 97 + 10 <= 3;");
    expect("assert \\exists int a, *p; a[0..1];",
           "assert \\exists int a; \\exists int * p; a[0 .. 1];");
    expect("assert GLUE(1, UL) + GLUE(LIM, IT);", "assert 1 + 10;");
    expect("assert MAX(LIMIT, SELF);", "assert 10 > SELF + 1 ? 10 : SELF + 1;");
}

static void test_errors(void)
{
    expect("assert a +;", "14: expected a term before ';'");
    expect("assert a", "13: expected ';' at the end of the annotation");
    expect("assert a < b > c;", "17: chained comparisons must run one way");
    expect("ghost int x;", "4: 'ghost' is not supported");
    expect("assert 1.5 > 0;", "11: a real constant is not supported");
    expect("assert GLUE(a, +);",
           "16: '##' that makes neither a name nor a number is not supported");
}

static void test_limits(void)
{
    const char *pieces[] = {"(", "-", "a+", "a==>", "a?b:", "MAX(1,", "\\forall int a;"};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autoptr(GString) text = g_string_new("assert ");
        for (int count = 0; count < 4000; count++)
            g_string_append(text, pieces[i]);
        g_autofree char *printed = reprint(text->str);
        g_assert_true(strstr(printed, "more than") || strstr(printed, "do not match"));
    }
    g_autofree char *spaces = g_strnfill(ACSL_MAX_BYTES, ' ');
    expect(spaces, "0: the annotation is longer than 65536 bytes");
}

static void test_other_comments(void)
{
    const char *others[] = {
        "/*@{*/",          "//@}",     "/*@null@*/",  "/*@-type@*/",   "/* @ a */",
        "/*@ unused @*/",  "/*@@@@*/", "//@param x;", "//@ see below", "/*@ingroup a */",
        "/*@modifies x@*/"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_false(acsl_is_annotation(others[i]));
    g_assert_true(acsl_is_annotation("/*@ requires a;\n  @*/"));
    g_assert_true(acsl_is_annotation("//@assert a"));
    g_assert_true(acsl_is_annotation("//@ asert a;"));
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/acsl/round-trip", test_round_trip);
    g_test_add_func("/acsl/spellings", test_spellings);
    g_test_add_func("/acsl/errors", test_errors);
    g_test_add_func("/acsl/limits", test_limits);
    g_test_add_func("/acsl/other-comments", test_other_comments);
    return g_test_run();
}
