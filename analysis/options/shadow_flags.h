/* What a launcher appends to the user's flags for the shadow compile. The rest is arranged from
   inside the plugin. */
#ifndef VOUCH_OPTIONS_SHADOW_FLAGS_H
#define VOUCH_OPTIONS_SHADOW_FLAGS_H

#include <stddef.h>

static const char *const shadow_flags[] = {"-w", "-fno-lto", NULL};

#endif
