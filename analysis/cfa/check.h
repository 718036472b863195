/* A check is one obligation at one place in the source. Several operations may share one. */
#ifndef VOUCH_CFA_CHECK_H
#define VOUCH_CFA_CHECK_H

#include "analysis/cfa/identifiers.h"

/* Each comment gives the optional operands b and c of the OP_CHECK, then what `subject` is.
   The numbers are stored in units: add at the end only. */
enum check_kind {
    CHECK_ASSERT,           /* -; the asserted expression */
    CHECK_UNREACH_CALL,     /* -; the function's name */
    CHECK_UNREACH_LABEL,    /* -; the label */
    CHECK_OVERFLOW,         /* the operands; the expression */
    CHECK_DIVISION,         /* dividend and divisor; the expression */
    CHECK_SHIFT,            /* value and count; the expression */
    CHECK_DEREFERENCE,      /* pointer and size in bytes; the access, or the function called */
    CHECK_BOUNDS,           /* index and number of elements (or see CHECK_IN_BYTES); the array */
    CHECK_FREE,             /* the pointer; the function called */
    CHECK_LEAK,             /* has no OP_CHECK: see struct object; the allocating function */
    CHECK_CLEANUP,          /* likewise */
    CHECK_UNINITIALISED,    /* -; what is read */
    CHECK_FLOAT_CONVERSION, /* the value; the expression */
    CHECK_POINTER_COMPARE,  /* the pointers; the expression */
    CHECK_OVERLAP,          /* destination and source; the function called */
    CHECK_UNREACHABLE,      /* -; __builtin_unreachable */
    CHECK_ARRAY_LENGTH,     /* the length; the variable-length array */
    CHECK_NONNULL,          /* the pointer; the function whose argument it is */
    CHECK_CLAUSE,           /* -; the ACSL clause */
    CHECK_PRECONDITION,     /* -; the callee's `requires` clause */
    CHECK_FRAME,            /* -; the `assigns` clause that a write must keep to */
    CHECK_KIND_COUNT
};

enum check_flag {
    /* A dereference that cannot fail once the bounds checks before it have passed. */
    CHECK_IMPLIED_BY_BOUNDS = 1 << 0,
    /* ISO C leaves it undefined but GCC defines it, so with the check off the run goes on. */
    CHECK_GCC_DEFINES = 1 << 1,
    /* A bounds check on a block operation: b and c count bytes. */
    CHECK_IN_BYTES = 1 << 2,
    /* An assert that NDEBUG removed. */
    CHECK_GHOST = 1 << 3,
    CHECK_WRITES = 1 << 4,
};

struct check {
    uint32_t kind;
    uint32_t flags;
    function_id function;      /* the user's function in which it stands */
    string_id subject;         /* source text */
    struct position position;  /* the operator or call: where the caret goes */
    struct position statement; /* the first character of the enclosing full expression */
};

#endif
