/* How each region is cut into cells, so that every access covers whole ones.

   A region that is only accessed at known offsets becomes separate pieces. Any other becomes one
   array, whose elements are as large as its accesses allow. */
#ifndef VOUCH_POINTERS_LAYOUT_H
#define VOUCH_POINTERS_LAYOUT_H

#include "analysis/pointers/pointers.h"

enum {
    LARGEST_SMALL_BLOCK = 256 /* bytes; block operations up to this size go cell by cell */
};

struct cell {
    uint64_t offset; /* of a piece */
    uint32_t size;
    bool is_pointer; /* it holds an object and an offset, rather than plain bits */
    bool is_signed, is_float;
};

struct layout {
    GArray *cells; /* of struct cell: the pieces in order, or the one kind of element */
    bool is_array;
    bool is_written;
    bool tracks_initialisation;
};

/* One for each region. */
struct layout *layouts_new(struct pointers *pointers);
void layouts_free(struct layout *layouts, uint32_t count);

static inline bool block_is_small(struct low_bits size)
{
    return low_bits_are_exact(size) && size.value <= LARGEST_SMALL_BLOCK;
}

#endif
