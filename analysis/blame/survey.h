/* The survey goes once through each function, in the order of its blocks. At a loop's head it
   forgets what the loop changes. It goes through a callee again where the arguments have samples.
   Not for use outside this folder. */
#ifndef VOUCH_BLAME_SURVEY_H
#define VOUCH_BLAME_SURVEY_H

#include "analysis/blame/knowledge.h"

enum {
    TESTED_PARAMETERS = 3
};

/* The limits that a function's guards set on a parameter, on every way to one kind of result. */
struct limits {
    struct sample low, high;
};

/* What a call does, as far as its caller is to blame. */
struct outcome {
    struct estimate result;
    struct limits limits[2][TESTED_PARAMETERS]; /* when the result is 0, and when it is not */
    bool may_be[2];
    uint32_t frees; /* a bit for each of the first parameters */
    uint32_t effects;
    bool returns, has_open_checks;
    bool has_direct_return; /* one without a call of outside code before it */
};

struct profile {
    GArray *locals; /* of variable_id: those that it assigns */
    GArray *named;  /* those of them that are no temporaries */
    uint32_t slot_count;
    struct outcome outcome; /* for unknown arguments */
    bool is_active, has_outcome;
};

struct surveyor {
    const struct unit *unit;
    struct shapes *shapes;
    const bool *is_open;
    GArray *suspects;
    GHashTable *reported; /* a set of hashes of suspects */
    GHashTable *outcomes; /* by a hash of callee and arguments, for calls that gave no suspect */
    struct profile *profiles;
    uint32_t *slot_of;                /* by variable: 1 + its slot, or 0 */
    const struct estimate **value_of; /* by variable, for those without a slot */
    struct pool pool, constants;
    int64_t allowance;   /* operations that may still be gone through again */
    object_id allocated; /* the latest site on the heap */
};

/* `index < length` has held since the start of `block`. */
struct length_guard {
    struct sum index;
    uint32_t block, length;
    location_id test;
};

struct buffer_read {
    struct suspect suspect;
    struct sum index; /* of the last byte */
    uint32_t block;
    bool follows_index; /* nothing else of the caller's went into it */
};

struct own_block {
    const struct estimate *pointer;
    location_id call;
    check_id leak_check;
};

/* Some path has written those bytes of an object that the function made. */
struct own_write {
    uint64_t object;
    int64_t from, to;
};

/* One pass through one function. */
struct visit {
    struct surveyor *surveyor;
    struct visit *caller; /* NULL when the arguments are unknown */
    function_id function;
    const struct shape *shape;
    const struct estimate **arguments;
    struct knowledge **arriving, *now;
    uint32_t block, depth, shortcuts;
    location_id location;
    struct outcome outcome;
    uint32_t kept;                            /* the parameters that some return has not freed */
    GArray *guards, *reads, *blocks, *writes; /* of the four above, or NULL */
};

/* survey.c */
struct outcome survey_visit(struct surveyor *surveyor, function_id function, struct visit *caller,
                            const struct estimate **arguments);

/* survey_steps.c. False when no run goes on from the operation. */
bool survey_step(struct visit *visit, const struct operation *operation);
const struct estimate *survey_read(struct visit *visit, variable_id variable);
/* A copy in which samples from literals have the visit's location as their origin. */
struct estimate *survey_sign(struct visit *visit, const struct estimate *value);
void survey_write(struct visit *visit, variable_id variable, const struct estimate *value);
void survey_release(struct visit *visit, const struct estimate *pointer);

/* survey_calls.c. False when the call never returns. */
bool survey_call(struct visit *visit, const struct operation *call);
void survey_return(struct visit *visit, const struct operation *operation);
const struct outcome *survey_alone(struct surveyor *surveyor, function_id function);

/* survey_checks.c. False when no run gets past the check. */
bool survey_check(struct visit *visit, const struct operation *operation);
struct suspect survey_suspect(struct visit *visit, check_id check, enum basis basis,
                              location_id origin);
void survey_report(struct surveyor *surveyor, const struct suspect *suspect);

static inline struct visit *survey_outermost(struct visit *visit)
{
    while (visit->caller)
        visit = visit->caller;
    return visit;
}

/* survey_lengths.c */
void survey_note_read(struct visit *visit, const struct operation *check);
void survey_note_guard(struct visit *visit, const struct estimate *condition, bool holds,
                       uint32_t block);
void survey_judge_reads(struct visit *visit);

/* survey_objects.c. A size of 0 stands for any. */
void survey_note_write(struct visit *visit, const struct estimate *pointer, uint64_t size);
bool survey_is_unwritten(const struct visit *visit, const struct estimate *pointer);
/* The pointer is stored or handed on. */
void survey_give_away(struct visit *visit, const struct estimate *pointer);
void survey_judge_leaks(struct visit *visit, const struct estimate *result);

static inline void append_to(GArray **array, const void *element, size_t size)
{
    if (!*array)
        *array = g_array_new(FALSE, FALSE, (guint)size);
    g_array_append_vals(*array, element, 1);
}

#endif
