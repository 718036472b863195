#include "ide/lsp/explained.h"

#include "ide/lsp/handlers.h"
#include "ide/lsp/task.h"
#include "ide/lsp/view.h"
#include "ide/lsp/work.h"

enum {
    MILLISECONDS_FOR_CONDITIONS = 3000
};

struct waiting_call {
    json_t *parameters;
    void (*answer)(const struct call *call, const json_t *explained);
};

static char *line_key(const json_t *position)
{
    return g_strdup_printf("%" JSON_INTEGER_FORMAT, position_line(position));
}

json_t *known_explanation(const struct document *document, const json_t *position)
{
    g_autofree char *key = line_key(position);
    return json_object_get(document->explanations, key);
}

static void remember(const struct task *task, json_t *result)
{
    g_autofree char *key = line_key(task->argument);
    if (result)
        json_object_set(task->document->explanations, key, result);
}

static void answer_once(struct task *task, const json_t *result)
{
    struct waiting_call *waiting = g_steal_pointer(&task->context);
    if (!waiting)
        return;
    struct document *document = task->document;
    waiting->answer(&(struct call){document->server, task->id, waiting->parameters, document},
                    result);
    json_decref(waiting->parameters);
    g_free(waiting);
}

static void finish_waiting(struct task *task, json_t *result, G_GNUC_UNUSED const GError *error)
{
    remember(task, result);
    answer_once(task, result);
}

/* The task goes on, for the next request. */
static void hurry(struct task *task)
{
    answer_once(task, NULL);
}

void answer_when_explained(const struct call *call, const json_t *position,
                           void (*answer)(const struct call *call, const json_t *explained))
{
    static const struct task_kind kind = {work_explain, .finish = finish_waiting, .hurry = hurry,
                                          .patience = MILLISECONDS_FOR_CONDITIONS};
    struct document *document = call->document;
    const json_t *known = known_explanation(document, position);
    if (known || !view_has_state(document->view, "done")) {
        answer(call, known);
        return;
    }
    /* The user has moved on from any earlier one. */
    for (unsigned index = document->tasks->len; index--;)
        if (((struct task *)document->tasks->pdata[index])->kind == &kind)
            task_cancel(document->tasks->pdata[index]);
    struct task *task = task_start(&kind, document, call->id, json_deep_copy(position));
    struct waiting_call waiting = {json_deep_copy(call->parameters), answer};
    if (task) {
        task->context = g_memdup2(&waiting, sizeof waiting);
    } else {
        json_decref(waiting.parameters);
        answer(call, NULL);
    }
}

static void finish_explain(struct task *task, json_t *result, const GError *error)
{
    remember(task, result);
    if (result)
        send_result(task->id, json_incref(member(result, "explanation")));
    else
        send_failure(task->id, error->code, "%s", error->message);
}

void handle_explain(const struct call *call)
{
    static const struct task_kind kind = {work_explain, .finish = finish_explain};
    json_t *position = member(call->parameters, "position");
    const json_t *known = known_explanation(call->document, position);
    if (known)
        send_result(call->id, json_incref(member(known, "explanation")));
    else if (!view_has_state(call->document->view, "done"))
        send_failure(call->id, LSP_FAILED, "conditions are shown once a run has come to its end");
    else
        task_start(&kind, call->document, call->id, json_incref(position));
}
