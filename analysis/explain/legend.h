/* Sentences on what the names in a condition stand for. */
#ifndef VOUCH_EXPLAIN_LEGEND_H
#define VOUCH_EXPLAIN_LEGEND_H

#include "analysis/sequent/print.h"

/* A list of strings about the forms that the printer has met, as seen from the confirm. */
GPtrArray *legend_of(struct printer *printer, const struct statement *confirm);

/* What the path to the confirm knows only in part, such as "the loop at line 9"; or NULL. */
const char *legend_of_gap(struct printer *printer, const struct statement *confirm);

#endif
