/* The warnings that a project already had, by fingerprint. docs/formats.md describes the file. */
#ifndef VOUCH_TRIAGE_BASELINE_H
#define VOUCH_TRIAGE_BASELINE_H

#include "analysis/triage/warnings.h"

G_BEGIN_DECLS

/* NULL, with a message that names the file, if it is no baseline of this version. */
struct baseline *baseline_read(const char *path, GError **error);
void baseline_free(struct baseline *baseline);

/* Sets `is_known` in the waiver of each struct warning that is listed. */
void baseline_mark(const struct baseline *baseline, GArray *warnings);

/* Replaces the file in one step. `warnings` points to struct warning. A file that holds anything
   but a baseline is refused. */
bool baseline_write(const char *path, const GPtrArray *warnings, GError **error);

G_END_DECLS

#endif
