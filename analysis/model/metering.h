/* Pays for building terms. Reads over long chains of writes can cost far more than one step of an
   engine is worth, so between these two calls they give up once the budget is spent. */
#ifndef VOUCH_MODEL_METERING_H
#define VOUCH_MODEL_METERING_H

#include "analysis/smt/budget.h"
#include "analysis/term/term.h"

enum {
    TERM_STEPS_PER_WORK = 3
};

static inline uint64_t metering_begin(struct terms *terms, const struct budget *budget)
{
    terms->step_limit =
        terms->steps + 1 + MIN(budget_left(budget), G_MAXUINT32) * TERM_STEPS_PER_WORK;
    return terms->steps;
}

/* False when a read gave up. The terms built meanwhile then mean nothing, and must be dropped. */
static inline bool metering_end(struct terms *terms, struct budget *budget, uint64_t beginning)
{
    bool is_whole = !terms->has_overrun;
    budget_spend(budget, 1 + (terms->steps - beginning) / TERM_STEPS_PER_WORK);
    terms->step_limit = 0;
    terms->has_overrun = false;
    return is_whole;
}

#endif
