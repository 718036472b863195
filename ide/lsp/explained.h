/* Requests whose answer is better with the verification conditions of a line. Those take a task,
   and are kept until the view changes. */
#ifndef VOUCH_LSP_EXPLAINED_H
#define VOUCH_LSP_EXPLAINED_H

#include "ide/lsp/document.h"

/* Calls `answer` once, with the result of work_explain; or with NULL if that fails or is slow. */
void answer_when_explained(const struct call *call, const json_t *position,
                           void (*answer)(const struct call *call, const json_t *explained));

/* That result if it is at hand, or else NULL. */
json_t *known_explanation(const struct document *document, const json_t *position);

#endif
