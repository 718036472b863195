/* Moves forwards and backwards through one failing run.

   A moment of the run is the number of steps done. Nothing is recorded: the run is deterministic,
   so going back means starting again. Only the stretch before a moment is run one step at a time,
   and the rest at the interpreter's full speed. */
#ifndef VOUCH_DAP_PLAYBACK_H
#define VOUCH_DAP_PLAYBACK_H

#include "ide/dap/stack.h"

enum motion {
    MOTION_IN,
    MOTION_OVER,
    MOTION_OUT,
    MOTION_CONTINUE,
    MOTION_BACK, /* over calls */
    MOTION_REVERSE
};

enum halt {
    HALT_ENTRY,
    HALT_STEP,
    HALT_BREAKPOINT,
    HALT_PAUSE,
    HALT_FAILURE
};

/* What a motion asks of whoever started it. */
struct pilot {
    bool (*breaks)(void *data);     /* at the start of a line; NULL when there is no breakpoint */
    bool (*interrupts)(void *data); /* now and then */
    void *data;
};

struct playback {
    struct interpreter *machine;
    const struct scenario *scenario;
    struct stack *stack;
    bool *starts_line;    /* by location */
    uint64_t first, last; /* the moments of the first line and of the failure */
    uint64_t step_limit;
    check_id check;
};

/* Borrows both, and stands at the first line. NULL unless the run fails within `steps`. */
struct playback *playback_new(struct interpreter *machine, const struct scenario *scenario,
                              uint64_t steps);
void playback_free(struct playback *playback);

enum halt playback_move(struct playback *playback, enum motion motion, const struct pilot *pilot);

static inline bool playback_is_at_failure(const struct playback *playback)
{
    return playback->machine->steps >= playback->last || playback->machine->is_over;
}

#endif
