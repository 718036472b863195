/* What the analyses remember of one source file between runs: records, each under a key of all that
   it depends on. They share one entry of the store, since most are tiny. */
#ifndef VOUCH_CACHE_MEMO_H
#define VOUCH_CACHE_MEMO_H

#include "analysis/options/options.h"

struct memo;

/* Empty when the store has nothing under `key`. The memo borrows `options`. */
struct memo *memo_load(const struct options *options, const char *key);
/* Keeps the records that this run found or added, and some older ones. */
void memo_save(const struct memo *memo);
void memo_free(struct memo *memo);

/* The record stays the memo's. NULL when there is none. */
GVariant *memo_find(struct memo *memo, const char *key);
void memo_add(struct memo *memo, const char *key, GVariant *record);

#endif
