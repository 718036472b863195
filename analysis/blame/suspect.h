/* A suspect is a check that the code would be to blame for, if some run failed it in a certain way.
   The survey finds them without asking which paths are possible; the search then looks for the run.
 */
#ifndef VOUCH_BLAME_SUSPECT_H
#define VOUCH_BLAME_SUSPECT_H

#include "analysis/blame/shape.h"

enum {
    MOST_SUSPECT_CALLS = 5
};

/* Why a value is the code's own responsibility. Where two meet in one expression, the later one
   here counts. Each comment ends with what the origin is. */
enum basis {
    BASIS_NONE,
    BASIS_OWN,         /* a constant, or a release: the operation, or none for a literal */
    BASIS_FIRST_ROUND, /* what a variable holds as its loop starts: likewise */
    BASIS_INPUT,       /* a declared input: none */
    BASIS_TESTED,      /* found equal to a constant: the comparison */
    BASIS_COUNTER,     /* the limit that a guard sets on a loop's own counter: the comparison */
    BASIS_LIMIT,       /* the limit that a guard sets on any other value: the comparison */
    /* The rest are about checks, not values. */
    BASIS_ROUNDS, /* it follows from a loop with a constant count: a place in the loop */
    BASIS_ALWAYS, /* it fails whatever the inputs are: none */
    BASIS_LENGTH, /* it reads past the length that guards its buffer: the comparison */
    BASIS_CLAIM,  /* an assertion about what was computed from scalar arguments: none */
    BASIS_LEAK,   /* nothing keeps a block: its allocation; the suspect stands at a return */
};

struct suspect {
    function_id function;                  /* where the story starts */
    location_id calls[MOST_SUSPECT_CALLS]; /* from there to the function of the check */
    uint32_t call_count;
    location_id location; /* of the OP_CHECK */
    check_id check;
    location_id origin; /* in one of those functions */
    enum basis basis;
    int delta;       /* at a comparison, the failing value has left == right + delta */
    bool is_exact;   /* it fails on every path from the origin */
    bool is_joint;   /* it takes more limits than the origin's */
    uint32_t buffer; /* for BASIS_LENGTH, indices among the parameters of `function` */
    uint32_t length;
};

/* Appends to `suspects` what a pass over each function finds. `is_open` tells by check whether it
   is still of interest. The work is linear in the size of the unit. */
void survey_unit(struct shapes *shapes, const bool *is_open, GArray *suspects);

#endif
