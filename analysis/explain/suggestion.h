/* A `requires` or `loop invariant` that closes a check's proof. Candidates are printed, and it is
   their text that is read back and checked. */
#ifndef VOUCH_EXPLAIN_SUGGESTION_H
#define VOUCH_EXPLAIN_SUGGESTION_H

#include "analysis/explain/derivation.h"

/* A leaf that is not proved. */
struct failure {
    const struct statement *confirm;
    const struct step *leaf;
};

struct suggestion {
    const char *keyword, *claim; /* NULL if none was found */
    uint32_t line;               /* of the function or the loop */
};

/* `failures` are all those of one check. With the clause, each is proved; a `requires` can hold
   together with the others, and an invariant holds on entry and is preserved. */
struct suggestion suggest(const struct execution *execution, const GArray *failures,
                          bool is_violated);

/* candidates.c. Each gives a list of forms, the likeliest first. */
GPtrArray *candidate_preconditions(const struct execution *execution,
                                   const struct failure *failure);
GPtrArray *candidate_invariants(struct symbolic *symbolic, const struct step *leaf,
                                const struct loop_visit *visit);

#endif
