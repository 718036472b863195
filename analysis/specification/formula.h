/* Formulas: ACSL terms after typing. Names, macros, `\let`, labels and definitions that are not
   recursive have been resolved, so a formula says only what it computes and from which state.

   Integers are mathematical. Every formula has a value: a division by zero, a load from invalid
   memory and the distance between two objects have one that is not specified. */
#ifndef VOUCH_SPECIFICATION_FORMULA_H
#define VOUCH_SPECIFICATION_FORMULA_H

#include "analysis/cfa/unit.h"

/* A state: one of these two, or the latest visit of the location with that number. */
typedef uint32_t state_label;
#define LABEL_HERE 0U
#define LABEL_PRE UINT32_MAX

enum sort {
    SORT_TRUTH,
    SORT_INTEGER,
    SORT_POINTER
};

/* The comments give the operands. */
enum formula_kind {
    FORMULA_CONSTANT,  /* -; `value`, which for a pointer is null */
    FORMULA_VARIABLE,  /* -; the variable `index` at `label` */
    FORMULA_PARAMETER, /* -; the argument `index`, as it was passed */
    FORMULA_RESULT,
    FORMULA_BOUND,
    FORMULA_LOAD, /* a pointer; reads a `type` at `label` */
    FORMULA_ADD,
    FORMULA_SUBTRACT,
    FORMULA_MULTIPLY,
    FORMULA_DIVIDE, /* truncates */
    FORMULA_REMAINDER,
    FORMULA_BIT_AND,
    FORMULA_BIT_OR,
    FORMULA_BIT_XOR,
    FORMULA_SHIFT_LEFT,
    FORMULA_SHIFT_RIGHT,
    FORMULA_WRAP,  /* an integer; gives the one in `type` with the same low bits */
    FORMULA_EQUAL, /* two integers or two pointers */
    FORMULA_LESS,
    FORMULA_LESS_EQUAL,
    FORMULA_NOT,
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_IF,
    FORMULA_FOR_ALL,  /* a FORMULA_BOUND and a truth */
    FORMULA_OFFSET,   /* a pointer and a number of bytes */
    FORMULA_DISTANCE, /* two pointers; the bytes from the second to the first */
    FORMULA_SAME_OBJECT,
    /* A pointer and a number of bytes, at `label`. They hold when that number is not positive. */
    FORMULA_READABLE,
    FORMULA_WRITABLE,
    FORMULA_INITIALISED,
    FORMULA_APPLY, /* the arguments of `function`, which reads memory at `label` */
    /* Only ever a `shorthand`: the arguments of the definition `name`, used at `label`. Those of
       \separated are two pointers, each followed by a number of bytes. */
    FORMULA_USE,
};

enum formula_flag {
    FORMULA_READS_MEMORY = 1 << 0,
    FORMULA_READS_VARIABLE = 1 << 1,
    FORMULA_APPLIES = 1 << 2,
    FORMULA_ASKS_WRITABLE = 1 << 3,
};

enum {
    MOST_OPERANDS = 8,
    LARGEST_FORMULA = 20000 /* nodes, counted as in a tree */
};

struct logic_function;

struct formula {
    wide_signed value;
    enum formula_kind kind;
    enum sort sort;
    type_id type; /* the C type of a leaf, a load or a wrap; else none */
    uint32_t index;
    state_label label;
    uint32_t flags; /* of all that it contains */
    uint32_t size, depth, count;
    const struct formula *operands[MOST_OPERANDS];
    struct logic_function *function;
    /* These two serve printing alone. */
    const char *name;                /* of a bound variable */
    const struct formula *shorthand; /* the FORMULA_USE that this is the expansion of, or NULL */
};

/* A logic function or predicate that is recursive, or declared without a body. */
struct logic_function {
    const char *name;
    enum sort sort;
    uint32_t count;
    const struct formula *parameters[MOST_OPERANDS];
    const struct formula *body; /* or NULL */
    bool reads_memory;
    function_id code; /* what computes it, once that is needed */
};

/* The constructors add what they make to `owner`, which frees it with g_free. */
const struct formula *formula_new(GPtrArray *owner, struct formula model);
const struct formula *formula_number(GPtrArray *owner, wide_signed value);
const struct formula *formula_truth(GPtrArray *owner, bool value);
/* For the kinds that their operands describe fully. `right` is NULL for FORMULA_NOT. */
const struct formula *formula_of(GPtrArray *owner, enum formula_kind kind,
                                 const struct formula *left, const struct formula *right);
const struct formula *formula_implies(GPtrArray *owner, const struct formula *premise,
                                      const struct formula *conclusion);
const struct formula *formula_if(GPtrArray *owner, const struct formula *condition,
                                 const struct formula *then, const struct formula *otherwise);
const struct formula *formula_variable(GPtrArray *owner, const struct unit *unit,
                                       variable_id variable, state_label label);

bool formula_contains(const struct formula *whole, const struct formula *part);
/* The pointer that is left under every FORMULA_OFFSET. */
const struct formula *formula_base(const struct formula *pointer);
/* Adds to `literals` the parts that must all have their truth for the formula to have `truth`. It
   looks inside quantifiers whose variable only has to exist, and adds such variables to `bound`. */
struct literal {
    const struct formula *formula;
    bool truth;
};
void formula_split(const struct formula *formula, bool truth, GArray *literals, GPtrArray *bound);

#endif
