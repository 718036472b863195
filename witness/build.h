/* Makes witnesses from results. */
#ifndef VOUCH_WITNESS_BUILD_H
#define VOUCH_WITNESS_BUILD_H

#include "analysis/options/options.h"
#include "witness/outline/outline.h"
#include "witness/witness.h"

/* A witness of that source that says nothing yet. Its automaton is an entry node. */
struct witness *witness_for_source(const struct source *source, uint32_t pointer_bits);

/* Adds a specification for each selected property. */
void witness_specify(struct witness *witness, const char *entry, const struct options *options);

/* A step for each input that C can name, and a last one for the failure, in both forms. */
struct witness *witness_of_violation(const struct finding *finding, const struct results *results,
                                     const struct outline *outline, const struct options *options);

/* The loops' invariants, in both forms. */
struct witness *witness_of_proof(const struct results *results, const struct outline *outline,
                                 const struct options *options);

#endif
