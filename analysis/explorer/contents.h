/* The bytes of a live region. At known offsets they are cells, which keep values whole. For an
   access at an unknown offset, the cells that are not addresses are spread into one array. */
#ifndef VOUCH_EXPLORER_CONTENTS_H
#define VOUCH_EXPLORER_CONTENTS_H

#include "analysis/explorer/search.h"

struct scalar contents_read(struct search *search, struct state *state, region_id id,
                            uint64_t offset, uint32_t size);
/* Cells that cover exactly those bytes, in order: a new array. */
GArray *contents_slice(struct search *search, struct state *state, region_id id, uint64_t offset,
                       uint64_t size);
/* `cells` are in order and leave no gap. */
void contents_write(struct search *search, struct state *state, region_id id,
                    const struct cell *cells, uint32_t count);

/* Afterwards the backdrop is an array that holds everything but the cells with addresses. */
struct region *contents_spread(struct search *search, struct state *state, region_id id);

/* Whether the backdrop's byte at `offset` is initialised. */
term_id contents_is_written(struct search *search, const struct region *region, term_id offset);
/* Stores a plain number, in a region that has been spread. */
void contents_store(struct search *search, struct region *region, term_id offset, term_id value,
                    term_id written);

#endif
