/* What an editor sends to the language server or the debug adapter. However the bytes arrive, the
   same messages come out. */
#include "ide/framing.h"
#include "tests/fuzz/support.h"

static void take_messages(struct framing *framing, json_t *messages)
{
    for (;;) {
        g_autoptr(GError) error = NULL;
        json_t *message = framing_next(framing, &error);
        if (!message && !error)
            return;
        assert_result_or_error(message, error);
        if (message)
            json_array_append_new(messages, message);
    }
}

static json_t *messages_in(const uint8_t *data, size_t size, size_t piece)
{
    json_t *messages = json_array();
    struct framing *framing = framing_new(fuzz_file(data, 0));
    for (size_t start = 0; start < size; start += piece) {
        fuzz_file(data + start, MIN(piece, size - start));
        while (framing_fill(framing))
            take_messages(framing, messages);
    }
    framing_free(framing);
    return messages;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_auto_t *at_once = messages_in(data, size, size);
    json_auto_t *in_pieces = messages_in(data, size, size / 5 + 1);
    g_assert_true(json_equal(at_once, in_pieces));
    return 0;
}
