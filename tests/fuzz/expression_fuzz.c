/* An expression of a witness, on its ways into C and into ACSL. After a zero byte come the
   program's #define lines. */
#include <string.h>

#include "tests/fuzz/support.h"
#include "witness/clauses/from_c.h"
#include "witness/validate/expression.h"

static void turn_into_code(const char *text, const char *definitions)
{
    g_autoptr(GHashTable) macros = macros_from_definitions(definitions);
    const char *problem = NULL;
    g_autofree char *code = expression_as_code(text, macros, &problem);
    g_assert_true(code ? !problem && !strpbrk(code, "\r\n") : problem != NULL);
    macro_spills(text, macros);
    g_ptr_array_unref(expression_conjuncts(text));
    g_free(expression_of_assumptions(text));
    g_free(expression_stated_result(text));
}

static void turn_into_predicates(const char *text)
{
    static struct unit *unit;
    unit = unit ?: fuzz_scope();
    const struct annotation *innermost = unit_annotation(unit, unit->annotations->len - 1);
    g_autofree char *refusal = NULL;
    g_autofree char *predicates = predicates_from_c(unit, innermost, text, &refusal);
    g_assert_true(predicates ? !refusal && !strstr(predicates, "*/") : refusal != NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = fuzz_text(data, size);
    size_t rest = MIN(strlen(text) + 1, size);
    g_autofree char *definitions = fuzz_text(data + rest, size - rest);
    turn_into_code(text, definitions);
    turn_into_predicates(text);
    return 0;
}
