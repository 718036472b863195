/* Positions and text in the user's source. */
#ifndef VOUCH_SHADOW_SOURCE_H
#define VOUCH_SHADOW_SOURCE_H

#include "plugin/shadow/gcc.h"

namespace vouch
{

/* The unit that this compile builds. */
extern unit *the_unit;

/* The text is made valid UTF-8. */
string_id add_text(const std::string &text);
/* Something that proofs about this unit assume. */
void add_note(const char *text);
const std::vector<string_id> &unit_notes();

position position_at(location_t location);
/* The first character of the location's range. */
position start_at(location_t location);

/* A file's lines without their endings; none if it cannot be read. */
const std::vector<std::string> &lines_of(const char *file);

/* The expression as it is written or, inside a macro, as spell() gives it. */
std::string source_text(tree expression);
/* The expression in C, rebuilt from its tree without conversions. */
std::string spell(tree expression);

} // namespace vouch

#endif
