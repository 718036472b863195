/* Makes witnesses from results. */
#ifndef VOUCH_WITNESS_BUILD_H
#define VOUCH_WITNESS_BUILD_H

#include "analysis/options/options.h"
#include "witness/source.h"
#include "witness/witness.h"

/* A chain with an edge for each input that C can name, and a last one for the failure. */
struct witness *witness_of_violation(const struct finding *finding, const struct results *results,
                                     const struct source *source, const struct options *options);

/* A node for each loop that has an invariant, around one that claims nothing. */
struct witness *witness_of_proof(const struct results *results, const struct source *source,
                                 const struct options *options);

#endif
