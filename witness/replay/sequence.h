/* The calls that a module's warning needs, from a witness's list of them to C. docs/formats.md
   gives the list's form. */
#ifndef VOUCH_REPLAY_SEQUENCE_H
#define VOUCH_REPLAY_SEQUENCE_H

#include "analysis/cfa/unit.h"

/* The statements of a function that makes the calls; or NULL, with a message for the user. Of the
   list's text, only numbers and the names of the unit's functions get into them. */
char *sequence_statements(const struct unit *unit, const char *list, GError **error);

#endif
