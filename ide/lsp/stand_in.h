/* Unsaved text is compiled from a private copy that behaves as the file would. */
#ifndef VOUCH_LSP_STAND_IN_H
#define VOUCH_LSP_STAND_IN_H

#include "ide/lsp/document.h"

/* The document's text in its file's encoding. It is saved when the file holds the same but for a
   byte order mark, line endings and a last newline, which editors hide; then these are the file's
   own bytes. */
GBytes *stand_in_bytes(const struct document *document, bool *is_saved);

/* Writes a copy under `area` of the document's folder, and returns its path. Its `#include "..."`
   lines find what they would find from the file. */
char *stand_in_write(const struct document *document, const char *area, GBytes *bytes,
                     GError **error);

#endif
