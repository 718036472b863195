/* The section of an object that holds embedded units. */
#include "driver/embedded.h"
#include "tests/fuzz/support.h"

static void read_section(const char *contents, size_t size)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free);
    g_autoptr(GError) error = NULL;
    bool is_read = embedded_read(contents, size, units, &error);
    assert_result_or_error(is_read, error);
}

/* No mutation keeps a checksum right, so what follows the heading also gets a heading that fits. */
static void read_resealed(const uint8_t *data, size_t size)
{
    const uint8_t *end = memchr(data, '\n', size);
    if (!end)
        return;
    size_t length = size - (size_t)(end + 1 - data);
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, end + 1, length);
    g_autoptr(GString) record = g_string_new(NULL);
    g_string_printf(record, "vouch-embedded 1 %zu %s\n", length, sum);
    g_string_append_len(record, (const char *)end + 1, (gssize)length);
    read_section(record->str, record->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_section((const char *)data, size);
    read_resealed(data, size);
    return 0;
}
