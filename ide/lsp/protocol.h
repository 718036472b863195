/* The messages that the server sends, and the protocol's small values. A function that is given a
   json_t that is not const drops the caller's reference to it. */
#ifndef VOUCH_LSP_PROTOCOL_H
#define VOUCH_LSP_PROTOCOL_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#include "ide/framing.h"

#define LSP_ERROR g_quark_from_static_string("vouch-lsp")

enum lsp_failure {
    LSP_NOT_JSON = -32700,
    LSP_INVALID_REQUEST = -32600,
    LSP_UNKNOWN_METHOD = -32601,
    LSP_INVALID_PARAMETERS = -32602,
    LSP_NOT_INITIALISED = -32002,
    LSP_CANCELLED = -32800,
    LSP_FAILED = -32803,
};

enum lsp_urgency {
    LSP_URGENCY_ERROR = 1,
    LSP_URGENCY_WARNING,
    LSP_URGENCY_INFORMATION
};

/* A `result` of NULL is JSON's null. */
void send_result(const json_t *id, json_t *result);
/* Without an id there is nobody to answer, so it goes to the client's log. */
G_GNUC_PRINTF(3, 4)
void send_failure(const json_t *id, enum lsp_failure code, const char *format, ...);
void send_notification(const char *method, json_t *parameters);
/* The id is "METHOD SERIAL", which is all that the answer's handler needs. */
void send_request(const char *method, unsigned serial, json_t *parameters);
void show_message(enum lsp_urgency urgency, const char *text);

/* The member at a path such as "textDocument.uri", or NULL. */
json_t *member(const json_t *object, const char *path);
/* That member if it is a string, or else "". */
const char *member_text(const json_t *object, const char *path);
/* That member if it is a whole number, or else 0. */
unsigned member_number(const json_t *object, const char *path);

/* Any bytes as a string of one line. */
json_t *json_line(const char *bytes);

json_t *position_new(unsigned line, unsigned character);
json_t *range_new(json_t *start, json_t *end);
bool is_position(const json_t *position);
json_int_t position_line(const json_t *position);
/* Its end counts, as a cursor just after a word is on that word. */
bool range_holds(const json_t *range, const json_t *position);
bool ranges_share_line(const json_t *left, const json_t *right);
/* Orders ranges by how well they fit the position: by lines away, then by columns, then by size. */
guint64 range_distance(const json_t *range, const json_t *position);

#endif
