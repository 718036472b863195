/* Judges a witness of the call's first file. */
#ifndef VOUCH_DRIVER_VALIDATE_H
#define VOUCH_DRIVER_VALIDATE_H

#include "driver/arguments.h"
#include "driver/job.h"
#include "witness/validate/judge.h"

/* Verifies the program with the witness written into it, as verify() does. */
struct verifier {
    struct results *(*verify)(void *data, const struct job *job, GError **error);
    void *data;
};

/* Fails when the source does not compile. */
bool validate_witness(const struct witness *witness, const struct source *source,
                      const struct arguments *arguments, const struct verifier *verifier,
                      struct judgement *judgement, GError **error);

#endif
