/* Comments and pragmas that accept a warning:

       // vouch-suppress bounds, deref: the caller checks the index
       #pragma vouch suppress bounds "the caller checks the index"

   One speaks of its own line, or, on a line without code, of the next line with some. */
#ifndef VOUCH_TRIAGE_SUPPRESSION_H
#define VOUCH_TRIAGE_SUPPRESSION_H

#include "analysis/triage/listing.h"

G_BEGIN_DECLS

#define SUPPRESSION_MARK "vouch-suppress"

/* The reason given for accepting a warning with that tag on that line, or NULL. The caller frees
   it. `*reasonless` becomes the line of a suppression that would apply if it gave a reason. */
char *suppression_reason(const struct listing *listing, uint32_t line, const char *tag,
                         uint32_t *reasonless);

G_END_DECLS

#endif
