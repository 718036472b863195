/* The edges of a CFA. A location is the index of the one operation that leaves it, towards `next`;
   OP_BRANCH stands for a pair of edges. Below, a, b and c are the operands.

   Operations on values are total, and undefined behaviour is a separate OP_CHECK placed before
   them. A pointer is an (object, offset) pair. The offset is as wide as a pointer and wraps. The
   null pointer is (none, 0), and (none, n) is the plain address n. Memory is little-endian bytes.
   A run that touches memory which is not OP_VALID is undefined: it is neither a counterexample nor
   covered by a proof, so a check comes first wherever that matters.

   The numbers of these enumerations are stored in units: add at the end only. */
#ifndef VOUCH_CFA_OPERATION_H
#define VOUCH_CFA_OPERATION_H

#include "analysis/cfa/identifiers.h"

enum opcode {
    OP_NOTHING,
    /* A source loop is about to test its condition; placed at its keyword. The arguments are the
       named variables, and the addresses of the named objects, that are in scope and not hidden.
       They are not uses. */
    OP_LOOP,
    /* A source label called `text`; or else the place of the annotation `detail`. A loop's has two
       places: before the loop, and where each iteration starts. The second has the operand a set,
       and arguments as for OP_LOOP. */
    OP_LABEL,

    /* result = a op b, all of one type. Integers wrap. Floats (first five only) round to nearest.
     */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,    /* truncates; for integers x / 0 is 0 */
    OP_NEGATE,    /* -a; for floats it flips the sign bit */
    OP_REMAINDER, /* x % 0 is x */
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_NOT,         /* ~a, which on one bit is logical negation */
    OP_SHIFT_LEFT,  /* b is any integer, read as unsigned; a count past the width shifts all out */
    OP_SHIFT_RIGHT, /* arithmetic when a is signed */

    /* One-bit results; a and b have one type. Floats compare as IEEE does. Pointers are equal when
       object and offset are; they are ordered by signed offset within one object, else by address.
     */
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    /* Whether the exact result lies within the operands' integer type. */
    OP_ADD_FITS,
    OP_SUBTRACT_FITS,
    OP_MULTIPLY_FITS,

    /* a as the result's type; between equal types, a plain copy. Integers extend by a's sign or
       truncate, also to one bit. Floats truncate to integers, giving 0 when out of range. A pointer
       converts only to a pointer, or to and from an integer of its width: its address. Objects'
       addresses are arbitrary but non-null, aligned and apart, and the address of a live object's
       byte, or of its end, converts back to a pointer into it. */
    OP_CONVERT,
    OP_REINTERPRET, /* the same bits, between a float and an integer of its width */
    OP_SELECT,      /* a ? b : c */
    OP_SQUARE_ROOT,
    OP_ROUND, /* float a to an integral float; `detail` is an enum rounding */

    OP_POINTER_ADD,        /* pointer a plus b bytes; b is an integer as wide as a pointer */
    OP_POINTER_DIFFERENCE, /* bytes from b to a, as wide as a pointer; by address across objects */
    OP_SAME_OBJECT,        /* whether a and b have the same object */

    /* Loads and stores move 1, 2, 4, 8 or 16 bytes, at any alignment. Bytes reread as another type
       go through OP_REINTERPRET or OP_CONVERT. Sizes are unsigned and as wide as a pointer. */
    OP_LOAD,     /* result = *a */
    OP_STORE,    /* *a = b */
    OP_COPY,     /* c bytes from b to a, as memmove does; uninitialised bytes stay so */
    OP_FILL,     /* c bytes at a become the 8-bit value b */
    OP_SCRAMBLE, /* b bytes at a become arbitrary and initialised; `detail` is an enum origin */
    /* result = a fresh instance of the object `detail`, with a arbitrary, uninitialised bytes. It
       never fails. Local and alloca instances end, at the latest, when their function returns. */
    OP_ALLOCATE,
    OP_RELEASE,     /* ends the life of a's object; nothing happens when it has none or is dead */
    OP_VALID,       /* whether the b bytes at a lie within a live object (its end, when b is 0) */
    OP_FREEABLE,    /* whether a is null or the start of a live heap object */
    OP_INITIALISED, /* whether the b bytes at a have all been written */
    OP_REMAINING,   /* bytes from a to the end of its object; 0 unless a is OP_VALID for 0 bytes */
    OP_IS_FUNCTION, /* whether a is the address of a function, here or outside the unit */

    /* result = any value; `detail` is an enum origin, and `text` names the function or variable
       that yields it. An arbitrary pointer is a plain address, except that one with ORIGIN_OUTSIDE
       or ORIGIN_UNMODELLED may point into whatever code outside the unit can reach. */
    OP_HAVOC,
    OP_BRANCH, /* to `next` when the one-bit a is set, else to `otherwise`; enum branch_role */
    OP_ASSUME, /* discards runs in which the one-bit a is clear; `detail` is an enum assumption */
    /* The check `detail` fails, and the run ends, when the one-bit a is clear. b and c are optional
       and only serve the message: see enum check_kind. */
    OP_CHECK,
    /* Calls the function at pointer a with `arguments`; `result` is optional. A struct or other
       non-scalar argument is a pointer to the value, which the callee copies before anything else.
       A non-scalar result is written through a hidden first argument. For a variadic prototype,
       `detail` is 1 plus the number of arguments before the "...". A variadic body has a hidden
       last parameter that points to the extra arguments, in slots of VARIADIC_SLOT_SIZE bytes, each
       widened to 64 bits if it is a narrower integer. */
    OP_CALL,
    OP_RETURN, /* with the optional a; it has no `next` */
    OP_STOP,   /* ends the run; `detail` is an enum ending; it has no `next` */
    /* Code outside the unit, called `text`, runs. It keeps the pointers among `arguments`. It may
       write and free whatever it can reach, and call back, unless `detail` (enum outside_limit)
       rules that out. Its result is a separate OP_HAVOC. */
    OP_OUTSIDE,
    /* A construct that is not modelled, described by `text`. The optional result becomes arbitrary,
       and so does what `detail` (enum unmodelled_reach) adds. Pointers among `arguments` escape. A
       failure that depends on any of this is unknown. */
    OP_UNMODELLED,
    OPCODE_COUNT
};

enum {
    VARIADIC_SLOT_SIZE = 16
};

enum rounding {
    ROUND_NEAREST_EVEN,
    ROUND_NEAREST_AWAY,
    ROUND_UP,
    ROUND_DOWN,
    ROUND_TOWARD_ZERO,
    ROUNDING_COUNT
};

/* Where an arbitrary value comes from, which decides who is to blame for a failure. */
enum origin {
    ORIGIN_INPUT,         /* a declared input */
    ORIGIN_UNINITIALISED, /* a local before its first write */
    ORIGIN_OUTSIDE,       /* a caller, a function without a body, a volatile object */
    ORIGIN_FAILURE,       /* one bit: an allocation fails when it is set, which is nobody's fault */
    ORIGIN_GHOST,         /* one bit: when set, the run evaluates an assert that NDEBUG removed */
    ORIGIN_UNMODELLED,    /* stands for a value that Vouch cannot compute */
    /* One bit each, around operands whose order C leaves open; `text` names the expression. When
       one is set, what the operands share becomes unmodelled. A run in which no operand writes what
       another touches may leave them all clear. */
    ORIGIN_BEFORE_OPERANDS,
    ORIGIN_BETWEEN_OPERANDS,
    ORIGIN_AFTER_OPERANDS,
    ORIGIN_COUNT
};

static inline int origin_marks_operands(uint32_t origin)
{
    return origin >= ORIGIN_BEFORE_OPERANDS && origin <= ORIGIN_AFTER_OPERANDS;
}

static inline int origin_may_point_outside(uint32_t origin)
{
    return origin == ORIGIN_OUTSIDE || origin == ORIGIN_UNMODELLED;
}

enum branch_role {
    BRANCH_CONDITION, /* written in the source */
    BRANCH_CASE,      /* one test of a switch; `next` enters the case */
    BRANCH_INTERNAL,  /* made by a translation step */
    BRANCH_ROLE_COUNT
};

enum assumption {
    ASSUME_STATED,  /* written by the user */
    ASSUME_MODEL,   /* a fact about the library or the platform */
    ASSUME_DEFINED, /* a check that is switched off: its undefined behaviour is taken as absent */
    ASSUMPTION_COUNT
};

enum ending {
    ENDING_EXIT,    /* the program is over: leak and clean-up checks apply */
    ENDING_PAUSE,   /* an entry point returned a to its caller: leak checks apply */
    ENDING_DISCARD, /* no check applies */
    ENDING_COUNT
};

enum outside_limit {
    OUTSIDE_NO_CALLBACK = 1 << 0,
    OUTSIDE_NO_FREE = 1 << 1,
    OUTSIDE_NO_WRITE = 1 << 2,
};

enum unmodelled_reach {
    UNMODELLED_RESULT, /* nothing more */
    UNMODELLED_STATE,  /* every global variable and all writable memory */
    UNMODELLED_REACH_COUNT
};

struct operation {
    uint32_t opcode;
    variable_id result;
    variable_id operands[3];
    struct span arguments; /* variables, in the list table */
    uint32_t detail;
    string_id text; /* for a branch or a store, its source text when known */
    location_id next, otherwise;
    struct position position;
};

#endif
