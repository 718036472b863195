/* Terms: hash-consed expressions over bit-vectors, with the machine's exact meaning.

   A term is 1 to 128 bits wide. Width 1 is a truth value, and a float is its IEEE bits. An array
   maps indices of one width to values of another. Constructors simplify, so equal handles mean
   equal values, and a term without variables is a constant. Operands are older than their term.
   Reads are resolved over writes as they are built: a TERM_SELECT always reads a variable. */
#ifndef VOUCH_TERM_TERM_H
#define VOUCH_TERM_TERM_H

#include <glib.h>
#include <stdbool.h>

#include "analysis/cfa/identifiers.h"

typedef uint32_t term_id;

enum {
    NO_TERM,
    TERM_FALSE,
    TERM_TRUE
};

enum term_operator {
    TERM_CONSTANT, /* `value` */
    TERM_VARIABLE, /* `value` is its number, counted from 0 */
    TERM_BOUND,    /* the index, inside a TERM_LAMBDA */
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_ADD, /* a constant operand of a commutative operator comes second */
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,      /* `value`: signed; x / 0 is 0 */
    TERM_REMAINDER,   /* `value`: signed; x % 0 is x */
    TERM_SHIFT_LEFT,  /* the count is as wide as the value, and never a constant */
    TERM_SHIFT_RIGHT, /* `value`: arithmetic */
    TERM_EQUAL,
    TERM_LESS,          /* `value`: signed */
    TERM_ADD_FITS,      /* `value`: signed */
    TERM_SUBTRACT_FITS, /* `value`: signed */
    TERM_MULTIPLY_FITS, /* `value`: signed */
    TERM_IF,
    TERM_EXTEND,  /* `value`: signed */
    TERM_EXTRACT, /* `value`: the lowest bit kept */
    TERM_CONCAT,  /* high part, low part */
    TERM_STORE,   /* array, index, value */
    TERM_SELECT,  /* array variable, index */
    TERM_LAMBDA,  /* the array whose element at TERM_BOUND is the operand */
    TERM_FLOAT_ADD,
    TERM_FLOAT_SUBTRACT,
    TERM_FLOAT_MULTIPLY,
    TERM_FLOAT_DIVIDE,
    TERM_FLOAT_SQUARE_ROOT,
    TERM_FLOAT_ROUND, /* `value`: enum rounding */
    TERM_FLOAT_EQUAL,
    TERM_FLOAT_LESS,
    TERM_FLOAT_LESS_EQUAL,
    TERM_FLOAT_RESIZE,
    TERM_FLOAT_FROM_INTEGER, /* `value`: signed */
    TERM_FLOAT_TO_INTEGER,   /* `value`: signed; 0 when out of range */
};

enum term_flag {
    TERM_HAS_BOUND = 1 << 0,
    TERM_HAS_FLOAT = 1 << 1,
    TERM_HAS_NONLINEAR = 1 << 2, /* beyond linear arithmetic with division by constants */
    TERM_HAS_SELECT = 1 << 3,
    /* Not inherited: the term is usually read as signed. A hint that never changes a meaning. */
    TERM_PREFERS_SIGNED = 1 << 4,
};

struct term {
    wide_bits value;
    term_id operands[3];
    uint8_t op;
    uint8_t flags;
    uint8_t width;
    uint8_t index_width; /* 0 unless it is an array */
};

struct terms {
    struct term *nodes;
    uint32_t count, capacity;
    uint32_t variable_count;
    uint64_t steps;      /* constructor calls so far: a measure of work */
    uint64_t step_limit; /* 0 for none: see analysis/model/metering.h */
    bool has_overrun;
    term_id *buckets;
    uint32_t bucket_mask;
    GHashTable *reads; /* resolved reads, by array and index */
};

struct terms *terms_new(void);
void terms_free(struct terms *terms);

/* By value, because building a term may move the table. */
static inline struct term term_get(const struct terms *terms, term_id term)
{
    return terms->nodes[term];
}

static inline uint32_t term_width(const struct terms *terms, term_id term)
{
    return terms->nodes[term].width;
}

static inline bool term_is_constant(const struct terms *terms, term_id term)
{
    return terms->nodes[term].op == TERM_CONSTANT;
}

static inline bool term_is_array(const struct terms *terms, term_id term)
{
    return terms->nodes[term].index_width != 0;
}

static inline bool term_prefers_signed(const struct terms *terms, term_id term)
{
    return terms->nodes[term].flags & TERM_PREFERS_SIGNED;
}

static inline wide_bits term_value(const struct terms *terms, term_id term)
{
    return terms->nodes[term].value;
}

term_id term_constant(struct terms *terms, uint32_t width, wide_bits value);
/* Each call makes a new variable. */
term_id term_variable(struct terms *terms, uint32_t width, bool is_signed);
term_id term_array_variable(struct terms *terms, uint32_t index_width, uint32_t width,
                            bool is_signed);
term_id term_variable_like(struct terms *terms, term_id model);

/* Bitwise, and so logical on truth values. */
term_id term_not(struct terms *terms, term_id operand);
term_id term_and(struct terms *terms, term_id left, term_id right);
term_id term_or(struct terms *terms, term_id left, term_id right);
term_id term_xor(struct terms *terms, term_id left, term_id right);
term_id term_implies(struct terms *terms, term_id premise, term_id conclusion);
term_id term_if(struct terms *terms, term_id condition, term_id then, term_id otherwise);

term_id term_add(struct terms *terms, term_id left, term_id right);
term_id term_add_constant(struct terms *terms, term_id left, wide_bits right);
term_id term_subtract(struct terms *terms, term_id left, term_id right);
term_id term_negate(struct terms *terms, term_id operand);
term_id term_multiply(struct terms *terms, term_id left, term_id right);
term_id term_divide(struct terms *terms, term_id left, term_id right, bool is_signed);
term_id term_remainder(struct terms *terms, term_id left, term_id right, bool is_signed);
/* The count may have any width, and is unsigned. */
term_id term_shift_left(struct terms *terms, term_id value, term_id count);
term_id term_shift_right(struct terms *terms, term_id value, term_id count, bool is_signed);

term_id term_equal(struct terms *terms, term_id left, term_id right);
term_id term_equal_constant(struct terms *terms, term_id left, wide_bits right);
term_id term_less(struct terms *terms, term_id left, term_id right, bool is_signed);
term_id term_less_equal(struct terms *terms, term_id left, term_id right, bool is_signed);
/* `op` is one of the three TERM_*_FITS. */
term_id term_fits(struct terms *terms, enum term_operator op, term_id left, term_id right,
                  bool is_signed);

/* Extends or truncates. */
term_id term_resize(struct terms *terms, term_id operand, uint32_t width, bool is_signed);
term_id term_extract(struct terms *terms, term_id operand, uint32_t low, uint32_t width);
term_id term_concat(struct terms *terms, term_id high, term_id low);

term_id term_store(struct terms *terms, term_id array, term_id index, term_id value);
term_id term_select(struct terms *terms, term_id array, term_id index);
term_id term_bound(struct terms *terms, uint32_t index_width);
/* Arrays inside `element` must not themselves mention this lambda's index. */
term_id term_lambda(struct terms *terms, uint32_t index_width, term_id element);

/* Any TERM_FLOAT_* operator. `right` is NO_TERM for a unary one; `detail` is its `value`. */
term_id term_float(struct terms *terms, enum term_operator op, uint32_t width, term_id left,
                   term_id right, uint32_t detail);

/* The operator of `original` applied to other operands of the same shapes. */
term_id term_rebuild(struct terms *terms, term_id original, const term_id operands[3]);

/* For debugging and tests: an S-expression in which variable number N is vN. */
char *term_to_string(const struct terms *terms, term_id term);

#endif
