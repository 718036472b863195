/* `vouch lsp`: the process and its main loop. It has one thread, so that tasks can be forked. */
#include "ide/lsp/server.h"

#include <glib-unix.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>

#include "ide/lsp/command.h"
#include "ide/framing.h"
#include "ide/lsp/document.h"
#include "ide/lsp/session.h"

static gboolean read_messages(G_GNUC_UNUSED int input, G_GNUC_UNUSED GIOCondition condition,
                              void *context)
{
    struct server *server = context;
    if (!framing_fill(server->input))
        g_main_loop_quit(server->loop);
    while (g_main_loop_is_running(server->loop)) {
        g_autoptr(GError) error = NULL;
        json_auto_t *message = framing_next(server->input, &error);
        if (message)
            session_receive(server, message);
        else if (error)
            send_failure(json_null(), LSP_NOT_JSON, "%s", error->message);
        else
            break;
    }
    return G_SOURCE_CONTINUE;
}

static gboolean quit(G_GNUC_UNUSED int signals, G_GNUC_UNUSED GIOCondition condition, void *loop)
{
    g_main_loop_quit(loop);
    return G_SOURCE_CONTINUE;
}

/* GLib's own signal sources would start a second thread. */
static void quit_on_signals(GMainLoop *loop)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    g_unix_fd_add(signalfd(-1, &signals, SFD_CLOEXEC), G_IO_IN, quit, loop);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
}

static enum exit_status serve(struct server *server)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    quit_on_signals(server->loop);
    g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR, read_messages, server);
    g_main_loop_run(server->loop);
    enum exit_status status = server->phase == PHASE_SHUT_DOWN ? STATUS_YES : STATUS_NO;
    session_end(server);
    return status;
}

enum exit_status command_lsp(struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    if (arguments->files->len)
        return refuse_call("'vouch lsp' takes no file; an editor starts it");
    g_autofree char *created = g_dir_make_tmp("vouch-lsp-XXXXXX", &error);
    if (!created)
        return refuse_call("%s", error->message);
    g_autofree char *folder = g_canonicalize_filename(created, NULL);
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    g_autoptr(GPtrArray) documents = g_ptr_array_new();
    struct server server = {arguments, loop, framing_new(STDIN_FILENO), .folder = folder,
                            .documents = documents};
    enum exit_status status = serve(&server);
    remove_private_folder(folder);
    framing_free(server.input);
    json_decref(server.capabilities);
    json_decref(server.settings);
    g_free(server.root);
    return status;
}
