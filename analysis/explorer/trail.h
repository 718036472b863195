/* The tree of all that the paths of an exact search chose and assumed, from which a failing state's
   scenario is solved. */
#ifndef VOUCH_EXPLORER_TRAIL_H
#define VOUCH_EXPLORER_TRAIL_H

#include "analysis/explorer/search.h"

enum trail_kind {
    TRAIL_GUARD,
    TRAIL_CHOICE,        /* at the location `place` */
    TRAIL_CHOSEN_BYTES,  /* likewise: the first `count` elements of an array */
    TRAIL_INITIAL_VALUE, /* at `offset` in the allocation numbered `place` */
    TRAIL_INITIAL_BYTES  /* an array of all that allocation's bytes */
};

struct trail_event {
    uint64_t offset;
    uint32_t kind, place, earlier;
    term_id term, count;
};

struct trail *trail_new(void);
void trail_free(struct trail *trail);

/* Does nothing in an abstract search. */
void trail_add(struct search *search, struct state *state, struct trail_event event);

/* A scenario that leads to the state and makes `condition` hold there, or NULL. */
struct scenario *trail_scenario(struct search *search, const struct state *state,
                                term_id condition);

#endif
