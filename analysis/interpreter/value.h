/* A scalar during a run: its bits, the instance it points into, and what it depends on. */
#ifndef VOUCH_INTERPRETER_VALUE_H
#define VOUCH_INTERPRETER_VALUE_H

#include "analysis/cfa/unit.h"

/* Indexes the table of instances, which starts with the unit's objects. 0 is none. */
typedef uint32_t instance_id;

/* Flags above the location of an operation to blame; 0 is clean. */
typedef uint32_t taint;

#define TAINT_UNMODELLED (1U << 31)
#define TAINT_OUTSIDE (1U << 30)
/* Computed from an address. Unlike the others it wears off when the value is a pointer again. */
#define TAINT_LAYOUT (1U << 29)
/* Relates a tainted value to a clean variable, so that assuming it restricts that variable. */
#define TAINT_RELATES (1U << 28)
#define TAINT_CULPRIT (TAINT_RELATES - 1)

/* A pointer's bits are its address, so memory holds what a real machine's would. An integer with an
   instance is that instance's address plus a fixed amount; with TAINT_LAYOUT the instance is only
   a hint at where the bits came from. */
struct value {
    uint64_t low;
    union {
        struct {
            instance_id instance;
            taint taint;
        };
        uint64_t shadow; /* 0 for a clean number */
    };
    uint64_t high; /* stays 0 in a variable of up to 64 bits */
};

static inline wide_bits value_bits(struct value value)
{
    return (wide_bits)value.high << 64 | value.low;
}

static inline struct value value_of(wide_bits bits, instance_id instance, taint mark)
{
    return (struct value){
        .low = (uint64_t)bits, .high = (uint64_t)(bits >> 64), .instance = instance, .taint = mark};
}

/* The order of the flags makes the gravest taint supply the culprit. */
static inline taint taint_join(taint first, taint second)
{
    return MAX(first, second) | ((first | second) & ~TAINT_CULPRIT);
}

static inline taint taint_without_layout(taint mark)
{
    return mark & (TAINT_UNMODELLED | TAINT_OUTSIDE) ? mark & ~TAINT_LAYOUT : 0;
}

/* What an integer depends on when it is used as a number at `location`. */
static inline taint number_taint(struct value value, location_id location)
{
    taint mark = value.instance ? taint_join(value.taint, TAINT_LAYOUT | location) : value.taint;
    return mark & TAINT_LAYOUT ? mark | TAINT_UNMODELLED : mark;
}

#endif
