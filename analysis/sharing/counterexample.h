/* A violation's scenario as it travels from a worker, and its replay where it arrives. */
#ifndef VOUCH_SHARING_COUNTEREXAMPLE_H
#define VOUCH_SHARING_COUNTEREXAMPLE_H

#include "analysis/engine/ledger.h"

/* The index of the finding, a limit on steps, the harness, its choices and initial bytes, and
   perhaps a caller: the earlier harness, blocks and values. */
#define COUNTEREXAMPLE_TYPE "(utua(ttu)a(tuy)m(ua(ttu)a(tttuuub)))"

/* The result is floating. */
GVariant *counterexample_pack(uint32_t finding, const struct scenario *scenario, uint64_t steps);

uint32_t counterexample_finding(GVariant *counterexample);

struct replayer {
    const struct program *program;
    struct ledger *ledger;
    uint64_t memory_bytes; /* for one run */
    const gint *stop;
    struct interpreter *interpreter; /* starts as NULL */
};

/* Runs the counterexample, which may hold anything. If it fails the check of `claim`, as a
   violation must, this records it in the ledger in words of its own. */
void counterexample_replay(struct replayer *replayer, GVariant *counterexample,
                           const struct finding *claim);
void replayer_clear(struct replayer *replayer);

#endif
