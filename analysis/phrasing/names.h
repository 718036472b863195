/* How the source names a model's variables at one loop. */
#ifndef VOUCH_PHRASING_NAMES_H
#define VOUCH_PHRASING_NAMES_H

#include "analysis/model/model.h"

struct lvalue {
    char *text;              /* owned; NULL when the source has no name for it there */
    const struct type *type; /* an integer */
};

struct lvalue name_at_loop(const struct model *model, node_id loop, term_id variable);

#endif
