/* Results as compact bytes, for Vouch's own processes and its cache. Only the build that wrote them
   can read them. Law: unpacking gives what reading the results' JSON would. */
#ifndef VOUCH_RESULTS_PACKING_H
#define VOUCH_RESULTS_PACKING_H

#include "analysis/results/results.h"

G_BEGIN_DECLS

GBytes *results_pack(const struct results *results);

/* NULL when the bytes are malformed. */
struct results *results_unpack(GBytes *bytes);

G_END_DECLS

#endif
