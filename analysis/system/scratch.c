#include "analysis/system/scratch.h"

#include <sys/wait.h>
#include <unistd.h>

/* Out of reach of the terminal's Ctrl-C. */
static void leave_session(void *unused G_GNUC_UNUSED)
{
    setsid();
}

struct scratch *scratch_new(const char *pattern, GError **error)
{
    struct scratch scratch = {.folder = g_dir_make_tmp(pattern, error)};
    if (!scratch.folder)
        return NULL;
    /* A child of ours that is still dying may add a file during the first attempt. */
    char *command[] = {"/bin/sh", "-c",
                       "read -r end; command -p rm -rf -- \"$0\" || command -p rm -rf -- \"$0\"",
                       scratch.folder, NULL};
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
                        G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    if (g_spawn_async_with_pipes(NULL, command, NULL, flags, leave_session, NULL, &scratch.sweeper,
                                 &scratch.lifeline, NULL, NULL, error))
        return g_memdup2(&scratch, sizeof scratch);
    rmdir(scratch.folder);
    g_free(scratch.folder);
    return NULL;
}

void scratch_free(struct scratch *scratch)
{
    close(scratch->lifeline);
    TEMP_FAILURE_RETRY(waitpid(scratch->sweeper, NULL, 0));
    g_free(scratch->folder);
    g_free(scratch);
}
