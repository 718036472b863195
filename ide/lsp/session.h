/* The client's messages: the life cycle, the documents' texts, and which handler gets the rest. */
#ifndef VOUCH_LSP_SESSION_H
#define VOUCH_LSP_SESSION_H

#include "ide/lsp/server.h"

/* Takes any JSON value. */
void session_receive(struct server *server, const json_t *message);

/* Closes every document, which ends every task. */
void session_end(struct server *server);

#endif
