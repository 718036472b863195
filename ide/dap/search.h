/* Finds the failing run that a launch asks for.

   The analyses run in a thread. When they record the wanted violation, that thread stops for good
   and the debugger takes over their interpreter. So whatever Vouch can report can be debugged, in
   the very program and harness in which it was found. */
#ifndef VOUCH_DAP_SEARCH_H
#define VOUCH_DAP_SEARCH_H

#include "ide/dap/launch.h"
#include "ide/dap/playback.h"

/* It lasts as long as the process. */
struct counterexample {
    const struct finding *finding;
    struct playback *playback;
};

/* Takes over the launch. `is_cancelled` is asked again and again, and should wait a moment before
   it answers. A process can search only once. */
bool counterexample_find(struct launch *launch, bool (*is_cancelled)(void *data), void *data,
                         struct counterexample *found, GError **error);

#endif
