/* A witness in GraphML or YAML. */
#include "tests/fuzz/support.h"
#include "witness/read.h"

static void use(const struct witness *witness)
{
    struct options options = options_default(SCOPE_VALIDATE);
    g_autoptr(GError) error = NULL;
    bool is_understood = witness_adopt_settings(witness, &options, &error);
    assert_result_or_error(is_understood, error);
    options_clear(&options);
    g_autoptr(GPtrArray) path = witness_violation_path(witness);
    g_assert_true(!path || path->len <= witness->edges->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    struct witness *witness = witness_read(fuzz_path(data, size), &error);
    assert_result_or_error(witness, error);
    if (witness) {
        use(witness);
        witness_free(witness);
    }
    return 0;
}
