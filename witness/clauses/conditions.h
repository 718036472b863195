/* Writes inferred conditions into the source as contracts. */
#ifndef VOUCH_CLAUSES_CONDITIONS_H
#define VOUCH_CLAUSES_CONDITIONS_H

#include "witness/outline/outline.h"

/* `clauses` holds struct inferred_clause, those of one function together. A function that has a
   contract keeps it as it is. One without a body is declared again at the end, with its contract.
   `notes` receives a diagnostic for what is left out, and for what will be taken on trust. */
GBytes *text_with_conditions(const struct outline *outline, const GArray *clauses,
                             GPtrArray *notes);

#endif
