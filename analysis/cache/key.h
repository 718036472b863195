/* A key is the SHA-256 digest, in hexadecimal, of all that a cached value depends on. Each part is
   added with its length, so that different lists of parts never give the same bytes. */
#ifndef VOUCH_CACHE_KEY_H
#define VOUCH_CACHE_KEY_H

#include "analysis/options/options.h"

G_BEGIN_DECLS

/* Starts with the kind of value, the exact build of Vouch that lies in the folder `installation`,
   and the options that concern the analyses. */
GChecksum *key_new(const char *kind, const char *installation, const struct options *options);

/* What the plugin and its worker must agree on, for one's key to stand for the other's results. The
   trace is that of plugin/compiler/trace.h. The caller frees the digest. */
char *key_of_view(const char *installation, const struct options *options, const char *trace);

void key_add_number(GChecksum *key, uint64_t number);
void key_add_bytes(GChecksum *key, const void *bytes, size_t size);
/* `text` may be NULL. */
void key_add_text(GChecksum *key, const char *text);
/* Adds what a regular file holds, or else that there is none. */
void key_add_contents(GChecksum *key, const char *path);
/* Adds a file's identity, size and times, which change whenever it is written or replaced. */
void key_add_stamp(GChecksum *key, const char *path);

G_END_DECLS

#endif
