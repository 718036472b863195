/* How a source that was instrumented with a witness talks to the analyses. It calls:

     int  __vouch_witness_state(void)     the witness's state, which starts as 0
     void __vouch_witness_move(int)       sets it
     int  __vouch_witness_choose(void)    0 or 1
     void __vouch_witness_assume(int)
     void __vouch_witness_claim(int)      an assertion, whichever properties are selected
     void __vouch_witness_mark(void)      leaves an input of this name in a counterexample

   The witness's own expressions stand in the file MONITOR_FILE. */
#ifndef VOUCH_PREPARE_MONITOR_H
#define VOUCH_PREPARE_MONITOR_H

#include "analysis/results/results.h"

#define MONITOR_PREFIX "__vouch_witness_"
#define MONITOR_FILE "<witness>"

/* A failure counts in that state, between those places. Without a file, it counts anywhere. */
struct goal {
    uint32_t state;
    struct place first, last;
    bool covers_headers; /* and anywhere in another file */
};

struct monitoring {
    /* Of struct goal. A run that fails elsewhere is discarded. NULL lets every failure count. */
    const GArray *goals;
};

#endif
