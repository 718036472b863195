/* The integers that only the unit's own code can change: static variables, and the members of
   static objects whose address never gets into memory or out of the unit. All the elements of an
   array share their cells. */
#ifndef VOUCH_MODULES_CELLS_H
#define VOUCH_MODULES_CELLS_H

#include "analysis/domain/range.h"
#include "analysis/prepare/effects.h"

struct cell {
    struct range initial;
    uint32_t size;   /* bytes, in an object */
    uint32_t copies; /* how many integers it stands for */
    bool is_written;
};

/* What a byte of an object belongs to. */
struct cell_byte {
    uint8_t cell; /* 0 for none */
    uint8_t index;
};

struct cells {
    const struct unit *unit;
    GArray *all;                  /* of struct cell; the first is blank */
    uint8_t *of_variable;         /* by variable */
    struct cell_byte **of_object; /* by object: NULL, or one for each byte */
    bool *is_fixed;               /* by object: it always holds its initial contents */
};

/* NULL when no cell is ever written. */
struct cells *cells_find(const struct unit *unit);
void cells_free(struct cells *cells);

/* Whether the source defines it and no other unit can name it. */
bool is_private_variable(const struct variable *variable);
bool is_private_object(const struct object *object);
bool has_private_state(const struct unit *unit);

static inline const struct cell *cell_at(const struct cells *cells, uint32_t cell)
{
    return &g_array_index(cells->all, struct cell, cell);
}

/* The `size` bytes, at most 8, with which the object starts at that offset. */
uint64_t initial_contents(const struct unit *unit, const struct object *object, uint64_t offset,
                          uint32_t size);

#endif
