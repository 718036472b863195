/* Relates a unit's positions to the files that an editor shows. */
#ifndef VOUCH_DAP_PLACES_H
#define VOUCH_DAP_PLACES_H

#include "analysis/cfa/unit.h"
#include "analysis/results/results.h"

struct places;

/* A place in a file on disk. Both numbers count from 1, and columns in UTF-16 units. */
struct spot {
    const char *path; /* absolute; it lasts as long as the places */
    uint32_t line, column;
};

/* `program` is the C file. Relative names start in the current folder. */
struct places *places_new(const char *program);
void places_free(struct places *places);

/* A #line directive is followed only when it names a file that exists. */
struct spot places_locate(struct places *places, const struct place *place);

/* Whether `here` lies in the block that holds the declaration at `declared`. */
bool places_share_block(struct places *places, const struct place *declared,
                        const struct place *here);

/* Whether two paths lead to one file. */
bool paths_agree(const char *left, const char *right);

static inline struct place place_at(const struct unit *unit, struct position position)
{
    return (struct place){(char *)unit_string(unit, position.file), position.line, position.column};
}

#endif
