/* Results as JSON, as a record keeps them.
   docs/formats.md describes it. Law: reading what was written gives equal results, but for
   the places and types of a counterexample's inputs, which travel in witnesses. */
#ifndef VOUCH_RESULTS_JSON_H
#define VOUCH_RESULTS_JSON_H

#include <jansson.h>

#include "analysis/results/results.h"

G_BEGIN_DECLS

void results_to_json(GString *out, const struct results *results);

/* NULL when they are malformed. */
struct results *results_from_json(const json_t *json);

G_END_DECLS

#endif
