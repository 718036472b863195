/* The second step of joining units: all the records of one linker symbol become one. */
#ifndef VOUCH_LINKING_RESOLVE_H
#define VOUCH_LINKING_RESOLVE_H

#include "analysis/cfa/unit.h"

/* One file's declaration or definition of a symbol. It has an object or a variable. */
struct mention {
    const char *part;
    object_id object;
    variable_id variable;
};

/* Appends a struct mention for each symbol among the records from those two on. */
void collect_mentions(const struct unit *unit, const char *part, object_id first_object,
                      variable_id first_variable, GArray *mentions);
string_id mention_name(const struct unit *unit, const struct mention *mention);
uint32_t mention_linkage(const struct unit *unit, const struct mention *mention);

/* `outside` is as for join_units. */
bool resolve_symbols(struct unit *unit, const GArray *mentions, GHashTable *outside,
                     GError **error);

#endif
