/* Symbolic values. A form is a sum of multiples of atoms, plus a constant, over the mathematical
   integers. A pointer is a form with one pointer atom, its base, and a truth value is 0 or 1.
   Forms and atoms are shared, so equal ones are the same pointer. */
#ifndef VOUCH_INFERENCE_FORM_H
#define VOUCH_INFERENCE_FORM_H

#include "analysis/inference/targets.h"

#define UNBOUNDED ((wide_signed)1 << 80)

struct interval {
    wide_signed low, high; /* at most UNBOUNDED in size, which stands for infinity */
};

/* The comments give the operands, then `detail`. */
enum atom_kind {
    ATOM_PARAMETER,  /* -; the variable */
    ATOM_OBJECT,     /* -; the static object or function whose address it is */
    ATOM_GLOBAL,     /* -; a global variable, which is treated as memory at this address */
    ATOM_ALLOCATION, /* -; the site */
    ATOM_ANY,        /* -; the site */
    ATOM_RESULT,     /* -; the site. A function without a body returned it */
    ATOM_LOAD,       /* the address; the site of `moment`, after which memory held it */
    ATOM_JOINED,     /* -; the site. It is one of `incoming`, by the way taken to `join` */
    ATOM_CARRIED,    /* -; the site. A loop changes it */
    ATOM_INITIAL,    /* -; the site. In a guessed invariant, what that ATOM_CARRIED starts as */
    ATOM_WRAP,       /* a number; -. The one with the same low bits that `shape` holds */
    ATOM_DISTANCE,   /* two pointers; -. The bytes from the second to the first */
    ATOM_PRODUCT,    /* two numbers, as for all up to ATOM_SHIFT_RIGHT; - */
    ATOM_QUOTIENT,
    ATOM_REMAINDER,
    ATOM_AND,
    ATOM_OR,
    ATOM_XOR,
    ATOM_SHIFT_LEFT,
    ATOM_SHIFT_RIGHT,
    /* Truth values. */
    ATOM_AT_MOST,     /* a number that is not positive */
    ATOM_ZERO,        /* a number */
    ATOM_NULL,        /* a pointer */
    ATOM_BOTH,        /* two truths */
    ATOM_SAME_OBJECT, /* two bases */
    ATOM_APART,       /* two pointers, each followed by a number of bytes */
    /* These speak of the state after `moment`. The first two hold for a size that is not positive.
     */
    ATOM_VALID,       /* a pointer and a size; the site of `moment` */
    ATOM_INITIALISED, /* likewise */
    ATOM_FREEABLE,    /* a pointer; the site of `moment` */
};

/* What matters of a scalar type. Floats and the widest integers are opaque: they have no bits. */
struct scalar {
    uint8_t bits, bytes, is_signed, is_pointer;
};

enum {
    MOST_ATOM_OPERANDS = 4,
    MOST_SUMMANDS = 7,
    HEAVIEST = 1000
};

/* Which contract could name a value. The numbers from FIRST_CALL_SCOPE stand for the calls of
   functions without a body. */
enum scope {
    SCOPE_ANY,
    SCOPE_ENTRY, /* this function's `requires` */
    SCOPE_NONE,
    FIRST_CALL_SCOPE
};

struct atom {
    enum atom_kind kind;
    uint32_t detail;
    struct scalar shape;
    const struct form *operands[MOST_ATOM_OPERANDS];

    /* The rest is no part of its identity, and is set anew in each pass that makes it. */
    uint32_t number;
    uint32_t pass;
    uint32_t scope;
    uint32_t weight;       /* how many atoms are inside it, up to HEAVIEST */
    uint32_t birth;        /* the time from which it has its value */
    uint32_t facts_before; /* how many the store had made: none of them speaks of it */
    uint64_t signature;    /* a bit for it and for each atom inside it */
    struct interval range;
    target_set targets;
    type_id type;     /* of the first variable that held it, if known */
    type_id view;     /* likewise, the first named pointer to a struct */
    bool is_spoilt;   /* bytes that may be uninitialised were copied to this base */
    object_id object; /* for an allocation */
    const struct form *size;
    const struct moment *moment;
    struct join *join;
    const struct form **incoming;
    const struct hope *hope;
};

struct summand {
    struct atom *atom;
    int64_t factor;
};

struct form {
    wide_signed constant;
    uint64_t signature;
    uint32_t count;
    bool is_too_large;                      /* only ever set on a draft, which then means nothing */
    struct summand summands[MOST_SUMMANDS]; /* by the number of their atoms */
};

#define FOR_EACH_SUMMAND(item, form)                                                               \
    for (const struct summand *item = (form)->summands; item < (form)->summands + (form)->count;   \
         item++)

/* Owns the forms and atoms of a unit, and whatever points to them. */
struct store {
    GHashTable *forms, *atoms, *sites;
    GPtrArray *chunks;
    size_t room;
    uint32_t pass, time, fact_count;
    uint64_t work;
    const struct form *zero, *one;
};

void store_init(struct store *store);
void store_clear(struct store *store);
/* Zeroed memory that lives as long as the store. */
void *store_allocate(struct store *store, size_t size);
#define STORE_NEW(store, type, count) ((type *)store_allocate(store, sizeof(type) * (count)))
/* A number for the pair, the same in every pass and never 0. Pairs nest to name a place. */
uint32_t store_site(struct store *store, uint32_t outer, uint32_t inner);

/* The atom with the identity of `model`. If this pass has not made it yet, it takes the rest of
   `model` too, narrowed by its operands' births and scopes. */
struct atom *store_atom(struct store *store, struct atom model);
/* NULL for a draft that is too large. */
const struct form *store_form(struct store *store, const struct form *draft);

const struct form *form_from_number(struct store *store, wide_signed value);
const struct form *form_from_atom(struct store *store, struct atom *atom);
const struct form *form_shifted(struct store *store, const struct form *form, wide_signed amount);
const struct form *form_negation(struct store *store, const struct form *truth);

/* Drafts are forms that are held by value and not shared. */
struct form draft_number(wide_signed value);
void draft_add_atom(struct form *draft, struct atom *atom, wide_signed factor);
void draft_add(struct form *draft, const struct form *form, wide_signed factor);
/* left + factor * right + constant */
struct form draft_sum(const struct form *left, wide_signed factor, const struct form *right,
                      wide_signed constant);
/* The divisor must divide each factor. The constant is rounded down. */
void draft_divide(struct form *draft, int64_t divisor);

int64_t form_factor(const struct form *form, const struct atom *atom);
/* The greatest common divisor of the factors; 0 for a constant. */
int64_t form_divisor(const struct form *form);
/* The atom that is the whole form, or NULL. */
struct atom *form_atom(const struct form *form);
/* The pointer atom, or NULL for a plain address. */
struct atom *form_base(const struct form *pointer);
struct form form_past_base(const struct form *pointer);
uint32_t form_birth(const struct form *form);
uint32_t form_scope(const struct form *form);
/* By the ranges of its atoms alone. */
struct interval form_range(const struct form *form);

struct scalar scalar_of(const struct type *type);
struct interval scalar_range(struct scalar shape);
wide_signed floor_divide(wide_signed dividend, wide_signed divisor);
int64_t common_divisor(int64_t first, int64_t second);

static inline bool interval_within(struct interval inner, struct interval outer)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

static inline bool form_is(const struct form *form, wide_signed value)
{
    return !form->count && form->constant == value;
}

#endif
