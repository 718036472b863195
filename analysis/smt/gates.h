/* An estimate of the circuit that a term becomes as bit-vectors. Not for use outside this folder.
 */
#ifndef VOUCH_SMT_GATES_H
#define VOUCH_SMT_GATES_H

#include "analysis/term/term.h"

/* For the term's own operator. */
uint64_t gate_count(const struct terms *terms, term_id term);

#endif
