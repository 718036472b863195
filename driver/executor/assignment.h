/* One share of one unit, for a worker to analyse. Its answer is kept in the cache until the run
   that asked for it is over, so a run that is interrupted loses only what was under way. */
#ifndef VOUCH_EXECUTOR_ASSIGNMENT_H
#define VOUCH_EXECUTOR_ASSIGNMENT_H

#include "analysis/sharing/share.h"
#include "driver/job.h"

struct assignment {
    const struct job *job;
    GBytes *unit, *library; /* borrowed */
    struct share share;
    char *ticket; /* a digest of all that the answer depends on */
    guint losses;
    bool is_answered;
    /* What came of it. Until it is answered, `problem` says why the latest attempt was lost. */
    GBytes *dossier;
    GError *problem;
};

/* It is answered already if an interrupted run got so far. */
struct assignment *assignment_new(const struct job *job, GBytes *unit, GBytes *library,
                                  struct share share);
/* Removes the answer from the cache too. */
void assignment_retire(struct assignment *assignment);

GBytes *assignment_request(const struct assignment *assignment);

/* The end of one attempt: the body of an answer's frame, or else a JOB_ERROR. */
void assignment_hear(struct assignment *assignment, GBytes *answer, const GError *loss);

#endif
