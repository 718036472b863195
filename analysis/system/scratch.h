/* A temporary folder that goes away however this process ends, even by SIGKILL: a small process of
   its own waits for that, and then removes it. */
#ifndef VOUCH_SYSTEM_SCRATCH_H
#define VOUCH_SYSTEM_SCRATCH_H

#include <glib.h>

G_BEGIN_DECLS

struct scratch {
    char *folder;
    GPid sweeper;
    int lifeline; /* the sweeper reads the other end */
};

/* `pattern` is as for g_dir_make_tmp. */
struct scratch *scratch_new(const char *pattern, GError **error);
/* The folder and all in it are gone when this returns. */
void scratch_free(struct scratch *scratch);

G_END_DECLS

#endif
