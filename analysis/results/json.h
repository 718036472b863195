/* Results as versioned JSON, which carries them from the worker to whoever started it.
   docs/formats.md describes it. Law: reading what was written gives equal results, but for
   the places and types of a counterexample's inputs, which travel in witnesses. */
#ifndef VOUCH_RESULTS_JSON_H
#define VOUCH_RESULTS_JSON_H

#include "analysis/results/results.h"

G_BEGIN_DECLS

/* The caller frees the text. */
char *results_to_json(const struct results *results);

/* NULL, with the cause in `error`, unless the text holds results of this version. */
struct results *results_from_json(const char *text, GError **error);

G_END_DECLS

#endif
