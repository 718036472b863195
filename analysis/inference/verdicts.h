/* From what each function needs to what the program's checks come to. */
#ifndef VOUCH_INFERENCE_VERDICTS_H
#define VOUCH_INFERENCE_VERDICTS_H

#include "analysis/inference/inference.h"
#include "analysis/inference/judge.h"

/* What the operations of one check have come to. */
struct tally {
    struct premises premises;
    check_id given;
    bool has_failed, is_from_outside;
};

/* Whether it depends on a caller's memory or on outside code; or else on a scalar argument. */
bool form_is_from_outside(const struct form *form, bool counts_scalars);
/* Whether no call in this file could change its standing. */
bool premise_is_up_to_outside(const struct inference *inference, const struct premise *premise);

/* `tallies` has one for each check. */
void verdicts_draw(struct inference *inference, struct tally *tallies, struct inferences *found);

#endif
