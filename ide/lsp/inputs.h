/* What a view depends on besides its document's text: the headers that were read, and the places
   where settings and flags are looked for. Few editors tell of every change to those. */
#ifndef VOUCH_LSP_INPUTS_H
#define VOUCH_LSP_INPUTS_H

#include "ide/lsp/subject.h"

/* For a job's `file_list`. The caller frees it. */
char *inputs_list_path(const struct subject *subject);

/* The files and their present state, once that job has compiled the subject. */
json_t *inputs_of(const struct subject *subject);

/* Also true if one changed while the subject's task was at work. Inputs
   without a stamp have always changed, and NULL never has. */
bool inputs_have_changed(const json_t *inputs);

#endif
