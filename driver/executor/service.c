#include "driver/executor/service.h"

#include <string.h>
#include <unistd.h>

#include "driver/executor/chores.h"
#include "driver/executor/frame.h"
#include "driver/executor/request.h"

struct service {
    GBytes *request;
    bool has_answered;
};

static void send_failure(const GError *error)
{
    g_autoptr(GBytes) text = g_bytes_new(error->message, strlen(error->message));
    frame_write(STDOUT_FILENO, FRAME_FAILURE, text);
}

/* Standard output is for frames alone. */
static GBytes *analyse_request(void *data, G_GNUC_UNUSED guint index, GError **error)
{
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return request_serve(((struct service *)data)->request, error);
}

static bool send_answer(void *data, G_GNUC_UNUSED guint index, GBytes *answer, const GError *error)
{
    if (error)
        send_failure(error);
    ((struct service *)data)->has_answered =
        answer && frame_write(STDOUT_FILENO, FRAME_ANSWER, answer);
    return true;
}

/* This is also how a worker learns that nobody listens any more. */
static void send_pulse(G_GNUC_UNUSED void *data)
{
    if (!frame_write(STDOUT_FILENO, FRAME_PULSE, NULL))
        _exit(STATUS_UNKNOWN);
}

enum exit_status serve_standard_streams(void)
{
    if (isatty(STDIN_FILENO))
        return refuse_call("'vouch worker' is run by the plugin or an executor, and not from a "
                           "terminal; try 'vouch check FILE'");
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) request = frame_read(STDIN_FILENO, FRAME_REQUEST, &error);
    if (!request) {
        g_prefix_error(&error, "'vouch worker' cannot read a request: ");
        send_failure(error);
        return refuse_call("%s", error->message);
    }
    struct service service = {request, false};
    bool is_to_file = lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0;
    chores_run(&(struct chores){1, 1, &service, analyse_request, send_answer,
                                is_to_file ? NULL : send_pulse});
    return service.has_answered ? STATUS_YES : STATUS_UNKNOWN;
}
