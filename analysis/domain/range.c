#include "analysis/domain/range.h"

#include <string.h>

static const struct half empty_half = {1, 0, 0};

wide_bits wide_gcd(wide_bits left, wide_bits right)
{
    if (left == 1 || right == 1)
        return 1;
    while (right) {
        wide_bits rest = (left | right) >> 64 ? left % right : (uint64_t)left % (uint64_t)right;
        left = right;
        right = rest;
    }
    return left;
}

wide_signed wide_floor_divide(wide_signed dividend, wide_signed divisor)
{
    return divisor == 1 ? dividend : dividend / divisor - (dividend % divisor < 0);
}

static uint64_t distance(uint64_t left, uint64_t right)
{
    return left > right ? left - right : right - left;
}

static struct half half_of(uint64_t low, uint64_t high, uint64_t stride)
{
    return (struct half){low, high, low == high ? 0 : stride};
}

static struct half whole_half(uint32_t width, int sign)
{
    uint64_t size = (uint64_t)1 << (width - 1);
    return half_of(sign * size, sign * size + (size - 1), 1);
}

static struct half half_join(struct half left, struct half right)
{
    if (half_is_empty(&left) || half_is_empty(&right))
        return half_is_empty(&left) ? right : left;
    wide_bits stride = wide_gcd(wide_gcd(left.stride, right.stride), distance(left.low, right.low));
    return half_of(MIN(left.low, right.low), MAX(left.high, right.high), (uint64_t)stride);
}

/* The values from `low` to `high` that differ from `anchor` by a multiple of `stride`. */
static struct half aligned(wide_signed low, wide_signed high, wide_signed anchor,
                           wide_signed stride)
{
    if (stride > 1) {
        low = anchor - wide_floor_divide(anchor - low, stride) * stride;
        high = anchor + wide_floor_divide(high - anchor, stride) * stride;
    }
    return low > high ? empty_half : half_of((uint64_t)low, (uint64_t)high, (uint64_t)stride);
}

static struct half half_clip(struct half half, wide_signed low, wide_signed high)
{
    return aligned(MAX(low, half.low), MIN(high, half.high), half.low, half.stride);
}

static struct half half_meet(struct half left, struct half right)
{
    if (half_is_empty(&left) || half_is_empty(&right))
        return empty_half;
    uint64_t common = (uint64_t)wide_gcd(left.stride, right.stride);
    if (common > 1 && distance(left.low, right.low) % common)
        return empty_half;
    if (common == left.stride)
        return half_clip(right, left.low, left.high);
    return half_clip(left, right.low, right.high);
}

static bool half_covers(struct half big, struct half small)
{
    if (half_is_empty(&small))
        return true;
    if (small.low < big.low || small.high > big.high)
        return false;
    return big.stride <= 1 ||
           (small.stride % big.stride == 0 && (small.low - big.low) % big.stride == 0);
}

struct range range_full(uint32_t width)
{
    width = MIN(width, RANGE_WIDEST);
    return (struct range){{whole_half(width, 0), whole_half(width, 1)}, width};
}

struct range range_constant(uint32_t width, wide_bits value)
{
    if (width > RANGE_WIDEST)
        return range_full(width);
    struct range range = range_empty(width);
    uint64_t bits = (uint64_t)(value & wide_mask(width));
    range.halves[bits >> (width - 1)] = half_of(bits, bits, 0);
    return range;
}

struct range range_truth(bool may_be_false, bool may_be_true)
{
    return (struct range){
        {may_be_false ? half_of(0, 0, 0) : empty_half, may_be_true ? half_of(1, 1, 0) : empty_half},
        1};
}

struct range range_between(uint32_t width, wide_signed low, wide_signed high)
{
    struct range range = range_empty(width);
    range_include(&range, (struct progression){low, high, 1});
    return range;
}

void range_include(struct range *range, struct progression values)
{
    if (values.low > values.high)
        return;
    wide_bits period = (wide_bits)1 << range->width;
    wide_bits length = (wide_bits)values.high - (wide_bits)values.low;
    wide_bits stride = length && values.stride ? values.stride : 1;
    wide_bits start = (wide_bits)values.low & (period - 1);
    if (length >= period) {
        /* Only the factors of two in a stride survive a full turn. */
        stride = MIN(stride & -stride, period);
        start %= stride;
        length = period - 1 - start;
    }
    wide_signed size = (wide_signed)(period / 2);
    wide_signed low = (wide_signed)start;
    wide_signed high = (wide_signed)(start + length);
    stride = MIN(stride, period);
    for (int turn = low >= size; turn * size <= high; turn++) {
        wide_signed shift = turn / 2 * (wide_signed)period;
        struct half part =
            aligned(MAX(low, turn * size) - shift, MIN(high, (turn + 1) * size - 1) - shift,
                    low - shift, (wide_signed)stride);
        range->halves[turn % 2] = half_join(range->halves[turn % 2], part);
    }
}

static wide_signed reading_shift(const struct range *range, int sign, bool is_signed)
{
    return is_signed && sign ? (wide_signed)1 << range->width : 0;
}

uint32_t range_read(const struct range *range, bool is_signed, struct progression pieces[2])
{
    uint32_t count = 0;
    for (int index = 0; index < 2; index++) {
        int sign = index ^ is_signed;
        const struct half *half = &range->halves[sign];
        wide_signed shift = reading_shift(range, sign, is_signed);
        if (!half_is_empty(half))
            pieces[count++] =
                (struct progression){half->low - shift, half->high - shift, half->stride};
    }
    return count;
}

struct progression range_hull(const struct range *range, bool is_signed)
{
    struct progression pieces[2] = {0};
    if (range_read(range, is_signed, pieces) < 2)
        return pieces[0];
    wide_bits stride = wide_gcd(pieces[0].stride, pieces[1].stride);
    return (struct progression){pieces[0].low, pieces[1].high,
                                wide_gcd(stride, (wide_bits)(pieces[1].low - pieces[0].low))};
}

bool range_is_constant(const struct range *range, uint64_t *value)
{
    int sign = half_is_empty(&range->halves[0]);
    *value = range->halves[sign].low;
    return half_is_empty(&range->halves[!sign]) && *value == range->halves[sign].high;
}

bool range_contains(const struct range *range, uint64_t value)
{
    return half_covers(range->halves[value >> (range->width - 1)], half_of(value, value, 0));
}

bool range_equal(const struct range *left, const struct range *right)
{
    return memcmp(left, right, sizeof *left) == 0;
}

bool range_covers(const struct range *big, const struct range *small)
{
    return half_covers(big->halves[0], small->halves[0]) &&
           half_covers(big->halves[1], small->halves[1]);
}

struct range range_join(const struct range *left, const struct range *right)
{
    return (struct range){{half_join(left->halves[0], right->halves[0]),
                           half_join(left->halves[1], right->halves[1])},
                          left->width};
}

struct range range_meet(const struct range *left, const struct range *right)
{
    return (struct range){{half_meet(left->halves[0], right->halves[0]),
                           half_meet(left->halves[1], right->halves[1])},
                          left->width};
}

struct range range_clip(const struct range *range, bool is_signed, wide_signed low,
                        wide_signed high)
{
    struct range result = *range;
    for (int sign = 0; sign < 2; sign++) {
        wide_signed shift = reading_shift(range, sign, is_signed);
        result.halves[sign] = half_clip(range->halves[sign], low + shift, high + shift);
    }
    return result;
}

struct range range_without(const struct range *range, uint64_t value)
{
    struct range result = *range;
    struct half *half = &result.halves[value >> (range->width - 1)];
    if (half->low == value)
        *half = half_clip(*half, (wide_signed)value + 1, half->high);
    else if (half->high == value)
        *half = half_clip(*half, half->low, (wide_signed)value - 1);
    return result;
}

static struct half half_widen(struct half last, struct half next, struct half limits,
                              const GArray *thresholds)
{
    struct half both = half_join(last, next);
    if (half_is_empty(&last))
        return both;
    for (guint index = 0; thresholds && index < thresholds->len; index++) {
        uint64_t threshold = g_array_index(thresholds, uint64_t, index);
        if (threshold <= both.low)
            limits.low = MAX(limits.low, threshold);
        if (threshold >= both.high)
            limits.high = MIN(limits.high, threshold);
    }
    return aligned(both.low < last.low ? limits.low : both.low,
                   both.high > last.high ? limits.high : both.high, both.low, both.stride);
}

struct range range_widen(const struct range *last, const struct range *next,
                         const GArray *thresholds)
{
    struct range result = *last;
    for (int sign = 0; sign < 2; sign++)
        result.halves[sign] = half_widen(last->halves[sign], next->halves[sign],
                                         whole_half(last->width, sign), thresholds);
    return result;
}
