/* Units as an object's section holds them: records that a linker can put one after another.
   docs/formats.md describes them. */
#ifndef VOUCH_DRIVER_EMBEDDED_H
#define VOUCH_DRIVER_EMBEDDED_H

#include "analysis/cfa/unit.h"

#define EMBEDDED_SECTION ".vouch.units"

/* The assembly that puts a stored unit, compiled in that folder, into the section. */
char *embedded_assembly(GBytes *stored_unit, const char *folder);

/* Appends the struct unit of each record in a section's contents. */
bool embedded_read(const char *contents, size_t size, GPtrArray *units, GError **error);

/* Makes the file names of a unit that was compiled in `folder` lead there from the current folder.
   The names of files that are not found there stay as they are. */
void relocate_sources(struct unit *unit, const char *folder);

#endif
