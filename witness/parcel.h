/* A parcel is all that verifying one file yields: its results, and the text of its witnesses. It
   goes from the analyses' process to the worker, the plugin and the cache, so whoever opens one
   needs no analysis and no witness format. */
#ifndef VOUCH_WITNESS_PARCEL_H
#define VOUCH_WITNESS_PARCEL_H

#include "analysis/results/results.h"

G_BEGIN_DECLS

/* The GVariant type of a list of witnesses: number and extension, as for witness_path, and text. */
#define WITNESS_LIST_TYPE "a(usay)"

/* The GVariant type of the worker's reply to the plugin: its key_of_view and the parcel's key in
 * the cache, each perhaps empty; and the parcel. */
#define WORKER_REPLY_TYPE "(ssay)"

/* Takes over `witnesses`, a floating list or NULL. */
GBytes *parcel_new(const struct results *results, GVariant *witnesses);

/* Writes the witnesses of `source` into `folder`, unless that is NULL; a failure there becomes a
   note. NULL when the bytes are no parcel. */
struct results *parcel_open(GBytes *parcel, const char *source, const char *folder);

/* The same parcel as it comes from the cache: its one cost is that of `stage`, which found it. NULL
   when the bytes are no parcel. */
GBytes *parcel_recalled(GBytes *parcel, const char *stage, double cpu_seconds);
void results_mark_recalled(struct results *results, const char *stage, double cpu_seconds);

G_END_DECLS

#endif
