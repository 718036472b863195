#include "ide/lsp/runs.h"

#include <string.h>

#include "ide/lsp/inputs.h"
#include "ide/lsp/task.h"
#include "ide/lsp/view.h"
#include "ide/lsp/work.h"

enum {
    DEFAULT_DELAY_MILLISECONDS = 400,
    LONGEST_DELAY_MILLISECONDS = 60000,
    MILLISECONDS_FOR_SETTINGS = 5000
};

static void start_waiting_runs(struct server *server);

json_t *runs_verdicts(const struct document *document)
{
    json_t *verdicts = json_pack("{sssI}", "uri", document->uri, "version", document->version);
    for (const char **key = (const char *[]){"state", "message", "counts", "checks", NULL}; *key;
         key++)
        json_object_set(verdicts, *key, member(document->view, *key));
    return verdicts;
}

static void send_verdicts(const struct document *document)
{
    if (client_can(document->server, "experimental.vouchVerdicts"))
        send_notification("vouch/verdicts", runs_verdicts(document));
}

void runs_announce(const struct document *document)
{
    struct server *server = document->server;
    send_verdicts(document);
    if (client_can(server, "workspace.codeLens.refreshSupport"))
        send_request("workspace/codeLens/refresh", ++server->serial, NULL);
    if (client_can(server, "workspace.inlayHint.refreshSupport"))
        send_request("workspace/inlayHint/refresh", ++server->serial, NULL);
}

void runs_publish_diagnostics(const struct document *document)
{
    send_notification("textDocument/publishDiagnostics",
                      json_pack("{sssIsO}", "uri", document->uri, "version", document->version,
                                "diagnostics", member(document->view, "diagnostics")));
}

static void set_state(struct document *document, const char *state)
{
    json_object_set_new(document->view, "state", json_string(state));
    send_verdicts(document);
}

static void show_view(struct document *document, json_t *view)
{
    json_decref(document->view);
    document->view = json_incref(view);
    json_object_clear(document->explanations);
    runs_publish_diagnostics(document);
    runs_announce(document);
}

static void send_progress(const struct document *document, json_t *value)
{
    if (document->shows_progress)
        send_notification("$/progress",
                          json_pack("{sisO}", "token", document->progress, "value", value));
    json_decref(value);
}

static json_int_t count_of(const json_t *view, const char *verdict)
{
    return json_integer_value(json_object_get(member(view, "counts"), verdict));
}

static json_int_t count_decided(const json_t *view)
{
    return count_of(view, "proved") + count_of(view, "violated") + count_of(view, "conditional");
}

static void hear_run(struct task *task, json_t *view)
{
    struct document *document = task->document;
    /* The end of the run will review this one, which is out of date already. */
    if (inputs_have_changed(member(view, "inputs"))) {
        json_object_set_new(document->view, "inputs", json_pack("{s[]}", "files"));
        return;
    }
    json_int_t decided = count_decided(view);
    json_int_t total = MAX(decided + count_of(view, "unknown"), 1);
    send_progress(document,
                  json_pack("{sssOsI}", "kind", "report", "message", member(view, "message"),
                            "percentage", 100 * decided / total));
    /* A second run of the same text starts from nothing, and is shown once it has caught up. */
    bool lags = count_of(view, "violated") < count_of(document->view, "violated") ||
                (count_of(view, "violated") == count_of(document->view, "violated") &&
                 decided < count_decided(document->view));
    if (!view_has_state(view, "running") || !lags)
        show_view(document, view);
}

static void finish_run(struct task *task, json_t *view, const GError *error)
{
    struct document *document = task->document;
    document->run = NULL;
    if (json_is_object(view)) {
        show_view(document, view);
    } else if (error && error->code != LSP_CANCELLED && !view_has_state(document->view, "done")) {
        json_auto_t *failure = view_of_failure(error->message, NULL);
        show_view(document, failure);
    }
    send_progress(document, json_pack("{ss}", "kind", "end"));
    document->shows_progress = false;
    if (!error)
        runs_review(document);
    start_waiting_runs(document->server);
}

static json_t *settings_for_run(const struct document *document)
{
    return json_pack("[O?O?O?O?]", document_setting(document, "flags"),
                     document_setting(document, "compileCommands"),
                     document_setting(document, "options"),
                     member(document->server->settings, "options"));
}

static void start_run(struct document *document)
{
    static const struct task_kind kind = {work_verify, .hear = hear_run, .finish = finish_run};
    struct server *server = document->server;
    document->run_is_deep = document->wish == WISH_DEEP_RUN;
    document->wish = WISH_NONE;
    document->progress = ++server->serial;
    json_decref(document->run_settings);
    document->run_settings = settings_for_run(document);
    if (!json_array_size(member(document->view, "checks")))
        json_object_set_new(document->view, "message", json_string("verifying"));
    set_state(document, "running");
    if (client_can(server, "window.workDoneProgress"))
        send_request("window/workDoneProgress/create", document->progress,
                     json_pack("{si}", "token", document->progress));
    document->run = task_start(&kind, document, NULL, json_boolean(document->run_is_deep));
}

/* An editor may open a whole session's files at once. Deep runs are asked for one by one, and would
   hold the others up. */
static bool has_room(const struct server *server)
{
    unsigned running = 0;
    for (unsigned index = 0; index < server->documents->len; index++) {
        const struct document *document = server->documents->pdata[index];
        running += document->run && !document->run_is_deep;
    }
    return running < MAX(2, g_get_num_processors() / 2);
}

static void start_waiting_runs(struct server *server)
{
    for (unsigned index = server->documents->len; server->phase == PHASE_SERVING && index--;) {
        struct document *document = server->documents->pdata[index];
        if (document->wish && !document->run && !document->timer && !document->awaits_settings &&
            (document->wish == WISH_DEEP_RUN || has_room(server)))
            start_run(document);
    }
}

static gboolean end_wait(void *context)
{
    struct document *document = context;
    document->timer = 0;
    if (document->awaits_settings)
        runs_take_settings(document, NULL);
    else
        start_waiting_runs(document->server);
    return G_SOURCE_REMOVE;
}

static void wait_for(struct document *document, unsigned milliseconds)
{
    g_clear_handle_id(&document->timer, g_source_remove);
    document->timer = g_timeout_add(milliseconds, end_wait, document);
}

void runs_cancel(struct document *document)
{
    document->wish = WISH_NONE;
    if (document->run)
        task_cancel(document->run);
    if (view_has_state(document->view, "running")) {
        if (!json_array_size(member(document->view, "checks")))
            json_object_set_new(document->view, "message", json_string("cancelled"));
        set_state(document, "cancelled");
        runs_publish_diagnostics(document);
    }
}

void runs_demand(struct document *document, enum wish wish)
{
    document->wish = wish;
    if (!document->awaits_settings)
        g_clear_handle_id(&document->timer, g_source_remove);
    if (document->run)
        task_cancel(document->run);
    start_waiting_runs(document->server);
}

/* A header need not compile on its own, so it is verified only on command. */
static bool is_c_source(const char *path)
{
    return path && (g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".i"));
}

void runs_consider(struct document *document, enum occasion occasion)
{
    const char *trigger = json_string_value(document_setting(document, "trigger")) ?: "change";
    const json_t *delay = document_setting(document, "delay");
    if (document->awaits_settings || !is_c_source(document->path) ||
        g_str_equal(trigger, "command"))
        return;
    if (occasion == OCCASION_SAVE) {
        runs_demand(document, document->run && document->run_is_deep ? WISH_DEEP_RUN : WISH_RUN);
    } else if (!g_str_equal(trigger, "save")) {
        document->wish = WISH_RUN;
        wait_for(document, json_is_number(delay) ? (unsigned)CLAMP(json_number_value(delay), 0,
                                                                   LONGEST_DELAY_MILLISECONDS)
                                                 : DEFAULT_DELAY_MILLISECONDS);
    }
}

static bool is_outdated(const struct document *document)
{
    json_auto_t *settings = settings_for_run(document);
    return !view_has_state(document->view, "idle") &&
           (!json_equal(settings, document->run_settings) ||
            inputs_have_changed(member(document->view, "inputs")));
}

bool runs_review(struct document *document)
{
    if (document->awaits_settings || !is_outdated(document))
        return false;
    enum wish wish = document->wish;
    if (!wish && document->run && view_has_state(document->view, "running"))
        wish = document->run_is_deep ? WISH_DEEP_RUN : WISH_RUN;
    document->wish = WISH_NONE;
    document_edit(document, document->text);
    runs_publish_diagnostics(document);
    runs_announce(document);
    if (wish)
        runs_demand(document, wish);
    else
        runs_consider(document, OCCASION_SAVE);
    return true;
}

void runs_reconsider(struct document *document)
{
    if (!runs_review(document) && !member(document->view, "inputs"))
        runs_consider(document, OCCASION_SAVE);
}

void runs_ask_settings(struct document *document)
{
    if (!client_can(document->server, "workspace.configuration")) {
        runs_reconsider(document);
        return;
    }
    document->awaits_settings = true;
    wait_for(document, MILLISECONDS_FOR_SETTINGS);
    send_request("workspace/configuration", document->serial,
                 json_pack("{s[{ssss}]}", "items", "scopeUri", document->uri, "section", "vouch"));
}

void runs_take_settings(struct document *document, json_t *settings)
{
    json_decref(document->settings);
    document->settings = json_incref(settings);
    document->awaits_settings = false;
    g_clear_handle_id(&document->timer, g_source_remove);
    if (!document->wish)
        runs_reconsider(document);
    else if (!runs_review(document))
        runs_demand(document, document->wish);
}

static struct document *running_with(const struct server *server, unsigned token)
{
    for (unsigned index = 0; index < server->documents->len; index++) {
        struct document *document = server->documents->pdata[index];
        if (document->run && document->progress == token)
            return document;
    }
    return NULL;
}

void runs_begin_progress(struct server *server, unsigned token)
{
    struct document *document = running_with(server, token);
    if (!document || document->shows_progress)
        return;
    g_autofree char *name = g_path_get_basename(document->path ?: document->uri);
    g_autofree char *title = g_strconcat("Verifying ", name, NULL);
    document->shows_progress = true;
    send_progress(document, json_pack("{sssosbsi}", "kind", "begin", "title", json_line(title),
                                      "cancellable", true, "percentage", 0));
}

void runs_cancel_progress(struct server *server, unsigned token)
{
    struct document *document = running_with(server, token);
    if (document)
        runs_cancel(document);
}
