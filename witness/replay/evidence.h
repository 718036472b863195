/* Which sanitizer sees a property being broken, and how its report is recognised. */
#ifndef VOUCH_REPLAY_EVIDENCE_H
#define VOUCH_REPLAY_EVIDENCE_H

#include "witness/replay/plan.h"

/* Adds the -fsanitize flags. */
void evidence_add_flags(GStrvBuilder *command, uint32_t properties);

/* Whether any of the properties can be seen to fail in a real run. */
bool evidence_is_possible(uint32_t properties);

/* What a run's standard error shows. The caller frees the texts, which may be NULL. */
struct evidence {
    char *expected; /* the failure that the plan describes */
    char *other;    /* the first failure of another kind, or at another place */
};

struct evidence evidence_find(const struct plan *plan, const char *errors);

#endif
