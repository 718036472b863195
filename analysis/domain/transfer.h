/* What each operator does to ranges, in both directions. The operator is neither a leaf nor a
   choice nor about arrays; neither it nor an operand is wider than 64 bits; no range is empty. */
#ifndef VOUCH_DOMAIN_TRANSFER_H
#define VOUCH_DOMAIN_TRANSFER_H

#include "analysis/domain/range.h"

/* Law: holds the operator's value on any values of the operands. */
struct range range_forward(const struct terms *terms, const struct term *node,
                           const struct range operands[2]);

/* Shrinks the operands. Law: keeps any values on which the operator's value lies in `result`. */
void range_backward(const struct term *node, const struct range *result, struct range operands[2]);

/* `op` is TERM_ADD, TERM_SUBTRACT or TERM_MULTIPLY. */
struct range range_wrapping(enum term_operator op, const struct range *left,
                            const struct range *right);

/* For a TERM_*_FITS: the operation that it tests, and those of its results that fit. */
enum term_operator fits_operation(const struct term *node);
struct range range_fitting(const struct term *node, const struct range operands[2]);
bool range_may_overflow(enum term_operator op, bool is_signed, const struct range operands[2]);

/* Extends or truncates. */
struct range range_resize(const struct range *range, uint32_t width, bool is_signed);
struct range range_extract(const struct range *range, uint32_t low, uint32_t width);

/* The two directions for the TERM_FLOAT_* operators. */
struct range float_forward(const struct terms *terms, const struct term *node,
                           const struct range operands[2]);
void float_backward(const struct term *node, const struct range *result, struct range operands[2]);

static inline uint64_t float_infinity(uint32_t width)
{
    return width == 32 ? UINT64_C(0xff) << 23 : UINT64_C(0x7ff) << 52;
}

#endif
