#include "ide/lsp/protocol.h"

#include <string.h>
#include <unistd.h>

#include "analysis/results/wording.h"
#include "ide/framing.h"

/* A client that has gone is noticed at the end of its input. */
static void send_message(json_t *message)
{
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    framing_send(STDOUT_FILENO, message);
}

void send_result(const json_t *id, json_t *result)
{
    send_message(json_pack("{sOso?}", "id", id, "result", result));
}

void send_failure(const json_t *id, enum lsp_failure code, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    if (id)
        send_message(
            json_pack("{sOs{siso}}", "id", id, "error", "code", code, "message", json_text(text)));
    else
        send_notification("window/logMessage", json_pack("{siso}", "type", LSP_URGENCY_ERROR,
                                                         "message", json_text(text)));
}

void send_notification(const char *method, json_t *parameters)
{
    send_message(json_pack("{ssso}", "method", method, "params", parameters));
}

void send_request(const char *method, unsigned serial, json_t *parameters)
{
    send_message(json_pack("{sossso*}", "id", json_sprintf("%s %u", method, serial), "method",
                           method, "params", parameters));
}

void show_message(enum lsp_urgency urgency, const char *text)
{
    send_notification("window/showMessage",
                      json_pack("{siso}", "type", urgency, "message", json_text(text)));
}

json_t *member(const json_t *object, const char *path)
{
    size_t length = strcspn(path, ".");
    json_t *value = json_object_getn(object, path, length);
    return path[length] ? member(value, path + length + 1) : value;
}

const char *member_text(const json_t *object, const char *path)
{
    return json_string_value(member(object, path)) ?: "";
}

unsigned member_number(const json_t *object, const char *path)
{
    return (unsigned)json_integer_value(member(object, path));
}

json_t *json_line(const char *bytes)
{
    g_autofree char *line = printable_line(bytes);
    return json_string(line);
}

json_t *position_new(unsigned line, unsigned character)
{
    return json_pack("{sIsI}", "line", (json_int_t)line, "character", (json_int_t)character);
}

json_t *range_new(json_t *start, json_t *end)
{
    return json_pack("{soso}", "start", start, "end", end);
}

static bool is_count(const json_t *number)
{
    return json_is_integer(number) && json_integer_value(number) >= 0 &&
           json_integer_value(number) <= G_MAXINT32;
}

bool is_position(const json_t *position)
{
    return is_count(member(position, "line")) && is_count(member(position, "character"));
}

json_int_t position_line(const json_t *position)
{
    return json_integer_value(member(position, "line"));
}

/* Positions as numbers in the same order, with lines further apart than columns. */
static gint64 rank(const json_t *position)
{
    const int column_bits = 16;
    json_int_t column = json_integer_value(member(position, "character"));
    return (position_line(position) << column_bits) + MIN(column, (1 << column_bits) - 1);
}

bool range_holds(const json_t *range, const json_t *position)
{
    return rank(member(range, "start")) <= rank(position) &&
           rank(position) <= rank(member(range, "end"));
}

bool ranges_share_line(const json_t *left, const json_t *right)
{
    return position_line(member(left, "start")) <= position_line(member(right, "end")) &&
           position_line(member(right, "start")) <= position_line(member(left, "end"));
}

guint64 range_distance(const json_t *range, const json_t *position)
{
    gint64 start = rank(member(range, "start"));
    gint64 end = rank(member(range, "end"));
    gint64 gap = MAX(0, MAX(start - rank(position), rank(position) - end));
    return (guint64)gap * G_MAXUINT16 + MIN(end - start, G_MAXUINT16 - 1);
}
