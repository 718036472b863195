/* Symbolic states that meet at one place and merge. Path conditions form a tree, so a merge chooses
   between values by what tells two paths apart, not by all that they have in common. */
#ifndef VOUCH_MODEL_PATHS_H
#define VOUCH_MODEL_PATHS_H

#include "analysis/term/walk.h"

typedef uint32_t path_id; /* 0 is the empty path */

struct paths {
    struct terms *terms;
    GArray *steps;
};

struct arrival {
    path_id path;
    term_id *values; /* owned */
};

void paths_init(struct paths *paths, struct terms *terms);
void paths_clear(struct paths *paths);

path_id paths_extend(struct paths *paths, path_id path, term_id condition);
term_id paths_condition(const struct paths *paths, path_id path);

/* Adds to a list of arrivals, which is NULL while empty. */
void arrivals_add(GArray **arrivals, struct arrival arrival);
void arrivals_drop(GArray **arrivals);
/* Empties a list whose members have `count` values each. Where two paths hold, either may win. */
struct arrival arrivals_merge(struct paths *paths, GArray **arrivals, uint32_t count);

#endif
