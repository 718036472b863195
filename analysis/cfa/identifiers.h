/* The indices and small records that a unit's tables share. */
#ifndef VOUCH_CFA_IDENTIFIERS_H
#define VOUCH_CFA_IDENTIFIERS_H

#include <stdint.h>

typedef uint32_t string_id;
typedef uint32_t type_id;
typedef uint32_t variable_id;
typedef uint32_t object_id;
typedef uint32_t function_id;
typedef uint32_t location_id;
typedef uint32_t check_id;

/* The bits of any scalar, zero-extended. */
__extension__ typedef unsigned __int128 wide_bits;
__extension__ typedef __int128 wide_signed;

/* Consecutive records of another table. */
struct span {
    uint32_t first, count;
};

/* Lines and columns count from 1, columns in bytes; line 0 is nowhere. Code that comes from a macro
   stands where the outermost macro is used, unless it was written in that use's arguments. */
struct position {
    string_id file;
    uint32_t line, column;
};

static inline wide_bits wide_mask(uint32_t bits)
{
    return bits >= 128 ? ~(wide_bits)0 : ((wide_bits)1 << bits) - 1;
}

static inline wide_signed wide_sign_extend(wide_bits value, uint32_t bits)
{
    return (wide_signed)(value << (128 - bits)) >> (128 - bits);
}

/* Visits every record of a unit's table but the blank one. */
#define FOR_EACH_ID(index, table) for (uint32_t index = 1; index < (table)->len; index++)

/* Visits every element of a GArray by pointer. The body must not grow that array. */
#define FOR_EACH(type, item, array)                                                                \
    for (type *item = (type *)(void *)(array)->data;                                               \
         item && item < (type *)(void *)(array)->data + (array)->len; item++)

#endif
