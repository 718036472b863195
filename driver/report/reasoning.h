/* A file's verification conditions and loop invariants, as many as fit in some time. The verdicts
   are the build's: nothing is analysed again. */
#ifndef VOUCH_REPORT_REASONING_H
#define VOUCH_REPORT_REASONING_H

#include <jansson.h>

#include "analysis/prepare/program.h"
#include "analysis/results/record.h"

struct reasoning {
    const struct record *record;
    double seconds; /* of CPU time in the process that reasons */
};

/* Each is a program_question about a struct reasoning, and gives the page's `explained`, and
   perhaps its `bounds`. */
json_t *reason_about_violations(const struct program *program, const void *reasoning);
json_t *reason_about_the_rest(const struct program *program, const void *reasoning);

#endif
