/* What a loop writes, as the locations of a `loop assigns` clause. */
#ifndef VOUCH_CLAUSES_WRITES_H
#define VOUCH_CLAUSES_WRITES_H

#include "analysis/cfa/unit.h"

/* `loop` is an OP_LOOP of the function. NULL when the loop may write something that has no name
   there: through a pointer, or in a function without a body. The caller frees the text. */
char *locations_written_by(const struct unit *unit, function_id function, location_id loop);

#endif
