/* The properties' names, and their formulas as property files and witnesses spell them. */
#ifndef VOUCH_OPTIONS_PROPERTIES_H
#define VOUCH_OPTIONS_PROPERTIES_H

#include "analysis/cfa/check.h"
#include "analysis/options/options.h"

G_BEGIN_DECLS

enum {
    PROPERTIES_ALL = 2 * PROPERTY_ACSL - 1,
    PROPERTIES_DEFAULT = PROPERTIES_ALL & ~(PROPERTY_UNREACH_LABEL | PROPERTY_VALID_MEMCLEANUP),
    PROPERTIES_MEMORY_SAFETY = PROPERTY_VALID_DEREF | PROPERTY_VALID_FREE | PROPERTY_VALID_MEMTRACK,
};

/* Each replaces the selected properties: from a comma list of names; from lines such as
   "CHECK( init(main()), LTL(G ! overflow) )", which also name the entry point; from a file of such
   lines. */
bool properties_from_names(struct options *options, const char *names, GError **error);
bool properties_from_specification(struct options *options, const char *text, GError **error);
bool properties_from_file(struct options *options, const char *path, GError **error);

/* The CHECK line for one property. The caller frees it. */
char *property_specification(enum property property, const char *entry,
                             const struct options *options);

/* The property that a failing check of that kind breaks. */
enum property property_broken_by(enum check_kind kind);

G_END_DECLS

#endif
