/* Witnesses in the YAML format, version 2.0, and the function contracts of version 2.1. */
#ifndef VOUCH_WITNESS_YAML_H
#define VOUCH_WITNESS_YAML_H

#include "witness/witness.h"

/* The format's names for the kinds. */
extern const char *const invariant_types[INVARIANT_KIND_COUNT];
extern const char *const waypoint_types[WAYPOINT_KIND_COUNT];

/* Starts the producer's description when that holds the witness's initial values. */
#define INITIAL_VALUES_PREFIX "vouch.initial: "

/* The witness's waypoints or invariants; version 2.1 if it has a contract. The caller frees the
 * text. */
char *yaml_text(const struct witness *witness);

/* Skips keys that it does not know. NULL, with the cause in `error`, when the text is no witness.
 */
struct witness *yaml_parse(const char *text, size_t length, GError **error);

#endif
