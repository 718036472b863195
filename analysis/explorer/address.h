/* Pointers, and integers that are addresses. An address stays a region and an offset for as long as
   it can. When the program computes with it, the region gets a variable for where it lies. */
#ifndef VOUCH_EXPLORER_ADDRESS_H
#define VOUCH_EXPLORER_ADDRESS_H

#include "analysis/explorer/search.h"

term_id address_as_number(struct search *search, struct state *state, struct scalar value);
/* May split the state. */
struct scalar address_as_pointer(struct search *search, struct state *state, struct scalar value);

/* The result of any operation that only computes a value. May split the state. */
struct scalar address_compute(struct search *search, struct state *state,
                              const struct operation *operation, const struct scalar operands[3]);

#endif
