/* The cache's third level: what a task did, kept under its footprint, so that it need not run again
   while other functions change and lines move. A task that finds a violation is never kept: its
   counterexample is found and replayed afresh. */
#ifndef VOUCH_PORTFOLIO_RECALL_H
#define VOUCH_PORTFOLIO_RECALL_H

#include "analysis/cache/memo.h"
#include "analysis/engine/task.h"
#include "analysis/portfolio/analyse.h"
#include "analysis/portfolio/reach.h"

/* A task, with all else that decides what running it does, and that it changes. */
struct attempt {
    struct task *task;
    uint64_t work;
    const GArray *unproved; /* of check_id */
    const struct call_graph *call_graph;
    struct supervision *supervision;
    struct results *results; /* it may add invariants */
    check_id *given;         /* by check, and blank at the start */
    bool goes_on;
};

/* Either repeats a kept attempt's effects, on the ledger too, or calls `run` and keeps those. */
void recall_or_run(struct attempt *attempt, void (*run)(struct attempt *, void *), void *context);

/* A budget a little larger, which seldom changes when other functions do. */
uint64_t recall_round_work(uint64_t work);

#endif
