/* A stored unit. One that is accepted can be printed, and stored again. */
#include "analysis/cfa/print.h"
#include "analysis/cfa/storage.h"
#include "tests/fuzz/support.h"

static void use(const struct unit *unit)
{
    g_free(unit_to_text(unit));
    g_autoptr(GBytes) stored = unit_serialise(unit);
    struct unit *copy = unit_deserialise(stored, NULL);
    g_assert_nonnull(copy);
    g_autoptr(GBytes) stored_again = unit_serialise(copy);
    g_assert_true(g_bytes_equal(stored, stored_again));
    unit_free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    struct unit *unit = unit_deserialise(bytes, &error);
    assert_result_or_error(unit, error);
    if (unit) {
        use(unit);
        unit_free(unit);
    }
    return 0;
}
