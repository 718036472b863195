/* Work is counted, not timed, so that the same input gives the same verdicts on any machine. One
   unit is one of Z3's resource units; other work is scaled to match. */
#ifndef VOUCH_SMT_BUDGET_H
#define VOUCH_SMT_BUDGET_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    WORK_PER_SECOND = 3000000 /* roughly */
};

struct budget {
    uint64_t spent, limit;
    const gint *stop; /* set by another thread when time or memory runs out; may be NULL */
};

static inline void budget_spend(struct budget *budget, uint64_t work)
{
    budget->spent += work;
}

static inline uint64_t budget_left(const struct budget *budget)
{
    bool stopped = budget->stop && g_atomic_int_get(budget->stop);
    return stopped || budget->spent >= budget->limit ? 0 : budget->limit - budget->spent;
}

#endif
