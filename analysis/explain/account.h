/* The derivations of one check, as JSON. */
#ifndef VOUCH_EXPLAIN_ACCOUNT_H
#define VOUCH_EXPLAIN_ACCOUNT_H

#include "analysis/explain/derivation.h"
#include "analysis/explain/explain.h"

struct account {
    const struct inquiry *inquiry;
    const struct finding *finding;
    bool is_entry; /* its function is an entry point */
    json_t *conditions, *trees;
    GHashTable *places; /* a condition's text to its index, plus 1 */
};

/* Adds the leaves that are new to `conditions`, and if it is asked for, the tree to `trees`. */
void account_add(struct account *account, struct derivation *derivation);
/* Text from the source need not be UTF-8. NULL gives NULL. */
json_t *account_text(const char *text);

/* stepping.c: a `choose` that asks the user. */
int stepping_choose(struct derivation *derivation, const struct step *step,
                    const GPtrArray *offers);

#endif
