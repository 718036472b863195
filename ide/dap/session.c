/* The protocol's messages, in and out. */
#include "ide/dap/session.h"

#include <poll.h>
#include <unistd.h>

static void send_message(struct session *session, json_t *message, json_t *body)
{
    json_object_set_new(message, "seq", json_integer(++session->sequence));
    if (body)
        json_object_set_new(message, "body", body);
    if (!framing_send(session->output, message))
        session->is_over = true;
}

void session_respond(struct session *session, const json_t *request, json_t *body,
                     const GError *error)
{
    json_t *response =
        json_pack("{ss sI ss sb}", "type", "response", "request_seq",
                  json_integer_value(json_object_get(request, "seq")), "command",
                  json_string_value(json_object_get(request, "command")), "success", !error);
    if (error)
        json_object_set_new(response, "message", json_text(error->message));
    send_message(session, response, error ? json_object() : body);
}

void session_announce(struct session *session, const char *event, json_t *body)
{
    send_message(session, json_pack("{ss ss}", "type", "event", "event", event), body);
}

void session_place(const struct session *session, json_t *object, struct spot spot)
{
    g_autofree char *name = g_path_get_basename(spot.path);
    g_autofree char *uri = session->speaks_uris ? g_filename_to_uri(spot.path, NULL, NULL) : NULL;
    json_object_update_new(object, json_pack("{s{so so} si si}", "source", "name", json_text(name),
                                             "path", json_text(uri ?: spot.path), "line",
                                             (int)spot.line - 1 + session->first_line, "column",
                                             (int)spot.column - 1 + session->first_column));
}

void session_print(struct session *session, const struct place *place, const char *text)
{
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    json_t *body = json_pack("{ss so}", "category", "console", "output", json_text(line));
    if (place && place->line)
        session_place(session, body, places_locate(session->places, place));
    session_announce(session, "output", body);
}

static void queue_messages(struct session *session)
{
    for (;;) {
        g_autoptr(GError) error = NULL;
        json_t *message = framing_next(session->framing, &error);
        if (json_is_string(json_object_get(message, "command"))) {
            g_queue_push_tail(&session->requests, message);
            continue;
        }
        if (!message && !error)
            return;
        g_autofree char *complaint = g_strconcat(
            "A message was ignored: ", error ? error->message : "it is no request", NULL);
        session_print(session, NULL, complaint);
        json_decref(message);
    }
}

void session_listen(struct session *session, int milliseconds)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, milliseconds) <= 0)
        return;
    if (!framing_fill(session->framing))
        session->is_over = true;
    queue_messages(session);
}

bool session_has_queued(const struct session *session, const char *command)
{
    for (const GList *link = session->requests.head; link; link = link->next)
        if (g_str_equal(json_string_value(json_object_get(link->data, "command")), command))
            return true;
    return false;
}

struct viewpoint session_innermost(const struct session *session)
{
    return (struct viewpoint){session->playback, session->places,
                              innermost_users_frame(session->playback->machine)};
}
