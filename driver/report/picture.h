/* A function's automaton at the level of its source, for the page to lay out. */
#ifndef VOUCH_REPORT_PICTURE_H
#define VOUCH_REPORT_PICTURE_H

#include <jansson.h>

#include "analysis/cfa/unit.h"

/* {name, line, end, blocks}, the entry's block first. A block is a straight run of operations:
   {id, lines, condition, next, otherwise}, where `lines` holds pairs of a line and a column, and
   `next` is taken if the condition holds. A function
   that is too large to draw has `size` in place of `blocks`. */
json_t *picture_of(const struct unit *unit, function_id function);

#endif
