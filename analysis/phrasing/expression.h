/* Terms as C expressions that have exactly their value and no undefined behaviour. */
#ifndef VOUCH_PHRASING_EXPRESSION_H
#define VOUCH_PHRASING_EXPRESSION_H

#include "analysis/model/model.h"

/* A truth value over the variables in scope at an OP_LOOP, fit to be an operand of &&. NULL when C
   cannot say it there, or only at great length. The caller frees it. */
char *expression_at_loop(const struct model *model, node_id loop, term_id fact);

#endif
