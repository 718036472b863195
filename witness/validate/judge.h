/* Decides whether a witness is valid, by verifying experiments. */
#ifndef VOUCH_VALIDATE_JUDGE_H
#define VOUCH_VALIDATE_JUDGE_H

#include "witness/validate/experiment.h"

enum validity {
    VALIDITY_CONFIRMED,
    VALIDITY_REJECTED,
    VALIDITY_UNKNOWN
};

struct judgement {
    enum validity validity;
    char *reason; /* the caller frees it */
};

/* How the judge gets an experiment's text compiled and verified. */
struct laboratory {
    /* The compiler's messages if it does not compile, or NULL. The caller frees them. */
    char *(*complaints)(const struct laboratory *laboratory, const GString *text);
    /* Never NULL. It may use that share of the time that is left. */
    struct results *(*verify)(const struct laboratory *laboratory, const GString *text,
                              const struct options *options, double share);
};

struct judgement judge(const struct submission *submission, const struct laboratory *laboratory);

#endif
