/* What the library models are written in. analysis/prepare/primitives.c turns each of these calls
   into operations; docs/library.md says how to add a model.

   A model of NAME is called iso_NAME, posix_NAME or, for __builtin_NAME, builtin_NAME. It includes
   no header of the C library, and never calls itself. */
#ifndef VOUCH_LIBRARY_PRIMITIVES_H
#define VOUCH_LIBRARY_PRIMITIVES_H

#include <stdbool.h>
#include <stddef.h>

/* As enum origin and enum rounding in analysis/cfa/operation.h. These must be passed as constants.
 */
enum source {
    FROM_INPUT = 0,     /* every value can happen, so a failure is the program's fault */
    FROM_OUTSIDE = 2,   /* it depends on the environment: a failure is conditional */
    FROM_UNMODELLED = 5 /* it is not computed: a failure is unknown */
};

enum direction {
    TO_NEAREST_EVEN,
    TO_NEAREST_AWAY,
    TO_ABOVE,
    TO_BELOW,
    TO_ZERO
};

/* A model's own reads and writes are checked. These three are not. */
void __vouch_copy(void *target, const void *source, size_t size);
void __vouch_fill(void *target, unsigned char byte, size_t size);
void __vouch_scramble(void *target, size_t size, enum source source);

void *__vouch_heap(size_t size);
void *__vouch_zeroed_heap(size_t size);
void *__vouch_stack(size_t size);
void *__vouch_unaligned_stack(size_t size);
void __vouch_release(void *block);
size_t __vouch_remaining(const void *pointer);
bool __vouch_same_object(const void *first, const void *second);
bool __vouch_allocation_fails(void);
bool __vouch_memory_is_bounded(void);
bool __vouch_reads_errno(void);
/* Unlike a branch or an assumption, this does not make the rest of the run depend on them. */
size_t __vouch_smaller(size_t first, size_t second);

/* Each is reported at the user's call. No bytes are valid anywhere. */
void __vouch_check_read(const void *source, size_t size);
void __vouch_check_write(void *target, size_t size);
void __vouch_check_free(void *block);
void __vouch_check_apart(bool holds, const void *target, const void *source);
void __vouch_check_divisor(bool holds, long long dividend, long long divisor);
void __vouch_check_fits(bool holds);

void __vouch_assume(bool holds);
/* Runs the program's main function, and exits. */
void __vouch_main(int count, char **arguments, char **environment);

/* A declared input that messages show as what the user's call returned. */
int __vouch_result_int(void);
long __vouch_result_long(void);

bool __vouch_any_bool(enum source source);
int __vouch_any_int(enum source source);
long __vouch_any_long(enum source source);
long long __vouch_any_long_long(enum source source);
size_t __vouch_any_size(enum source source);
float __vouch_any_float(enum source source);
double __vouch_any_double(enum source source);
void *__vouch_any_pointer(enum source source);

unsigned __vouch_reinterpret_float(float value);
unsigned long long __vouch_reinterpret_double(double value);
float __vouch_reinterpret_as_float(unsigned bits);
double __vouch_reinterpret_as_double(unsigned long long bits);
float __vouch_square_root_float(float value);
double __vouch_square_root_double(double value);
float __vouch_round_float(float value, enum direction direction);
double __vouch_round_double(double value, enum direction direction);

#endif
