/* The words for every verdict but a violation. The caller frees each. */
#ifndef VOUCH_ENGINE_CLAIMS_H
#define VOUCH_ENGINE_CLAIMS_H

#include "analysis/cfa/unit.h"

/* What a proof of the check shows. */
char *claim_of_check(const struct unit *unit, check_id check);

/* What must be so, and which outside code decides it. `culprit` may be none. */
char *claim_with_condition(const struct unit *unit, check_id check, location_id culprit);

char *claim_not_modelled(const struct unit *unit, location_id culprit);

/* `clauses` holds struct inferred_clause, and `function` is the one that has the check. */
char *claim_under_clauses(const char *function, const GArray *clauses);

#endif
