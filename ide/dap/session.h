/* The state of a debug session, shared by the handlers of its requests. */
#ifndef VOUCH_DAP_SESSION_H
#define VOUCH_DAP_SESSION_H

#include "ide/dap/search.h"
#include "ide/dap/variables.h"
#include "ide/framing.h"

enum {
    THE_THREAD = 1
};

struct session {
    struct framing *framing;
    GQueue requests; /* of json_t: read, and not yet handled */
    int output;
    json_int_t sequence;
    int first_line, first_column; /* what the client counts from */
    bool speaks_uris;
    bool is_launched, is_configured, is_started, is_over;
    bool stops_on_entry;

    const struct finding *finding; /* these three are NULL until a launch has succeeded */
    struct playback *playback;
    struct places *places;
    struct breakpoints *breakpoints;
    GArray *references; /* of struct reference: what the client may expand until the run moves */
};

/* What a handler does with a request's arguments. It returns the response's body, or NULL. */
typedef json_t *request_handler(struct session *session, json_t *arguments, GError **error);

/* session.c */
/* Each takes over the body, which may be NULL. */
void session_respond(struct session *session, const json_t *request, json_t *body,
                     const GError *error);
void session_announce(struct session *session, const char *event, json_t *body);
/* A line for the debug console. `place` may be NULL. */
void session_print(struct session *session, const struct place *place, const char *text);
/* Waits that long for input, or with -1 for ever, and queues the requests that it holds. */
void session_listen(struct session *session, int milliseconds);
bool session_has_queued(const struct session *session, const char *command);
/* Gives an object the members `source`, `line` and `column`. */
void session_place(const struct session *session, json_t *object, struct spot spot);
struct viewpoint session_innermost(const struct session *session);

/* breakpoints.c */
struct breakpoints *breakpoints_new(void);
request_handler handle_set_breakpoints;
/* Binds the breakpoints that were set before the launch. */
void breakpoints_bind(struct session *session);
bool breakpoints_exist(const struct breakpoints *breakpoints);
/* Whether one stands where the run does, and its condition holds or cannot be evaluated. */
bool breakpoints_hit(void *session);

/* inspection.c */
GArray *references_new(void);
request_handler handle_stack_trace, handle_scopes, handle_variables, handle_evaluate;

#endif
