/* What the readers of the several kinds of annotation share. */
#ifndef VOUCH_SPECIFICATION_READING_H
#define VOUCH_SPECIFICATION_READING_H

#include "analysis/specification/typing.h"

/* Where the byte at `offset` of an annotation stands. */
struct position reading_position(const struct unit *unit, const struct annotation *annotation,
                                 uint32_t offset);
struct clause reading_clause(struct typing *typing, const struct acsl_node *node,
                             const struct formula *formula, bool is_checked);
GArray *reading_new_clauses(void);
void reading_misplaced(struct typing *typing, const struct acsl_node *node);

/* contracts.c */
struct contract *contract_new(const struct annotation *annotation);
void contract_free(gpointer contract);
/* Adds the clauses from `first` on to the contract. */
void contract_read(struct typing *typing, struct contract *contract, uint32_t first);

#endif
