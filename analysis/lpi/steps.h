/* How much one run of a block adds to a variable. Two variables' steps give the combinations in
   which they cancel: with `sum += byte` and `index++`, that is `sum - 255 * index`. */
#ifndef VOUCH_LPI_STEPS_H
#define VOUCH_LPI_STEPS_H

#include "analysis/engine/task.h"

enum {
    MOST_STEPS = 3
};

/* None is 0. A step that varies is there with its least and its greatest size. */
struct steps {
    uint32_t count;
    int32_t sizes[MOST_STEPS];
};

/* Fills one struct steps for each variable. */
void steps_find(struct task *task, uint32_t block, const term_id *variables, uint32_t count,
                struct steps *steps);

#endif
