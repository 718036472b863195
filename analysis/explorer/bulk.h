/* The operations that write any number of bytes. */
#ifndef VOUCH_EXPLORER_BULK_H
#define VOUCH_EXPLORER_BULK_H

#include "analysis/explorer/search.h"

/* Runs an OP_COPY, OP_FILL or OP_SCRAMBLE. */
void bulk_write(struct search *search, struct state *state, const struct operation *operation,
                const struct scalar operands[3]);

#endif
