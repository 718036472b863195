/* Writes a witness's invariants into the source as ACSL. What the names mean at each place is the
   compiler's to say: it is first given the source with a probe, a comment that mentions them. */
#ifndef VOUCH_CLAUSES_ANNOTATE_H
#define VOUCH_CLAUSES_ANNOTATE_H

#include "analysis/cfa/unit.h"
#include "witness/outline/outline.h"
#include "witness/witness.h"

struct annotator {
    const struct outline *outline;
    GArray *claims;   /* the invariants that have a place */
    GPtrArray *notes; /* of strings: diagnostics about what is left out */
};

/* Borrows the outline. */
struct annotator *annotator_new(const struct outline *outline);
void annotator_free(struct annotator *annotator);

/* Takes the invariants of a witness for this source, as it is or as it was before an earlier run.
 */
void annotator_take_witness(struct annotator *annotator, struct witness *witness);

/* Takes those of a proof, for the loops that have no invariant yet. */
void annotator_take_proof(struct annotator *annotator, const struct results *results);

/* Whether a proof could add anything. */
bool has_bare_loop(const struct outline *outline);

GBytes *annotator_probe(const struct annotator *annotator);

/* The annotated text, given the units of the source and of its probe. */
GBytes *annotator_finish(struct annotator *annotator, const struct unit *plain,
                         const struct unit *probed);

#endif
