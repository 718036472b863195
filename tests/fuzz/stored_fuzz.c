/* The JSON files that Vouch reads back: a compile's record, and a baseline. */
#include "analysis/results/record.h"
#include "analysis/triage/baseline.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_path(data, size);
    g_autoptr(GError) error = NULL;
    struct record *record = record_read(path, &error);
    assert_result_or_error(record, error);
    g_clear_pointer(&record, record_free);
    g_clear_error(&error);
    struct baseline *baseline = baseline_read(path, &error);
    assert_result_or_error(baseline, error);
    g_clear_pointer(&baseline, baseline_free);
    return 0;
}
