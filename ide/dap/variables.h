/* The variables that the user's code can name at the present moment of a run. */
#ifndef VOUCH_DAP_VARIABLES_H
#define VOUCH_DAP_VARIABLES_H

#include "ide/dap/item.h"
#include "ide/dap/places.h"
#include "ide/dap/playback.h"

/* How the names begin that come with a witness written into the program. */
#define HOOK_PREFIX "__vouch"

/* One frame of a run, to be looked at. */
struct viewpoint {
    const struct playback *playback;
    struct places *places;
    uint32_t frame; /* the index of one of the machine's frames */
};

struct named_item {
    const char *name;
    struct position position;
    struct item item;
};

/* Each returns a new array of struct named_item, in the order of declaration. */
GArray *variables_local(const struct viewpoint *viewpoint);
GArray *variables_global(const struct viewpoint *viewpoint);

bool variables_find(const struct viewpoint *viewpoint, const char *name, struct item *item);

/* Where the frame stands in the source. */
struct position viewpoint_position(const struct viewpoint *viewpoint);

/* The innermost frame of the user's code, or else the harness's. */
uint32_t innermost_users_frame(const struct interpreter *machine);

#endif
