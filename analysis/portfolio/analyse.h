/* The analyses' front door: a unit and options in, results out. */
#ifndef VOUCH_PORTFOLIO_ANALYSE_H
#define VOUCH_PORTFOLIO_ANALYSE_H

#include "analysis/options/options.h"
#include "analysis/prepare/program.h"
#include "analysis/results/results.h"

/* What another thread needs in order to watch and end an analysis. */
struct supervision {
    /* Held while the results change. Whoever takes it sees results that are true as they stand:
       a check not yet decided is unknown, with its reason. */
    GMutex lock;
    /* Set it atomically to ask the analysis to return soon. A solver query may not notice. */
    gint stop;
    struct memo *memo; /* optional: what earlier runs on this file did (analysis/cache/memo.h) */
    bool met_clock;    /* a clock ended a solver query, so the results may not repeat */
    const struct spectator *spectator; /* optional: see ledger.h */
    struct share *share;               /* optional: see analysis/sharing/share.h */
};

/* Decides the program's checks, filling in `results`, which come from results_new. */
void analyse(const struct program *program, const struct options *options, struct results *results,
             struct supervision *supervision);

#endif
