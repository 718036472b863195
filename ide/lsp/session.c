#include "ide/lsp/session.h"

#include <string.h>

#include "analysis/version.h"
#include "ide/lsp/handlers.h"
#include "ide/lsp/runs.h"
#include "ide/lsp/task.h"
#include "ide/lsp/view.h"

enum {
    SYNC_WHOLE_TEXT = 1
};

static void initialise(const struct call *call)
{
    struct server *server = call->server;
    const json_t *folder = json_array_get(member(call->parameters, "workspaceFolders"), 0);
    const char *root =
        folder ? member_text(folder, "uri") : member_text(call->parameters, "rootUri");
    server->phase = PHASE_SERVING;
    server->root = g_filename_from_uri(root, NULL, NULL);
    server->capabilities = json_incref(member(call->parameters, "capabilities"));
    server->settings = json_incref(member(call->parameters, "initializationOptions"));
    json_t *capabilities = json_pack(
        "{ss s{sbsis{sb}} sb s{sb} sb s{s[ss]} s{so}}", "positionEncoding", "utf-16",
        "textDocumentSync", "openClose", true, "change", SYNC_WHOLE_TEXT, "save", "includeText",
        false, "hoverProvider", true, "codeLensProvider", "resolveProvider", false,
        "inlayHintProvider", true, "codeActionProvider", "codeActionKinds", "quickfix", "source",
        "executeCommandProvider", "commands", command_names());
    send_result(call->id, json_pack("{sos{ssss}}", "capabilities", capabilities, "serverInfo",
                                    "name", "vouch", "version", VOUCH_VERSION));
}

/* Takes over the options. */
static void subscribe(struct server *server, const char *news, json_t *options)
{
    g_autofree char *capability = g_strdup_printf("workspace.%s.dynamicRegistration", news);
    json_auto_t *method = json_sprintf("workspace/%s", news);
    if (client_can(server, capability))
        send_request("client/registerCapability", ++server->serial,
                     json_pack("{s[{sOsOsO}]}", "registrations", "id", method, "method", method,
                               "registerOptions", options));
    json_decref(options);
}

static void watch_changes(const struct call *call)
{
    subscribe(call->server, "didChangeConfiguration", json_object());
    subscribe(call->server, "didChangeWatchedFiles",
              json_pack("{s[{ss}{ss}{ss}]}", "watchers", "globPattern", "**/compile_commands.json",
                        "globPattern", "**/.vouch.ini", "globPattern", "**/*.h"));
}

void session_end(struct server *server)
{
    server->phase = PHASE_SHUT_DOWN;
    while (server->documents->len)
        document_close(server->documents->pdata[0]);
}

static void shut_down(const struct call *call)
{
    session_end(call->server);
    send_result(call->id, NULL);
}

static void close_document(const struct call *call)
{
    runs_cancel(call->document);
    json_array_clear(member(call->document->view, "diagnostics"));
    runs_publish_diagnostics(call->document);
    document_close(call->document);
}

static json_int_t version_in(const struct call *call)
{
    return json_integer_value(member(call->parameters, "textDocument.version"));
}

static void open_document(const struct call *call)
{
    const char *uri = member_text(call->parameters, "textDocument.uri");
    json_t *text = member(call->parameters, "textDocument.text");
    if (!*uri || !json_is_string(text)) {
        send_failure(NULL, LSP_INVALID_PARAMETERS, "an opened document needs a URI and a text");
        return;
    }
    if (call->document)
        close_document(call);
    struct document *document = document_open(call->server, uri, text);
    document->version = version_in(call);
    runs_ask_settings(document);
}

static void change_document(const struct call *call)
{
    struct document *document = call->document;
    const json_t *changes = member(call->parameters, "contentChanges");
    const json_t *last = json_array_get(changes, json_array_size(changes) - 1);
    json_t *text = member(last, "text");
    if (!json_is_string(text) || json_is_object(member(last, "range"))) {
        send_failure(NULL, LSP_INVALID_PARAMETERS, "a change needs the document's whole text");
        return;
    }
    document->version = version_in(call);
    if (json_equal(text, document->text))
        return;
    bool had_view = !view_has_state(document->view, "idle");
    document->wish = WISH_NONE;
    document_edit(document, text);
    if (had_view)
        runs_announce(document);
    runs_consider(document, OCCASION_EDIT);
}

static void reconsider_all(const struct call *call)
{
    for (unsigned index = 0; index < call->server->documents->len; index++)
        runs_reconsider(call->server->documents->pdata[index]);
}

/* Any open file may include the one that was saved. A save also cures what no input tells of, such
   as a new header that hides another. */
static void save_document(const struct call *call)
{
    const GPtrArray *documents = call->server->documents;
    if (!call->document || !g_str_has_suffix(call->document->uri, ".c"))
        reconsider_all(call);
    for (unsigned index = 0; index < documents->len; index++)
        runs_review(documents->pdata[index]);
    if (call->document)
        runs_consider(call->document, OCCASION_SAVE);
}

static void change_settings(const struct call *call)
{
    struct server *server = call->server;
    json_t *settings = member(call->parameters, "settings.vouch");
    if (json_is_object(settings)) {
        json_decref(server->settings);
        server->settings = json_incref(settings);
    }
    for (unsigned index = 0; index < server->documents->len; index++)
        runs_ask_settings(server->documents->pdata[index]);
}

static void cancel_request(const struct call *call)
{
    const GPtrArray *documents = call->server->documents;
    for (unsigned index = 0; index < documents->len; index++) {
        const GPtrArray *tasks = ((struct document *)documents->pdata[index])->tasks;
        for (unsigned task = tasks->len; task--;)
            if (json_equal(((struct task *)tasks->pdata[task])->id, member(call->parameters, "id")))
                task_cancel(tasks->pdata[task]);
    }
}

static void cancel_progress(const struct call *call)
{
    runs_cancel_progress(call->server,
                         (unsigned)json_integer_value(member(call->parameters, "token")));
}

static void tell_verdicts(const struct call *call)
{
    send_result(call->id, runs_verdicts(call->document));
}

enum need {
    NEEDS_ID = 1 << 0,
    NEEDS_DOCUMENT = 1 << 1,
    NEEDS_POSITION = 1 << 2,
    QUERY = NEEDS_ID | NEEDS_DOCUMENT
};

static const struct method {
    const char *name;
    void (*handle)(const struct call *call);
    unsigned needs;
} methods[] = {
    {"initialize", initialise, NEEDS_ID},
    {"initialized", watch_changes, 0},
    {"shutdown", shut_down, NEEDS_ID},
    {"$/cancelRequest", cancel_request, 0},
    {"window/workDoneProgress/cancel", cancel_progress, 0},
    {"workspace/didChangeConfiguration", change_settings, 0},
    {"workspace/didChangeWatchedFiles", reconsider_all, 0},
    {"workspace/executeCommand", handle_command, NEEDS_ID},
    {"textDocument/didOpen", open_document, 0},
    {"textDocument/didChange", change_document, NEEDS_DOCUMENT},
    {"textDocument/didSave", save_document, 0},
    {"textDocument/didClose", close_document, NEEDS_DOCUMENT},
    {"textDocument/hover", handle_hover, QUERY | NEEDS_POSITION},
    {"textDocument/codeLens", handle_code_lenses, QUERY},
    {"textDocument/inlayHint", handle_inlay_hints, QUERY},
    {"textDocument/codeAction", handle_code_actions, QUERY},
    {"vouch/verdicts", tell_verdicts, QUERY},
    {"vouch/explain", handle_explain, QUERY | NEEDS_POSITION},
    {"vouch/witness", handle_witness, QUERY | NEEDS_POSITION},
};

static void call_method(const struct method *method, const struct call *call)
{
    enum phase phase = call->server->phase;
    if (phase == PHASE_STARTING && method->handle != initialise)
        send_failure(call->id, LSP_NOT_INITIALISED, "'%s' came before 'initialize'", method->name);
    else if (phase == PHASE_SHUT_DOWN || (phase == PHASE_SERVING && method->handle == initialise))
        send_failure(call->id, LSP_INVALID_REQUEST, "'%s' came too late", method->name);
    else if (!call->id != !(method->needs & NEEDS_ID))
        send_failure(call->id, LSP_INVALID_REQUEST, "'%s' takes %s id", method->name,
                     call->id ? "no" : "an");
    else if (method->needs & NEEDS_DOCUMENT && !call->document)
        send_failure(call->id, LSP_INVALID_PARAMETERS, "'%s' needs an open document", method->name);
    else if (method->needs & NEEDS_POSITION && !is_position(member(call->parameters, "position")))
        send_failure(call->id, LSP_INVALID_PARAMETERS, "'%s' needs a position", method->name);
    else
        method->handle(call);
}

static void take_response(struct server *server, const json_t *response)
{
    g_auto(GStrv) id = g_strsplit(member_text(response, "id"), " ", 2);
    if (g_strv_length(id) != 2)
        return;
    unsigned serial = (unsigned)g_ascii_strtoull(id[1], NULL, 10);
    if (g_str_equal(id[0], "window/workDoneProgress/create") &&
        !json_is_object(member(response, "error")))
        runs_begin_progress(server, serial);
    for (unsigned index = 0; index < server->documents->len; index++) {
        struct document *document = server->documents->pdata[index];
        if (g_str_equal(id[0], "workspace/configuration") && document->serial == serial)
            runs_take_settings(document, json_array_get(member(response, "result"), 0));
    }
}

void session_receive(struct server *server, const json_t *message)
{
    const char *name = json_string_value(member(message, "method"));
    struct call call = {server, member(message, "id"), member(message, "params"),
                        document_find(server, member_text(message, "params.textDocument.uri"))};
    bool has_valid_id = json_is_integer(call.id) || json_is_string(call.id);
    if (json_is_null(call.id))
        call.id = NULL;
    /* Some clients leave out a result that is null. */
    if (!member(message, "method") && member(message, "id")) {
        take_response(server, message);
        return;
    }
    if (!name || (call.id && !has_valid_id)) {
        send_failure(has_valid_id ? call.id : json_null(), LSP_INVALID_REQUEST,
                     "a message needs a method, and an id must be a string or a whole number");
        return;
    }
    if (g_str_equal(name, "exit")) {
        g_main_loop_quit(server->loop);
        return;
    }
    if (call.document && call.id)
        runs_review(call.document);
    for (size_t index = 0; index < G_N_ELEMENTS(methods); index++)
        if (g_str_equal(name, methods[index].name)) {
            call_method(&methods[index], &call);
            return;
        }
    if (call.id)
        send_failure(call.id, LSP_UNKNOWN_METHOD, "unknown method '%s'", name);
}
