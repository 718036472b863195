/* What a worker sends: frames through a launcher, the dossier in an answer, and the parcel that the
   plugin gets. */
#include <unistd.h>

#include "analysis/results/packing.h"
#include "analysis/sharing/dossier.h"
#include "driver/executor/frame.h"
#include "tests/fuzz/support.h"
#include "witness/parcel.h"

const char vouch_sources[] = "0123456789abcdef";

static void read_frames(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) body = frame_read(fuzz_file(data, size), FRAME_ANSWER, &error);
    g_assert_true(!body != !error);
}

static void send_as_frame(GBytes *body)
{
    int file = fuzz_file(NULL, 0);
    g_assert_true(frame_write(file, FRAME_PULSE, NULL) && frame_write(file, FRAME_ANSWER, body));
    lseek(file, 0, SEEK_SET);
    g_autoptr(GBytes) received = frame_read(file, FRAME_ANSWER, NULL);
    g_assert_true(received && g_bytes_equal(received, body));
}

static void pack_again(const struct results *results)
{
    g_autoptr(GBytes) packed = results_pack(results);
    struct results *copy = results_unpack(packed);
    g_assert_nonnull(copy);
    g_autoptr(GBytes) packed_again = results_pack(copy);
    g_assert_true(g_bytes_equal(packed, packed_again));
    results_free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    read_frames(data, size);
    if (size < 256)
        send_as_frame(bytes);
    dossier_free(dossier_unpack(bytes));
    struct results *results = parcel_open(bytes, NULL, NULL);
    if (results) {
        pack_again(results);
        results_free(results);
    }
    return 0;
}
