/* What a proof about one function may take from the unit as a whole. */
#ifndef VOUCH_DEDUCTION_SURVEY_H
#define VOUCH_DEDUCTION_SURVEY_H

#include "analysis/contracts/contracts.h"

struct survey {
    bool *is_assigned; /* by variable */
    bool *is_called;   /* by function */
    bool has_uninitialised_objects, has_skewed_union;
};

struct survey survey_new(const struct contracts *contracts);
void survey_clear(struct survey *survey);

#endif
