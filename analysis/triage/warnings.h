/* The warnings of a unit, and which of them the user has accepted. */
#ifndef VOUCH_TRIAGE_WARNINGS_H
#define VOUCH_TRIAGE_WARNINGS_H

#include "analysis/options/options.h"
#include "analysis/results/results.h"
#include "analysis/triage/listing.h"

G_BEGIN_DECLS

enum {
    FINGERPRINT_DIGITS = 32
};

/* A finding or a remark that the option `report` makes a warning. It points into the results. */
struct warning {
    const struct finding *finding; /* NULL for a remark */
    struct waiver *waiver;
    struct place place;
    const char *tag, *function, *message;
    char *path; /* absolute */
    /* A hash of the tag, the file's last name, the function, the line's code without blanks, and
       how many warnings alike come before. A line that moves keeps it; an unproved check that
       becomes a violation does not. */
    char fingerprint[FINGERPRINT_DIGITS + 1];
    uint32_t reasonless_line; /* of a suppression that gives no reason, or 0 */
};

/* The array of struct warning, with each waiver's suppression set from the source. */
GArray *warnings_of(struct results *results, enum report report, struct listings *listings);

static inline bool waiver_applies(const struct waiver *waiver)
{
    return waiver->suppression || waiver->is_known;
}

/* Sets the waivers from the source and from the options' baseline, and adds a note for each
   suppression or baseline that cannot be used. `listings` may be NULL. Results without warnings
   cost no reading. */
void results_waive(struct results *results, const struct options *options,
                   struct listings *listings);

G_END_DECLS

#endif
