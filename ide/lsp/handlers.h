/* The requests about a document. Each is answered exactly once, now or when its task ends. */
#ifndef VOUCH_LSP_HANDLERS_H
#define VOUCH_LSP_HANDLERS_H

#include "ide/lsp/document.h"

/* These need an open document, and the first three a position in it. */
void handle_hover(const struct call *call);
void handle_explain(const struct call *call);
void handle_witness(const struct call *call);
void handle_code_actions(const struct call *call);
void handle_code_lenses(const struct call *call);
void handle_inlay_hints(const struct call *call);

void handle_command(const struct call *call);
json_t *command_names(void);

#endif
