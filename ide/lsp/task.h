/* Work on a document, in a child process with a process group of its own. However a task ends,
   every process of that group has been killed and waited for before its owner hears of it. */
#ifndef VOUCH_LSP_TASK_H
#define VOUCH_LSP_TASK_H

#include "ide/lsp/document.h"

struct subject;
struct task;

struct task_kind {
    /* Runs in the child. Returns the result, or NULL with a message for the user. */
    json_t *(*work)(struct subject *subject, const json_t *argument, GError **error);
    /* Optional. Hears what the child gives to task_report. */
    void (*hear)(struct task *task, json_t *report);
    /* Called once, with a result or else an error. A cancelled task's has the code LSP_CANCELLED.
     */
    void (*finish)(struct task *task, json_t *result, const GError *error);
    /* Optional. Called if the task is still at work after that many milliseconds. */
    void (*hurry)(struct task *task);
    unsigned patience;
};

struct task {
    const struct task_kind *kind;
    struct document *document;
    json_t *id; /* of the request that waits for it, or NULL */
    json_t *argument;
    void *context; /* the owner's */
    GPid process;
    int pipe;
    unsigned watch, timer;
    struct framing *reports;
};

/* Takes over the argument. A task that cannot start finishes at once, and gives NULL. */
struct task *task_start(const struct task_kind *kind, struct document *document, const json_t *id,
                        json_t *argument);
void task_cancel(struct task *task);

/* In the child or a process that it forked. Takes over the report. */
void task_report(json_t *report);

#endif
