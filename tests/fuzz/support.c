#include "tests/fuzz/support.h"

#include <unistd.h>

#include "analysis/cfa/storage.h"
#include "analysis/system/process.h"

char *fuzz_text(const uint8_t *data, size_t size)
{
    return g_strndup((const char *)data, size);
}

int fuzz_file(const uint8_t *data, size_t size)
{
    static int file = -1;
    if (file < 0)
        file = memory_file_new(NULL);
    g_assert_true(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    lseek(file, 0, SEEK_SET);
    return file;
}

const char *fuzz_path(const uint8_t *data, size_t size)
{
    static char path[32];
    g_snprintf(path, sizeof path, "/proc/self/fd/%d", fuzz_file(data, size));
    return path;
}

struct unit *fuzz_scope(void)
{
    static GBytes *stored;
    if (!stored) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(g_getenv("VOUCH_FUZZ_SCOPE"), FALSE, NULL);
        stored = g_mapped_file_get_bytes(file);
    }
    return unit_deserialise(stored, NULL);
}

void assert_result_or_error(bool has_result, const GError *error)
{
    g_assert_true(has_result ? !error : error && *error->message);
}
