/* JSON messages behind a Content-Length header, as the language server protocol and the debug
   adapter protocol both send them. A malformed message is reported once and then skipped. */
#ifndef VOUCH_IDE_FRAMING_H
#define VOUCH_IDE_FRAMING_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

enum {
    FRAMING_LONGEST_HEADER = 4096,
    FRAMING_LONGEST_BODY = 64 << 20
};

#define FRAMING_ERROR g_quark_from_static_string("vouch-framing")

/* Bytes that were read from a descriptor and are not yet a whole message. */
struct framing;

struct framing *framing_new(int input);
void framing_free(struct framing *framing);

/* Reads once, which blocks unless the descriptor is ready. False at the end of the input. */
bool framing_fill(struct framing *framing);

/* The next message among the bytes read so far. NULL without an error: more bytes are needed.
   NULL with an error: one malformed message was dropped, and the next call goes on after it. */
json_t *framing_next(struct framing *framing, GError **error);

/* Like framing_next, but waits for bytes. NULL without an error is the end of the input. */
json_t *framing_receive(struct framing *framing, GError **error);

/* Writes the message and drops the caller's reference to it. False when nobody listens. */
bool framing_send(int output, json_t *message);

/* Any bytes as a string. */
json_t *json_text(const char *bytes);

#endif
