/* Joins the units of a program's files into one, as the linker joins their objects. */
#ifndef VOUCH_LINKING_JOIN_H
#define VOUCH_LINKING_JOIN_H

#include "analysis/cfa/unit.h"

#define JOIN_ERROR g_quark_from_static_string("vouch-join")

/* One file's unit, and what messages call it. */
struct part {
    const struct unit *unit;
    const char *name;
};

/* What code without a unit is known to define a name as. */
enum outside_definition {
    OUTSIDE_DEFINES_NOTHING,
    OUTSIDE_DEFINES_ZEROS,
    OUTSIDE_DEFINES_ANYTHING
};

/* `parts` is an array of struct part, in the linker's order; there is at least one. `outside` maps
   names to their enum outside_definition. It is NULL when they are not known, and weak definitions
   then stay replaceable, as they do without `main` or with a function that nothing defines.
   Returns NULL, with a message for the user, when the parts do not make one program. */
struct unit *join_units(const GArray *parts, GHashTable *outside, GError **error);

/* Adds the names that the unit declares, and those that it defines, to two sets that own their
   strings; the first may be NULL. Weak declarations are left out, as they bring in no member of
   an archive. */
void list_symbols(const struct unit *unit, GHashTable *declared, GHashTable *defined,
                  bool strong_only);
void list_common_symbols(const struct unit *unit, GHashTable *names);

#endif
