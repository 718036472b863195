/* The library models with primitives that run natively, for one test program to include. */
#ifndef VOUCH_TESTS_NATIVE_LIBRARY_H
#define VOUCH_TESTS_NATIVE_LIBRARY_H

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "library/primitives.h"

/* What every choice yields, and whether a check or an assumption has failed. */
static struct {
    long long integer;
    double real;
    bool has_failed, is_discarded;
} native;

#define REINTERPRET(from, to, value)                                                               \
    ((union {                                                                                      \
        from source;                                                                               \
        to target;                                                                                 \
    }){value})                                                                                     \
        .target

static double round_towards(double value, enum direction direction)
{
    double (*const functions[])(double) = {nearbyint, round, ceil, floor, trunc};
    return functions[direction](value);
}

#define __vouch_copy memmove
#define __vouch_fill memset
#define __vouch_scramble(target, size, source) memset(target, '?', size)
#define __vouch_heap malloc
#define __vouch_zeroed_heap(size) calloc(1, size)
#define __vouch_stack __builtin_alloca
#define __vouch_unaligned_stack __builtin_alloca
#define __vouch_release free
#define __vouch_remaining malloc_usable_size
#define __vouch_same_object(first, second) true
#define __vouch_allocation_fails() false
#define __vouch_memory_is_bounded() true
#define __vouch_smaller(first, second) ((first) < (second) ? (first) : (second))
#define __vouch_reads_errno() true
#define __vouch_check_read(source, size) ((void)(source), (void)(size))
#define __vouch_check_write(target, size) (void)(size)
#define __vouch_check_free(block) (void)(block)
#define __vouch_check_fits(holds) (native.has_failed |= !(holds))
#define __vouch_check_apart(holds, target, source) __vouch_check_fits(holds)
#define __vouch_check_divisor(holds, dividend, divisor) __vouch_check_fits(holds)
#define __vouch_assume(holds) (native.is_discarded |= !(holds))
#define __vouch_result_int() ((int)native.integer)
#define __vouch_result_long() ((long)native.integer)
#define __vouch_any_bool(source) (native.integer != 0)
#define __vouch_any_int(source) ((int)native.integer)
#define __vouch_any_long(source) ((long)native.integer)
#define __vouch_any_long_long(source) native.integer
#define __vouch_any_size(source) ((size_t)native.integer)
#define __vouch_any_float(source) ((float)native.real)
#define __vouch_any_double(source) native.real
#define __vouch_any_pointer(source) NULL
#define __vouch_reinterpret_float(value) REINTERPRET(float, unsigned, value)
#define __vouch_reinterpret_double(value) REINTERPRET(double, unsigned long long, value)
#define __vouch_reinterpret_as_float(bits) REINTERPRET(unsigned, float, bits)
#define __vouch_reinterpret_as_double(bits) REINTERPRET(unsigned long long, double, bits)
#define __vouch_square_root_float sqrtf
#define __vouch_square_root_double sqrt
#define __vouch_round_float(value, direction) ((float)round_towards(value, direction))
#define __vouch_round_double round_towards

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "library/allocation.c"
#include "library/bits.c"
#include "library/ctype.c"
#include "library/input.c"
#include "library/math.c"
#include "library/numbers.c"
#include "library/output.c"
#include "library/search.c"
#include "library/sorting.c"
#include "library/string.c"
/* NOLINTEND(bugprone-suspicious-include) */

#endif
