/* The cache's first level. The compile that has just ended knows all that it read, so it can find
   its parcel without a worker or a shadow compile. */
#ifndef VOUCH_PLUGIN_SHORTCUT_H
#define VOUCH_PLUGIN_SHORTCUT_H

#include "analysis/options/options.h"
#include "plugin/invocation.h"

struct shortcut;

/* Once the source is parsed, with a trace. NULL when the cache is off or the source is no file. The
   shortcut borrows `options`. */
shortcut *shortcut_new(const invocation &compile, const char *installation,
                       const struct options *options, bool wants_witnesses);
void shortcut_free(shortcut *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(shortcut, shortcut_free)

/* The parcel, or NULL. */
GBytes *shortcut_follow(const shortcut *self);

/* Leads later compiles to the parcel that the worker has stored, provided that its shadow compile
   saw what this one did, and that no file has changed since shortcut_new. */
void shortcut_record(const shortcut *self, const char *shadow_view, const char *parcel_key);

#endif
