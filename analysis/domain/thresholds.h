/* Where widening pauses for each variable: at the values that the program compares it with, and at
   the limits of what it is assigned. */
#ifndef VOUCH_DOMAIN_THRESHOLDS_H
#define VOUCH_DOMAIN_THRESHOLDS_H

#include "analysis/domain/evaluator.h"
#include "analysis/model/model.h"

/* `paths` holds struct transition. Both it and the model must outlive the result. */
struct thresholds *thresholds_new(const struct model *model, const GArray *paths);
void thresholds_free(struct thresholds *thresholds);

/* Of uint64_t. It may reset the evaluator. */
const GArray *thresholds_of(struct thresholds *thresholds, struct evaluator *evaluator,
                            term_id variable);

#endif
