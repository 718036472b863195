/* All that one share yields, as bytes that only the same build reads. */
#ifndef VOUCH_SHARING_DOSSIER_H
#define VOUCH_SHARING_DOSSIER_H

#include "analysis/sharing/share.h"

struct dossier {
    struct results *results;
    bool is_repeatable;
    uint32_t partners; /* if not 0, its proofs count only where that many shares all have them */
    double common_seconds, own_seconds; /* the CPU time of the first look, and of the rest */
    GVariant *counterexamples;          /* an array */
    GVariant *given;                    /* an array of check_id, by check; perhaps empty */
    GVariant *modelled;                 /* an array of function_id */
};

/* For the end of the share's process. */
GBytes *dossier_pack(const struct share *share, const struct results *results, bool is_repeatable);

/* NULL when the bytes are malformed. */
struct dossier *dossier_unpack(GBytes *bytes);
void dossier_free(struct dossier *dossier);

#endif
