/* A .prp file. Each property that it selects has a line that selects the same. */
#include "analysis/options/properties.h"
#include "tests/fuzz/support.h"

static void state_again(const struct options *options, enum property property)
{
    g_autofree char *line = property_specification(property, options->entries[0], options);
    struct options again = options_default(SCOPE_CHECK);
    g_assert_true(properties_from_specification(&again, line, NULL));
    g_assert_cmpuint(again.properties, ==, property);
    options_clear(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct options options = options_default(SCOPE_CHECK);
    g_autoptr(GError) error = NULL;
    bool is_read = properties_from_file(&options, fuzz_path(data, size), &error);
    assert_result_or_error(is_read, error);
    for (uint32_t property = 1; is_read && property <= options.properties; property *= 2)
        if (options.properties & property)
            state_again(&options, property);
    options_clear(&options);
    return 0;
}
