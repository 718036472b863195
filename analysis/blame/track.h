/* A track is one path through a program, on symbolic values, that can be taken back to any earlier
   mark.

   Each pointer from outside gets a region of its own when it turns up, and outside code changes
   nothing. A path only proposes a run, which the interpreter then has to confirm: so where the
   exact meaning would be dear, it fixes a value or guesses that two places differ. */
#ifndef VOUCH_BLAME_TRACK_H
#define VOUCH_BLAME_TRACK_H

#include <string.h>

#include "analysis/domain/evaluator.h"
#include "analysis/interpreter/interpreter.h"
#include "analysis/smt/solver.h"
#include "analysis/term/walk.h"

enum {
    /* How far before and after a pointer from outside its memory may be used. */
    REACH_BEFORE = 1 << 12,
    REACH_AFTER = 1 << 19
};

enum provenance {
    FROM_ARGUMENT = 1 << 0, /* a scalar one, of the entry point */
    FROM_DECLARED_INPUT = 1 << 1,
    FROM_ELSEWHERE = 1 << 2,
    FROM_UNMODELLED_CODE = 1 << 3,
    FROM_ALLOCATOR = 1 << 4, /* whether an allocation fails */
    FROM_OUTSIDE_CALL = 1 << 5,
    FROM_NO_WRITE = 1 << 6, /* only as memory is read: some byte was never written */
    FROM_TEST = 1 << 7,     /* a constant that was set because the suspect's test went as it did */
};

/* A pointer's bits are its address. */
struct symbol {
    term_id bits;
    uint32_t provenance;
    struct region *region;
};

/* Lists here are newest first, and never change once linked. */
struct write {
    const struct write *next;
    int64_t offset;
    uint64_t size;
    struct symbol value; /* of all the bytes, or with `is_fill` of each */
    bool is_fill;
    /* For a copy, the source as it then was. */
    struct stretch *source;
    const struct write *source_writes;
    int64_t source_offset;
};

/* The places in a region whose offsets are `shift` plus a constant. */
struct stretch {
    struct stretch *next;
    struct region *region;
    term_id shift;
    int64_t low, high;                   /* bound the constants in use */
    const struct write *writes, *inputs; /* the inputs are what was there from the start */
};

struct region {
    struct region *next;
    term_id address, size; /* a caller's region has no size unless one is imposed */
    object_id object;      /* none for a caller's */
    uint32_t allocation;   /* see struct initial_byte */
    string_id name;
    uint64_t least_size;
    struct stretch *stretches;
    struct region *twin;      /* one with the same address, that holds the contents of both */
    struct region *neighbour; /* one in the same object; these links form trees */
    bool is_dead, is_escaped, is_stored, is_function;
};

/* A fact about the path, or a value that it has consumed. */
struct note {
    const struct note *next;
    term_id term, second;
    uint32_t number;
    struct region *region;
};

/* What a mark copies. All else is put back from the trail. */
struct history {
    struct region *regions;
    const struct note *facts;   /* `number` is the count of decisions, for one that was decided */
    const struct note *choices; /* `number` is the location */
    const struct note *globals; /* `number` is the variable */
    const struct note *touches; /* address and size */
    uint32_t allocations;
    uint64_t next_address;
};

struct track {
    const struct unit *unit;
    struct terms *terms;
    struct evaluator *evaluator;
    struct budget *budget;
    struct symbol *values;               /* by variable */
    struct region **statics;             /* by object */
    GHashTable *region_at;               /* by the term of a caller's address */
    bool *used_variables, *used_objects; /* whose initial values some path has read */
    GArray *trail;
    GPtrArray *blocks; /* all that was allocated */
    struct history history;
    bool has_any_state;   /* it starts in mid-run, so no writable static has a known value */
    bool has_caller;      /* outside code ran before it, as it does not before main */
    bool repeats_answers; /* calls of one outside function at different places agree */
    bool is_impossible;
};

struct track_mark {
    struct history history;
    uint32_t trail, evaluator;
};

/* path.c */
struct track *track_new(const struct unit *unit, struct budget *budget);
void track_free(struct track *track);
/* Back to before the first step. */
void track_clear(struct track *track);
struct track_mark track_mark(struct track *track);
void track_undo(struct track *track, const struct track_mark *mark);
void track_remember(struct track *track, void *place, size_t size);
void *track_keep(struct track *track, const void *model, size_t size);
void track_note(struct track *track, const struct note **list, struct note note);

#define TRACK_SET(track, place, value)                                                             \
    (track_remember(track, &(place), sizeof(place)), (place) = (value))

/* Sets `is_impossible` when that evidently contradicts the facts so far. */
void track_assume(struct track *track, term_id condition, uint32_t decision);
/* False when it evidently cannot be. */
bool track_may_hold(struct track *track, term_id condition);
/* A small value for the term, not 0 if `avoids_zero` and it can be helped. The second assumes it.
 */
uint64_t track_pick(struct track *track, term_id term, bool avoids_zero);
uint64_t track_fix(struct track *track, term_id term, bool avoids_zero);
struct symbol track_read(struct track *track, variable_id variable);
void track_write(struct track *track, variable_id variable, struct symbol value);
/* Whether a writable global may start with any value. */
bool track_lets_outside_set(const struct track *track, uint32_t linkage, bool has_initialiser);
/* A value from outside. */
struct symbol track_unknown(struct track *track, const struct type *type, uint32_t provenance,
                            string_id name);

/* regions.c */
struct region *region_of_static(struct track *track, object_id object);
struct region *region_allocate(struct track *track, object_id site, term_id size);
/* Gives a value that is not constant and has no region one that belongs to the caller. */
struct symbol region_attach(struct track *track, struct symbol value, const struct type *type,
                            string_id name);
/* Puts two of the caller's regions in one object. */
void region_relate(struct track *track, struct region *first, struct region *second);
void region_note_equality(struct track *track, term_id equality);
term_id region_validity(struct track *track, struct symbol pointer, term_id size);
/* The stretch of `size` bytes at a valid pointer, and their offset in it. */
struct stretch *region_locate(struct track *track, struct symbol pointer, uint64_t size,
                              int64_t *offset);

static inline struct region *region_root(struct region *region)
{
    while (region->neighbour)
        region = region->neighbour;
    return region;
}

static inline struct region *region_of(struct symbol pointer)
{
    struct region *region = pointer.region;
    while (region && region->twin)
        region = region->twin;
    return region;
}

/* contents.c. The pointers have regions. */
struct symbol region_load(struct track *track, struct symbol pointer, uint32_t size,
                          bool is_signed);
void region_store(struct track *track, struct symbol pointer, uint64_t size, struct symbol value,
                  bool is_fill);
void region_copy(struct track *track, struct symbol to, struct symbol from, uint64_t size);

/* steps.c: runs an operation that neither branches, calls, returns, stops nor checks. `name` is the
   source text of the latest access. */
void track_step(struct track *track, location_id location, bool is_in_model, string_id name);
/* The offset or size that the step would have to fix, or none. */
term_id track_open_operand(struct track *track, const struct operation *operation);

/* solution.c. On ANSWER_SATISFIABLE fills the scenario; on ANSWER_UNSATISFIABLE gives the latest
   decision that is to blame, or 0. */
enum answer track_solve(struct track *track, struct smt *smt, struct scenario *scenario,
                        uint32_t *decision);

static inline term_id track_word(struct track *track, uint64_t value)
{
    return term_constant(track->terms, track->unit->header.pointer_bits, value);
}

#endif
