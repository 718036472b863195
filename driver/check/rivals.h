/* Links whose outcome depends on more than their inputs tell. */
#ifndef VOUCH_DRIVER_CHECK_RIVALS_H
#define VOUCH_DRIVER_CHECK_RIVALS_H

#include "driver/binaries.h"

/* `taken` is what binaries_select() gave for `all`. Fails, with a message for the user, where
   choosing between two definitions of a name would be a guess. */
bool require_no_rivals(const GPtrArray *all, GPtrArray *taken, GError **error);

#endif
