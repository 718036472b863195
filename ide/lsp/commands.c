/* workspace/executeCommand, and the request for a witness. */
#include "ide/lsp/handlers.h"
#include "ide/lsp/runs.h"
#include "ide/lsp/task.h"
#include "ide/lsp/view.h"
#include "ide/lsp/work.h"

/* The second of the command's arguments. */
static const json_t *operand(const struct call *call)
{
    return json_array_get(member(call->parameters, "arguments"), 1);
}

static void verify_now(const struct call *call)
{
    runs_demand(call->document, WISH_RUN);
    send_result(call->id, NULL);
}

static void deepen(const struct call *call)
{
    runs_demand(call->document, WISH_DEEP_RUN);
    send_result(call->id, NULL);
}

static void cancel(const struct call *call)
{
    const GPtrArray *documents = call->server->documents;
    /* The end of one run would start the next. */
    for (unsigned index = 0; !call->document && index < documents->len; index++)
        ((struct document *)documents->pdata[index])->wish = WISH_NONE;
    for (unsigned index = 0; index < documents->len; index++)
        if (!call->document || call->document == documents->pdata[index])
            runs_cancel(documents->pdata[index]);
    send_result(call->id, NULL);
}

/* Of the items that have the member `key`, the one that fits the position best. */
static json_t *nearest(const json_t *items, const char *key, const json_t *position)
{
    json_t *best = NULL, *item = NULL;
    size_t index = 0;
    json_array_foreach(items, index, item)
        if (member(item, key) && (!best || range_distance(member(item, "range"), position) <
                                               range_distance(member(best, "range"), position)))
            best = item;
    return best;
}

static void answer(struct task *task, json_t *result, const GError *error)
{
    if (result)
        send_result(task->id, json_incref(result));
    else
        send_failure(task->id, error->code, "%s", error->message);
}

static void show_and_answer(struct task *task, json_t *result, const GError *error)
{
    if (result)
        show_message(LSP_URGENCY_INFORMATION, member_text(result, "message"));
    answer(task, result, error);
}

static void apply_and_answer(struct task *task, json_t *edit, const GError *error)
{
    if (edit)
        send_request("workspace/applyEdit", ++task->document->server->serial,
                     json_pack("{sssO}", "label", "Insert the loop invariant", "edit", edit));
    answer(task, edit ? json_null() : NULL, error);
}

static void insert_invariant(const struct call *call)
{
    static const struct task_kind kind = {work_invariant, .finish = apply_and_answer};
    json_t *loop = is_position(operand(call))
                       ? nearest(member(call->document->view, "loops"), "expression", operand(call))
                       : NULL;
    if (loop)
        task_start(&kind, call->document, call->id, json_incref(loop));
    else
        send_failure(call->id, LSP_FAILED, "no loop there has an inferred invariant");
}

static void start_on_violation(const struct task_kind *kind, const struct call *call,
                               const json_t *position)
{
    const json_t *view = call->document->view;
    const json_t *check =
        is_position(position) ? nearest(member(view, "checks"), "witness", position) : NULL;
    /* A violation in a header is not among the checks. */
    if (!is_position(position) || !json_integer_value(member(view, "counts.violated")))
        send_failure(call->id, LSP_FAILED, "there is no violation at that position");
    else if (!view_has_state(view, "done"))
        send_failure(call->id, LSP_FAILED, "a witness is written once a run has come to its end");
    else
        task_start(kind, call->document, call->id,
                   json_incref(member(check, "witness")) ?: json_integer(1));
}

void handle_witness(const struct call *call)
{
    static const struct task_kind kind = {work_witness, .finish = answer};
    start_on_violation(&kind, call, member(call->parameters, "position"));
}

static void write_replay_test(const struct call *call)
{
    static const struct task_kind kind = {work_replay_test, .finish = show_and_answer};
    start_on_violation(&kind, call, operand(call));
}

static void validate_witness(const struct call *call)
{
    static const struct task_kind kind = {work_validate, .finish = show_and_answer};
    const char *name = json_string_value(operand(call));
    if (!name) {
        send_failure(call->id, LSP_INVALID_PARAMETERS, "name the witness after the C file");
        return;
    }
    g_autofree char *path =
        g_filename_from_uri(name, NULL, NULL) ?: g_canonicalize_filename(name, call->server->root);
    task_start(&kind, call->document, call->id, json_text(path));
}

static const struct {
    const char *name;
    void (*run)(const struct call *call);
} commands[] = {
    {"vouch.verify", verify_now},
    {"vouch.deepen", deepen},
    {"vouch.cancel", cancel},
    {"vouch.insertInvariant", insert_invariant},
    {"vouch.writeReplayTest", write_replay_test},
    {"vouch.validateWitness", validate_witness},
};

json_t *command_names(void)
{
    json_t *names = json_array();
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++)
        json_array_append_new(names, json_string(commands[index].name));
    return names;
}

void handle_command(const struct call *call)
{
    const char *name = member_text(call->parameters, "command");
    const json_t *uri = json_array_get(member(call->parameters, "arguments"), 0);
    struct call on_file = *call;
    on_file.document = document_find(call->server, json_string_value(uri) ?: "");
    if (on_file.document)
        runs_review(on_file.document);
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++) {
        if (!g_str_equal(name, commands[index].name))
            continue;
        if (on_file.document || (!uri && commands[index].run == cancel))
            commands[index].run(&on_file);
        else
            send_failure(call->id, LSP_INVALID_PARAMETERS, "'%s' needs the URI of an open file",
                         name);
        return;
    }
    send_failure(call->id, LSP_INVALID_PARAMETERS, "unknown command '%s'", name);
}
