/* What the parts of the search for failing call sequences share. */
#ifndef VOUCH_MODULES_HUNT_H
#define VOUCH_MODULES_HUNT_H

#include "analysis/engine/ledger.h"
#include "analysis/modules/client.h"
#include "analysis/smt/budget.h"

enum {
    STEPS_PER_RUN = 12000
};

struct hunt {
    struct habits *habits;
    struct ledger *ledger;
    struct budget *budget;
    struct interpreter *interpreter;
    const struct client *client;
    GRand *random;
    GPtrArray *starts;     /* arrays of struct module_call from which to go on; the first open */
    GPtrArray *leads;      /* likewise, but each is tried once, and before those */
    uint8_t *examinations; /* by location */
    uint32_t found;
    uint64_t idle_work;
    /* What the observer saw of the latest run. */
    struct run run;
    guint calls_begun, novel_calls;
    bool has_tested_outside_value; /* in its last call */
    uint32_t coverage;
    GHashTable *writes; /* a set of location_id */
};

/* hunt.c. `calls` is an array of struct module_call. */
struct run hunt_run(struct hunt *hunt, const GArray *calls, enum strictness strictness);
/* The start of each call is always observed. `is_wanted` picks writes or branches, or is NULL. */
void hunt_observe(struct hunt *hunt,
                  bool (*is_wanted)(const struct unit *, const struct operation *));
/* A new array of at most `count` calls; an empty one for NULL. */
GArray *copy_calls(const GArray *calls, guint count);

/* examine.c. The run has just failed in the last of the calls. Reports it, shortened, if the module
   is to blame. */
void hunt_examine(struct hunt *hunt, const GArray *failing, const struct run *run);
/* Reports calls that were examined elsewhere, if they fail here too. */
void hunt_confirm(struct hunt *hunt, const GArray *calls);

#endif
