/* What the CFA's operations on integers and floats mean, as terms. */
#ifndef VOUCH_TERM_SEMANTICS_H
#define VOUCH_TERM_SEMANTICS_H

#include "analysis/cfa/unit.h"
#include "analysis/term/term.h"

/* Whether the operation computes its result from its operands alone, with no pointer among them. */
bool semantics_is_arithmetic(const struct unit *unit, const struct operation *operation);

/* The result of such an operation, given terms for its operands. */
term_id semantics_result(struct terms *terms, const struct unit *unit,
                         const struct operation *operation, const term_id operands[3]);

#endif
