/* The life of a session, and the requests that move its run. */
#include "ide/dap/adapter.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "analysis/prepare/monitor.h"
#include "analysis/results/wording.h"
#include "ide/dap/session.h"

enum {
    MILLISECONDS_BETWEEN_LOOKS = 5
};

static json_t *handle_initialize(struct session *session, json_t *arguments,
                                 G_GNUC_UNUSED GError **error)
{
    session->first_line = !json_is_false(json_object_get(arguments, "linesStartAt1"));
    session->first_column = !json_is_false(json_object_get(arguments, "columnsStartAt1"));
    session->speaks_uris =
        g_strcmp0(json_string_value(json_object_get(arguments, "pathFormat")), "uri") == 0;
    return json_pack("{sb sb sb sb sb sb}", "supportsConfigurationDoneRequest", true,
                     "supportsConditionalBreakpoints", true, "supportsEvaluateForHovers", true,
                     "supportsStepBack", true, "supportsExceptionInfoRequest", true,
                     "supportsDelayedStackTraceLoading", true);
}

static bool is_leaving(struct session *session, int milliseconds)
{
    session_listen(session, milliseconds);
    return session->is_over || session_has_queued(session, "disconnect");
}

static bool cancels_search(void *session)
{
    return is_leaving(session, MILLISECONDS_BETWEEN_LOOKS);
}

static bool interrupts_motion(void *session)
{
    return is_leaving(session, 0) || session_has_queued(session, "pause");
}

static void tell_story(struct session *session)
{
    FOR_EACH(const struct event, event, session->finding->events) {
        if (g_strcmp0(event->place.file, MONITOR_FILE) == 0 || strstr(event->text, HOOK_PREFIX))
            continue;
        g_autofree char *line =
            g_strdup_printf("%*s%s", 2 * (int)MIN(event->depth, 16), "", event->text);
        session_print(session, &event->place, line);
    }
}

/* Other requests wait meanwhile, so that breakpoints are answered with their real lines. */
static json_t *handle_launch(struct session *session, json_t *arguments, GError **error)
{
    if (session->is_launched) {
        g_set_error(error, DAP_ERROR, 0, "a session can launch only once");
        return NULL;
    }
    struct launch *launch = launch_new(arguments, error);
    struct counterexample found;
    session->is_launched = launch != NULL;
    if (!launch || !counterexample_find(launch, cancels_search, session, &found, error))
        return NULL;
    session->finding = found.finding;
    session->playback = found.playback;
    session->places = places_new(launch->program);
    session->stops_on_entry = launch->stops_on_entry;
    breakpoints_bind(session);
    tell_story(session);
    return NULL;
}

static json_t *handle_configuration_done(struct session *session, G_GNUC_UNUSED json_t *arguments,
                                         G_GNUC_UNUSED GError **error)
{
    session->is_configured = true;
    return NULL;
}

static json_t *handle_threads(G_GNUC_UNUSED struct session *session,
                              G_GNUC_UNUSED json_t *arguments, G_GNUC_UNUSED GError **error)
{
    return json_pack("{s[{si ss}]}", "threads", "id", THE_THREAD, "name", "counterexample");
}

static json_t *handle_exception_info(struct session *session, G_GNUC_UNUSED json_t *arguments,
                                     G_GNUC_UNUSED GError **error)
{
    return json_pack("{ss so ss}", "exceptionId", check_tag(session->finding->kind), "description",
                     json_text(session->finding->message), "breakMode", "always");
}

static json_t *handle_motion(G_GNUC_UNUSED struct session *session, G_GNUC_UNUSED json_t *arguments,
                             G_GNUC_UNUSED GError **error)
{
    return json_object();
}

static void announce_halt(struct session *session, enum halt halt)
{
    static const char *const reasons[] = {[HALT_ENTRY] = "entry",
                                          [HALT_STEP] = "step",
                                          [HALT_BREAKPOINT] = "breakpoint",
                                          [HALT_PAUSE] = "pause",
                                          [HALT_FAILURE] = "exception"};
    json_t *body = json_pack("{ss si sb}", "reason", reasons[halt], "threadId", THE_THREAD,
                             "allThreadsStopped", true);
    if (halt == HALT_FAILURE)
        json_object_update_new(body, json_pack("{ss so}", "description", "Paused on violation",
                                               "text", json_text(session->finding->message)));
    session_announce(session, "stopped", body);
}

/* Only `continue` leaves the failure, and ends the session. */
static void move(struct session *session, enum motion motion)
{
    if (motion == MOTION_CONTINUE && playback_is_at_failure(session->playback)) {
        session_announce(session, "terminated", NULL);
        return;
    }
    struct pilot pilot = {breakpoints_exist(session->breakpoints) ? breakpoints_hit : NULL,
                          interrupts_motion, session};
    g_array_set_size(session->references, 0);
    announce_halt(session, playback_move(session->playback, motion, &pilot));
}

static void start(struct session *session)
{
    session->is_started = true;
    if (playback_is_at_failure(session->playback))
        announce_halt(session, HALT_FAILURE);
    else if (session->stops_on_entry)
        announce_halt(session, HALT_ENTRY);
    else if (breakpoints_hit(session))
        announce_halt(session, HALT_BREAKPOINT);
    else
        move(session, MOTION_CONTINUE);
}

static const struct request_row {
    const char *command;
    request_handler *handle; /* NULL when there is nothing to do but answer */
    bool needs_run;
    enum motion motion; /* for handle_motion; it follows the response */
} requests[] = {
    {"initialize", .handle = handle_initialize},
    {"launch", .handle = handle_launch},
    {"setBreakpoints", .handle = handle_set_breakpoints},
    {"setExceptionBreakpoints", .handle = NULL},
    {"configurationDone", .handle = handle_configuration_done},
    {"threads", .handle = handle_threads},
    {"pause", .handle = NULL},
    {"disconnect", .handle = NULL},
    {"stackTrace", handle_stack_trace, .needs_run = true},
    {"scopes", handle_scopes, .needs_run = true},
    {"variables", handle_variables, .needs_run = true},
    {"evaluate", handle_evaluate, .needs_run = true},
    {"exceptionInfo", handle_exception_info, .needs_run = true},
    {"stepIn", handle_motion, true, MOTION_IN},
    {"next", handle_motion, true, MOTION_OVER},
    {"stepOut", handle_motion, true, MOTION_OUT},
    {"continue", handle_motion, true, MOTION_CONTINUE},
    {"stepBack", handle_motion, true, MOTION_BACK},
    {"reverseContinue", handle_motion, true, MOTION_REVERSE},
};

static const struct request_row *find_request(const struct session *session, const char *command,
                                              GError **error)
{
    for (const struct request_row *row = requests; row < requests + G_N_ELEMENTS(requests); row++) {
        if (!g_str_equal(row->command, command))
            continue;
        if (!row->needs_run || session->playback)
            return row;
        g_set_error(error, DAP_ERROR, 0, "no counterexample has been launched");
        return NULL;
    }
    g_set_error(error, DAP_ERROR, 0, "the request '%s' is not supported", command);
    return NULL;
}

static void serve(struct session *session, json_t *request)
{
    g_autoptr(GError) error = NULL;
    const char *command = json_string_value(json_object_get(request, "command"));
    const struct request_row *row = find_request(session, command, &error);
    request_handler *handle = row ? row->handle : NULL;
    json_t *body = handle ? handle(session, json_object_get(request, "arguments"), &error) : NULL;
    session_respond(session, request, body, error);
    if (handle == handle_initialize)
        session_announce(session, "initialized", NULL);
    else if (handle == handle_motion)
        move(session, row->motion);
    else if (session->playback && session->is_configured && !session->is_started)
        start(session);
    session->is_over |= g_str_equal(command, "disconnect");
}

enum exit_status command_dap(struct arguments *arguments)
{
    if (arguments->files->len || *arguments->flags || arguments->options.given)
        return refuse_call(
            "'vouch dap' takes no arguments; the editor's launch request names the file");
    signal(SIGPIPE, SIG_IGN);
    struct session session = {.framing = framing_new(STDIN_FILENO),
                              .output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0),
                              .first_line = 1,
                              .first_column = 1,
                              .breakpoints = breakpoints_new(),
                              .references = references_new()};
    /* Whatever else is printed must not get among the messages. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    while (!session.is_over || session.requests.length) {
        json_t *request = g_queue_pop_head(&session.requests);
        if (request)
            serve(&session, request);
        else
            session_listen(&session, -1);
        json_decref(request);
    }
    /* The search's thread may still be inside the solver, which exit() would tear down. */
    _exit(STATUS_YES);
}
