/* The state along one path through a module: terms for the locals and the cells, with what the
   branches so far say of them. Everything else is arbitrary each time that it is read. Checks are
   not assumed, so nothing found here leans on an unproved one. */
#ifndef VOUCH_MODULES_COURSE_H
#define VOUCH_MODULES_COURSE_H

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

struct course {
    const struct unit *unit;
    const struct cells *cells;
    struct terms *terms;
    struct evaluator *evaluator;
    struct budget *budget;
    struct held *slots;
    GArray *trail;
};

struct course_mark {
    uint32_t trail, assumptions;
};

struct course course_new(const struct cells *cells, struct budget *budget);
void course_clear(struct course *course);
struct course_mark course_mark(struct course *course);
void course_undo(struct course *course, struct course_mark mark);

static inline slot_id slot_of_cell(const struct course *course, uint32_t cell)
{
    return course->unit->variables->len + cell;
}

static inline bool course_reaches_cells(const struct course *course, object_id object)
{
    return object == ANY_OBJECT || course->cells->of_object[object];
}

/* An object that stands for both. */
object_id course_join_objects(const struct course *course, object_id first, object_id second);

void course_set(struct course *course, slot_id slot, struct held value);
/* A new variable that lies in the range. */
term_id course_any(struct course *course, const struct range *range);
struct held course_read(struct course *course, variable_id variable);
void course_write(struct course *course, variable_id variable, struct held value);
/* Gives the variable, if there is one, any value that points to no cell. */
void course_forget(struct course *course, variable_id variable);
struct range course_cell_range(struct course *course, uint32_t cell);

/* Runs an operation that only computes, or that reads or writes memory. */
void course_step(struct course *course, const struct operation *operation);

#endif
