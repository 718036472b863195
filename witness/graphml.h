/* Witnesses in the GraphML exchange format, version 1.0. docs/formats.md describes the subset. */
#ifndef VOUCH_WITNESS_GRAPHML_H
#define VOUCH_WITNESS_GRAPHML_H

#include "witness/witness.h"

/* Replaces the file in one step, so that no reader sees half a witness. */
bool graphml_write(const struct witness *witness, const char *path, GError **error);

/* Skips keys that it does not know. NULL, with the cause in `error`, when the file is no witness.
 */
struct witness *graphml_read(const char *path, GError **error);

#endif
