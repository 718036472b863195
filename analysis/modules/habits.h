/* What each function does to static state and to what its parameters point to, callees included.
   It only decides which call sequences are sensible, so it may be coarse: sets of fields are bit
   masks in which two fields may share a bit. */
#ifndef VOUCH_MODULES_HABITS_H
#define VOUCH_MODULES_HABITS_H

#include "analysis/cfa/unit.h"

enum {
    FOLLOWED_PARAMETERS = 8
};

struct field_use {
    uint64_t written;
    uint64_t needed; /* read before the function has written them */
};

struct habit {
    GArray *locations; /* of location_id, in reverse postorder */
    struct field_use statics, pointees[FOLLOWED_PARAMETERS];
    uint64_t written_members; /* through any pointer but to a local */
    bool allocates, frees;
};

struct habits {
    const struct unit *unit;
    struct habit *of_function;
    /* Chains of locations: those that assign each variable, and those that call each function. */
    location_id *first_assignment, *next_assignment, *first_call, *next_call;
    uint8_t *parameter_number; /* by variable: its index plus 1, or 0 */
};

struct habits *habits_new(const struct unit *unit);
void habits_free(struct habits *habits);

/* Works it out when first asked. The chains cover the functions so far. */
const struct habit *habit_of(struct habits *habits, function_id function);

/* Where a pointer comes from, as far as single assignments tell. */
struct anchor {
    enum {
        ANCHOR_UNKNOWN,
        ANCHOR_LOCAL,
        ANCHOR_FOREIGN, /* a constant object, or one that other units can name */
        ANCHOR_STATIC,
        ANCHOR_PARAMETER
    } kind;
    uint32_t index;  /* of the object or the parameter */
    uint64_t offset; /* the constant part */
};

struct anchor anchor_of(const struct habits *habits, variable_id pointer);

static inline uint64_t field_bit(uint64_t number)
{
    return (uint64_t)1 << number % 64;
}

static inline uint64_t member_bit(uint64_t offset)
{
    return field_bit(offset / 4);
}

/* Objects count down from the top, so that few share a bit with a variable. */
static inline uint64_t static_object_bit(object_id object)
{
    return field_bit(63 - object % 64);
}

#endif
