/* An analysis that is done for another process. All shares of a program take the same first look at
   it, and then each lets the engines work on its own part: some of the checks that are still open,
   or, if there are many entry points, some of those.
   Law: whatever a share's results say is true without the other shares, except that under
   `is_by_entry` a proof covers only the share's own entry points. */
#ifndef VOUCH_SHARING_SHARE_H
#define VOUCH_SHARING_SHARE_H

#include "analysis/engine/ledger.h"

/* What a share says of a check that it leaves to another. */
#define SHARE_FOREIGN_REASON "the worker with this check's share gave no answer"
/* The engine of a "proof" of a check that none of the share's entry points has left to prove. */
#define SHARE_FOREIGN_ENGINE "another share"

struct share {
    uint32_t index, count;
    double own_seconds; /* the CPU time for its own part, or 0 for all that is left */

    /* The rest changes under the lock of the results. */
    bool is_by_entry;
    double common_seconds;      /* what the process had used when its own part began, or 0 */
    GPtrArray *counterexamples; /* of GVariant, as counterexample.h packs them */
    GArray *given;              /* by check, like that of the portfolio; or NULL */
    GArray *modelled;           /* the harnesses of its own part that got a model; or NULL */
    const struct results *results;
    GMutex *lock;
    struct spectator spectator;
};

/* The spectator keeps the scenario of each violation. */
const struct spectator *share_start(struct share *share, const struct results *results,
                                    GMutex *lock);

/* `is_open` has one bool for each of `count` checks. Those of the other shares are cleared. */
void share_divide(struct share *share, struct ledger *ledger, bool *is_open, uint32_t count);

/* Instead of share_divide. Returns whether that entry point is the share's own. If not, the ledger
   no longer waits for its proofs of `unproved`, an array of check_id. */
bool share_deal_entry(struct share *share, struct ledger *ledger, uint32_t entry,
                      const GArray *unproved);

/* A task has tried to build its model. The share's own time starts after the first of its own
   part, since every share of a program with one entry point needs that same model. */
void share_note_model(struct share *share, function_id harness, bool is_built);

/* Whether a proof leans on an unproved check is known only once the shares are merged. */
void share_keep_givens(struct share *share, const check_id *given, uint32_t count);

#endif
