/* What comes before the entry points' tasks in a program with contracts. */
#ifndef VOUCH_PORTFOLIO_MODULAR_H
#define VOUCH_PORTFOLIO_MODULAR_H

#include "analysis/portfolio/reach.h"
#include "analysis/portfolio/schedule.h"

struct modular {
    const struct program *program;
    const struct options *options;
    struct results *results;
    struct supervision *supervision;
    struct ledger *ledger;
    struct smt *smt;
    struct interpreter *interpreter;
};

/* Reports faulty and contradictory annotations. Gives one bool for each check: whether deduction
   proves it for every entry point. Sets `given` for those that lean on an unproved one. */
bool *modular_deduce(const struct modular *modular, check_id *given);

/* Looks for violations among the inputs that contracts declare, with `work` for each function. */
void modular_probe(const struct modular *modular, uint64_t work);

#endif
