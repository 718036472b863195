/* Witnesses in the GraphML exchange format, version 1.0. docs/formats.md describes the subset. */
#ifndef VOUCH_WITNESS_GRAPHML_H
#define VOUCH_WITNESS_GRAPHML_H

#include "witness/witness.h"

/* The witness's automaton. The caller frees the text. */
char *graphml_text(const struct witness *witness);

/* Skips keys that it does not know. NULL, with the cause in `error`, when the text is no witness.
 */
struct witness *graphml_parse(const char *text, size_t length, GError **error);

#endif
