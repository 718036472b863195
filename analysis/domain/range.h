/* Intervals with congruences on machine integers. A range is a set of bit patterns: an arithmetic
   progression of those whose sign bit is clear, and another of those where it is set. So it serves
   the signed and the unsigned reading alike, and floats too, whose magnitudes are ordered as their
   bits are. Of a value wider than 64 bits nothing is ever known. */
#ifndef VOUCH_DOMAIN_RANGE_H
#define VOUCH_DOMAIN_RANGE_H

#include "analysis/term/term.h"

enum {
    RANGE_WIDEST = 64
};

/* Equal sets have equal bytes: an empty half is {1, 0, 0}, and a single value has stride 0. */
struct half {
    uint64_t low, high, stride;
};

struct range {
    struct half halves[2];
    uint64_t width;
};

/* The integers low, low + stride, ... up to high. */
struct progression {
    wide_signed low, high;
    wide_bits stride;
};

static inline bool half_is_empty(const struct half *half)
{
    return half->low > half->high;
}

static inline bool range_is_empty(const struct range *range)
{
    return half_is_empty(&range->halves[0]) && half_is_empty(&range->halves[1]);
}

static inline struct range range_empty(uint32_t width)
{
    return (struct range){{{1, 0, 0}, {1, 0, 0}}, MIN(width, RANGE_WIDEST)};
}

/* The least and the greatest value of a type of at most 127 bits. */
static inline wide_signed type_least(uint32_t width, bool is_signed)
{
    return is_signed ? -((wide_signed)1 << (width - 1)) : 0;
}

static inline wide_signed type_greatest(uint32_t width, bool is_signed)
{
    return (wide_signed)wide_mask(width - is_signed);
}

static inline wide_bits wide_magnitude(wide_signed value)
{
    return value < 0 ? -(wide_bits)value : (wide_bits)value;
}

wide_bits wide_gcd(wide_bits left, wide_bits right);
/* The divisor is positive. */
wide_signed wide_floor_divide(wide_signed dividend, wide_signed divisor);

struct range range_full(uint32_t width);
struct range range_constant(uint32_t width, wide_bits value);
struct range range_truth(bool may_be_false, bool may_be_true);
/* The integers from `low` to `high`, wrapped. */
struct range range_between(uint32_t width, wide_signed low, wide_signed high);

/* Adds the integers of the progression, wrapped to the range's width. */
void range_include(struct range *range, struct progression values);

/* The halves that are not empty, as numbers and ascending; returns how many. */
uint32_t range_read(const struct range *range, bool is_signed, struct progression pieces[2]);
/* One progression that holds them all. The range is not empty. */
struct progression range_hull(const struct range *range, bool is_signed);

bool range_is_constant(const struct range *range, uint64_t *value);
bool range_contains(const struct range *range, uint64_t value);
bool range_equal(const struct range *left, const struct range *right);
bool range_covers(const struct range *big, const struct range *small);

struct range range_join(const struct range *left, const struct range *right);
/* Holds all that both hold, and nothing outside `left`. */
struct range range_meet(const struct range *left, const struct range *right);
/* Keeps the values whose reading lies from `low` to `high`. */
struct range range_clip(const struct range *range, bool is_signed, wide_signed low,
                        wide_signed high);
struct range range_without(const struct range *range, uint64_t value);

/* Covers both. A bound that `next` moves goes on to the nearest of the bit patterns in
   `thresholds`, an array of uint64_t or NULL, or else to the end of its half. */
struct range range_widen(const struct range *last, const struct range *next,
                         const GArray *thresholds);

#endif
