/* The cache's folder: a map from keys to bytes that any number of processes share without locks.
   Law: a read gives what was written under that key, or nothing. No trouble is ever reported, since
   a value can always be computed again. */
#ifndef VOUCH_CACHE_STORE_H
#define VOUCH_CACHE_STORE_H

#include "analysis/options/options.h"

G_BEGIN_DECLS

bool store_is_on(const struct options *options);

/* NULL when the entry is absent or damaged. */
GBytes *store_read(const struct options *options, const char *key);

/* May remove the entries that have gone unused for longest. */
void store_write(const struct options *options, const char *key, GBytes *value);
void store_remove(const struct options *options, const char *key);

G_END_DECLS

#endif
