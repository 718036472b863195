/* A .vouch.ini, which is written into the current folder. */
#include "analysis/options/settings.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_assert_true(g_file_set_contents_full(SETTINGS_NAME, (const char *)data, (gssize)size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    struct options options = options_default(SCOPE_COMPILE);
    g_autoptr(GError) error = NULL;
    bool is_read = options_configure(&options, "src/ring.c", &error);
    assert_result_or_error(is_read, error);
    options_clear(&options);
    return 0;
}
