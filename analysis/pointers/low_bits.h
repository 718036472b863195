/* What is known of a number's lowest bits. Wrapping keeps them, so offsets are described this way.
 */
#ifndef VOUCH_POINTERS_LOW_BITS_H
#define VOUCH_POINTERS_LOW_BITS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    ALL_BITS = 64
};

/* The bits of `value` above the known ones are 0. A zeroed one knows nothing. */
struct low_bits {
    uint64_t value;
    uint32_t known; /* ALL_BITS when the number is exactly `value` */
};

static inline uint64_t low_mask(uint32_t bits)
{
    return bits >= ALL_BITS ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

static inline struct low_bits low_bits_of(uint64_t value, uint32_t known, uint32_t width)
{
    known = MIN(known, ALL_BITS - (width > ALL_BITS));
    return (struct low_bits){value & low_mask(MIN(known, width)),
                             known >= width ? ALL_BITS : known};
}

static inline bool low_bits_are_exact(struct low_bits bits)
{
    return bits.known == ALL_BITS;
}

/* How many of the lowest bits are known to be 0. */
static inline uint32_t low_bits_zeros(struct low_bits bits)
{
    return bits.value ? (uint32_t)__builtin_ctzll(bits.value) : bits.known;
}

static inline struct low_bits low_bits_join(struct low_bits left, struct low_bits right)
{
    struct low_bits difference = {left.value ^ right.value, ALL_BITS};
    return low_bits_of(left.value, MIN(MIN(left.known, right.known), low_bits_zeros(difference)),
                       ALL_BITS);
}

static inline struct low_bits low_bits_add(struct low_bits left, struct low_bits right,
                                           uint32_t width)
{
    return low_bits_of(left.value + right.value, MIN(left.known, right.known), width);
}

static inline struct low_bits low_bits_subtract(struct low_bits left, struct low_bits right,
                                                uint32_t width)
{
    return low_bits_of(left.value - right.value, MIN(left.known, right.known), width);
}

static inline struct low_bits low_bits_multiply(struct low_bits left, struct low_bits right,
                                                uint32_t width)
{
    uint32_t known = MIN(left.known + low_bits_zeros(right), right.known + low_bits_zeros(left));
    return low_bits_of(left.value * right.value, known, width);
}

/* Whether two ranges of bytes, each given by its start and size, may share one. */
static inline bool low_bits_overlap(struct low_bits left, uint64_t left_size, struct low_bits right,
                                    uint64_t right_size)
{
    uint64_t mask = low_mask(MIN(left.known, right.known));
    return ((right.value - left.value) & mask) < left_size ||
           ((left.value - right.value) & mask) < right_size;
}

#endif
