/* A unit as bytes: a versioned GVariant of its tables. docs/formats.md describes it. */
#ifndef VOUCH_CFA_STORAGE_H
#define VOUCH_CFA_STORAGE_H

#include "analysis/cfa/unit.h"

G_BEGIN_DECLS

#define UNIT_ERROR g_quark_from_static_string("vouch-unit")

/* Equal units give equal bytes. */
GBytes *unit_serialise(const struct unit *unit);

/* NULL, with the cause in `error`, unless the bytes hold a well-formed unit of a known version. */
struct unit *unit_deserialise(GBytes *bytes, GError **error);

/* Whether every index is in range and every operation has the operand types that it requires. */
bool unit_validate(const struct unit *unit, GError **error);

G_END_DECLS

#endif
