/* Reads a witness in either format, and relates it to the call. */
#ifndef VOUCH_WITNESS_READ_H
#define VOUCH_WITNESS_READ_H

#include "analysis/options/options.h"
#include "witness/outline/source.h"
#include "witness/witness.h"

/* The contents decide the format. NULL, with the cause in `error`, when the file is no witness. */
struct witness *witness_read(const char *path, GError **error);

/* Fills in the data model, the properties and the entry point, where the user chose none. */
bool witness_adopt_settings(const struct witness *witness, struct options *options, GError **error);

/* Whether the witness states the hash of exactly this text. */
bool witness_fits_source(const struct witness *witness, const struct source *source);

/* Prints a note on standard error if it states another. */
void witness_note_stale_hash(const struct witness *witness, const struct source *source);

#endif
