#include "ide/framing.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char length_field[] = "Content-Length:";

struct framing {
    int input;
    GString *bytes;
    bool is_lost; /* after a malformed message, bytes are dropped up to the next length field */
};

struct framing *framing_new(int input)
{
    struct framing *framing = g_new(struct framing, 1);
    *framing = (struct framing){.input = input, .bytes = g_string_new(NULL)};
    return framing;
}

void framing_free(struct framing *framing)
{
    g_string_free(framing->bytes, TRUE);
    g_free(framing);
}

bool framing_fill(struct framing *framing)
{
    char block[1 << 16];
    ssize_t count = TEMP_FAILURE_RETRY(read(framing->input, block, sizeof block));
    if (count > 0)
        g_string_append_len(framing->bytes, block, count);
    return count > 0;
}

static void drop(struct framing *framing, size_t count)
{
    g_string_erase(framing->bytes, 0, (gssize)count);
}

static bool find_way_back(struct framing *framing)
{
    const GString *bytes = framing->bytes;
    size_t field_length = strlen(length_field);
    size_t start = 0;
    for (; framing->is_lost && start + field_length <= bytes->len; start += framing->is_lost)
        framing->is_lost = g_ascii_strncasecmp(bytes->str + start, length_field, field_length) != 0;
    drop(framing, start);
    return !framing->is_lost;
}

/* With the empty line that ends it; 0 until that has arrived. */
static size_t header_length(const GString *bytes)
{
    size_t searched = MIN(bytes->len, FRAMING_LONGEST_HEADER);
    const char *end = memmem(bytes->str, searched, "\r\n\r\n", 4);
    return end ? (size_t)(end - bytes->str) + 4 : 0;
}

static bool read_body_length(const char *bytes, size_t length, guint64 *body, GError **error)
{
    g_autofree char *header = g_strndup(bytes, length);
    char *field = strcasestr(header, length_field);
    char *value = field ? field + strlen(length_field) : header;
    value[strcspn(value, "\r\n")] = '\0';
    if (field &&
        g_ascii_string_to_unsigned(g_strstrip(value), 10, 0, FRAMING_LONGEST_BODY, body, NULL))
        return true;
    g_set_error(error, FRAMING_ERROR, 0, "a message needs a Content-Length of at most %d bytes",
                FRAMING_LONGEST_BODY);
    return false;
}

json_t *framing_next(struct framing *framing, GError **error)
{
    if (!find_way_back(framing))
        return NULL;
    size_t header = header_length(framing->bytes);
    if (!header && framing->bytes->len < FRAMING_LONGEST_HEADER)
        return NULL;
    guint64 body = 0;
    if (!read_body_length(framing->bytes->str, header, &body, error)) {
        drop(framing, MAX(header, 1));
        framing->is_lost = true;
        return NULL;
    }
    if (framing->bytes->len < header + body)
        return NULL;
    json_error_t problem;
    json_t *message =
        json_loadb(framing->bytes->str + header, body, JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    /* The length itself may be what is wrong, so a broken body is searched for the next header. */
    drop(framing, message ? header + body : header);
    framing->is_lost = !message;
    if (!message) {
        g_autofree char *cause = g_utf8_make_valid(problem.text, -1);
        g_set_error(error, FRAMING_ERROR, 0, "a message is not JSON: %s", cause);
    }
    return message;
}

json_t *framing_receive(struct framing *framing, GError **error)
{
    GError *problem = NULL;
    json_t *message = NULL;
    do
        message = framing_next(framing, &problem);
    while (!message && !problem && framing_fill(framing));
    if (problem)
        g_propagate_error(error, problem);
    return message;
}

bool framing_send(int output, json_t *message)
{
    char *body = json_dumps(message, JSON_COMPACT);
    bool sent = body && dprintf(output, "%s %zu\r\n\r\n%s", length_field, strlen(body), body) > 0;
    free(body);
    json_decref(message);
    return sent;
}

json_t *json_text(const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    return json_string(text);
}
