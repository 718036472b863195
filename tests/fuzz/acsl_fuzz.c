/* An ACSL comment, then macro definitions, each after a zero byte. */
#include <string.h>

#include "analysis/specification/specification.h"
#include "tests/fuzz/support.h"

static const char *find_macro(void *definitions, const char *name)
{
    const GString *input = definitions;
    for (size_t start = strlen(input->str) + 1; start < input->len;) {
        const char *definition = input->str + start;
        if (g_str_has_prefix(definition, name) && strchr(" (", definition[strlen(name)]))
            return definition;
        start += strlen(definition) + 1;
    }
    return NULL;
}

static void parse_and_print(GString *input)
{
    struct acsl_context context = {.macro = find_macro, .data = input};
    struct acsl_annotation *annotation = acsl_parse(input->str, &context);
    g_assert_cmpuint(annotation->error_offset, <=, strlen(input->str));
    g_assert_true(!annotation->error || g_utf8_validate(annotation->error, -1, NULL));
    for (guint index = 0; index < annotation->clauses->len; index++)
        g_free(acsl_print(annotation->clauses->pdata[index]));
    acsl_annotation_free(annotation);
}

static void type_in_every_place(const char *comment)
{
    struct unit *unit = fuzz_scope();
    FOR_EACH_ID(number, unit->annotations)
        unit_annotation(unit, number)->text = unit_add_string(unit, comment);
    specification_free(specification_read(unit));
    unit_free(unit);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
    if (!acsl_is_annotation(input->str))
        return 0;
    parse_and_print(input);
    type_in_every_place(input->str);
    return 0;
}
