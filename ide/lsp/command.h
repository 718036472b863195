/* `vouch lsp`: the Language Server Protocol on standard input and output. docs/language-server.md
   describes what it offers. */
#ifndef VOUCH_LSP_COMMAND_H
#define VOUCH_LSP_COMMAND_H

#include "driver/arguments.h"

enum exit_status command_lsp(struct arguments *arguments);

#endif
