/* The state along one path through a module: terms for the locals and the cells, with what the
   branches so far say of them. Everything else is arbitrary each time that it is read. Checks are
   not assumed, so nothing found here leans on an unproved one. */
#ifndef VOUCH_MODULES_PATH_H
#define VOUCH_MODULES_PATH_H

#include "analysis/domain/evaluator.h"
#include "analysis/modules/cells.h"

/* Stands for any object, those with cells included. */
#define ANY_OBJECT G_MAXUINT32

/* A number; or a pointer, whose term is its offset. Without an object, it points to no cell. */
struct held {
    term_id term;
    object_id object;
};

/* A variable, or after the last of those a cell. */
typedef uint32_t slot_id;

struct path {
    const struct unit *unit;
    const struct cells *cells;
    struct terms *terms;
    struct evaluator *evaluator;
    struct budget *budget;
    struct held *slots;
    GArray *trail;
};

struct path_mark {
    uint32_t trail, assumptions;
};

struct path path_new(const struct cells *cells, struct budget *budget);
void path_clear(struct path *path);
struct path_mark path_mark(struct path *path);
void path_undo(struct path *path, struct path_mark mark);

static inline slot_id slot_of_cell(const struct path *path, uint32_t cell)
{
    return path->unit->variables->len + cell;
}

static inline bool path_reaches_cells(const struct path *path, object_id object)
{
    return object == ANY_OBJECT || path->cells->of_object[object];
}

/* An object that stands for both. */
object_id path_join_objects(const struct path *path, object_id first, object_id second);

void path_set(struct path *path, slot_id slot, struct held value);
/* A new variable that lies in the range. */
term_id path_any(struct path *path, const struct range *range);
struct held path_read(struct path *path, variable_id variable);
void path_write(struct path *path, variable_id variable, struct held value);
/* Gives the variable, if there is one, any value that points to no cell. */
void path_forget(struct path *path, variable_id variable);
struct range path_cell_range(struct path *path, uint32_t cell);

/* Runs an operation that only computes, or that reads or writes memory. */
void path_step(struct path *path, const struct operation *operation);

#endif
