/* C text, as it is read for witnesses' locations and for suppressions. */
#include "analysis/triage/suppression.h"
#include "tests/fuzz/support.h"
#include "witness/locate.h"

enum {
    MOST_LOCATED = 40 /* tokens of one input, which keeps the runs quick */
};

static void locate_tokens(const struct source *source)
{
    struct outline *outline = outline_new(source);
    uint32_t step = outline->tokens->items->len / MOST_LOCATED + 1;
    for (uint32_t token = 1; token < outline->tokens->items->len; token += step) {
        const struct c_token *place = outline_token(outline, token);
        struct witness_location location = {.line = place->line, .column = place->column};
        for (enum anchor anchor = ANCHOR_STATEMENT; anchor <= ANCHOR_FUNCTION; anchor++)
            g_assert_cmpuint(locate(outline, &location, anchor), <, outline->tokens->items->len);
        target_end(outline, target_start(outline, token));
    }
    outline_free(outline);
}

static void read_suppressions(const uint8_t *data, size_t size)
{
    struct listings *listings = listings_new("/");
    listings_put(listings, "ring.c", (const char *)data, size);
    const struct listing *listing = listings_get(listings, "ring.c");
    for (uint32_t line = 1, reasonless = 0; line <= listing->lines->len; line++)
        g_free(suppression_reason(listing, line, "vouch-bounds", &reasonless));
    listings_free(listings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    struct source *source = source_new("ring.c", bytes);
    locate_tokens(source);
    source_free(source);
    read_suppressions(data, size);
    return 0;
}
