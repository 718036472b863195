/* What the survey knows of a value. An estimate bounds nothing: it holds samples, which are values
   that this code would be to blame for. It may be wrong either way, since a search confirms each
   suspect. Estimates are shared, and live until the pool is emptied. */
#ifndef VOUCH_BLAME_ESTIMATE_H
#define VOUCH_BLAME_ESTIMATE_H

#include "analysis/blame/suspect.h"

struct sample {
    int64_t value; /* extended as its type says */
    location_id origin;
    int16_t delta;
    uint8_t basis; /* BASIS_NONE when there is no sample */
    bool is_joint; /* see struct suspect, also for `delta` */
};

enum fault {
    FAULT_NULL,
    FAULT_FREED
};

enum value_source {
    SOURCE_ARGUMENT = 1 << 0, /* a scalar one */
    SOURCE_OUTSIDE = 1 << 1,  /* memory, a global, a pointer argument, outside code */
    SOURCE_BUFFER = 1 << 2,   /* a byte of a parameter that points to unsigned char */
    SOURCE_STEERED = 1 << 3,  /* a branch on one of the last two chose it */
    SOURCE_COUNTER = 1 << 4,  /* a loop changes it */
    SOURCE_INDEX = 1 << 5,    /* a variable that was found less than a parameter */
    SOURCE_FORMULA = 1 << 6,  /* more than sums and comparisons */
    SOURCE_RESULT = 1 << 7,   /* such a formula, kept in a variable or returned */
    SOURCE_INPUT = 1 << 8,    /* a declared one */
};

/* A value is some unknown `atom` plus `offset`. Atoms are hashes that add and scale as the values
   do, so equal atoms mean a constant difference. A constant's atom is 0. */
struct sum {
    uint64_t atom;
    int64_t offset;
};

struct estimate {
    struct sum sum;
    struct sample low, high; /* of a pointer with an extent: offsets */
    struct sample fault;     /* of a pointer: an enum fault */
    uint64_t extent;         /* the size of a pointer's object, or 0 */
    uint64_t object;         /* the atom of its start, if the function made it */
    struct sum end;          /* of that object; its atom is 0 when that is not known */
    /* How a truth value came about: the operation at `test`, on these. For a call they
       are an argument, as it is when the result is false and when it is true. */
    const struct estimate *left, *right;
    location_id test;
    uint16_t sources;
    uint8_t bits;
    uint8_t buffer; /* 1 + the index of the parameter that it points into, or 0 */
    bool is_signed, is_pointer;
    bool is_exact;      /* `low` is the only value */
    bool is_sure_fault; /* `fault` holds on every path */
    bool is_not_null, is_literal;
    bool is_own_counter; /* a loop changes it, from a constant */
};

struct pool {
    GPtrArray *chunks;
    size_t used;
    uint64_t atoms;
};

void pool_clear(struct pool *pool);
struct estimate *pool_copy(struct pool *pool, const struct estimate *model);
uint64_t pool_atom(struct pool *pool);
uint64_t atom_mix(uint64_t first, uint64_t second);

struct estimate *estimate_unknown(struct pool *pool, const struct type *type, uint16_t sources);
struct estimate *estimate_constant(struct pool *pool, const struct unit *unit,
                                   variable_id constant);
/* The result of the operation at `location`, which is from OP_ADD to OP_SAME_OBJECT. */
struct estimate *estimate_apply(struct pool *pool, const struct unit *unit, location_id location,
                                const struct estimate *first, const struct estimate *second);
/* Whether `size` bytes at the pointer are valid; without a size, whether it may be freed. */
struct estimate *estimate_validity(struct pool *pool, const struct estimate *pointer,
                                   const struct estimate *size);
/* `value`, with what `known` says of their common atom. */
const struct estimate *estimate_inform(struct pool *pool, const struct estimate *value,
                                       const struct estimate *known);

/* Makes it an unknown of its own, unrelated to every other. */
void estimate_renew(struct pool *pool, struct estimate *value);

/* Why a path into a join may not count: see "Who is to blame" in docs/guide.md. */
enum excuse {
    EXCUSE_DETOUR = 1 << 0, /* it called outside code, or missed every case of a switch */
    EXCUSE_LOOP = 1 << 1,   /* it left a loop */
};

/* Either value. The result has the sum of the first. */
struct estimate *estimate_join(struct pool *pool, const struct estimate *sides[2],
                               const uint32_t excuses[2]);

static inline bool estimate_has_samples(const struct estimate *value)
{
    return value->low.basis || value->high.basis || value->fault.basis;
}

static inline bool estimate_is_null(const struct estimate *value)
{
    return value->is_sure_fault && value->fault.value == FAULT_NULL;
}

static inline bool is_less(const struct estimate *like, int64_t first, int64_t second)
{
    return like->is_signed ? first < second : (uint64_t)first < (uint64_t)second;
}

static inline int64_t wrap_like(const struct estimate *like, uint64_t value)
{
    uint32_t unused = 64 - CLAMP(like->bits, 1, 64);
    return like->is_signed ? (int64_t)(value << unused) >> unused
                           : (int64_t)(value << unused >> unused);
}

static inline bool sums_agree(struct sum first, struct sum second)
{
    return first.atom == second.atom && first.offset == second.offset;
}

static inline int64_t wrapping_add(int64_t first, int64_t second)
{
    return (int64_t)((uint64_t)first + (uint64_t)second);
}

static inline int64_t wrapping_subtract(int64_t first, int64_t second)
{
    return (int64_t)((uint64_t)first - (uint64_t)second);
}

#endif
