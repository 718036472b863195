/* Threaded code for the common operations on clean values of up to 64 bits. Each operation is
   translated when a run first reaches it. Whatever an instruction is not sure of, it leaves to
   machine_step, so this part adds speed and no meaning. */
#ifndef VOUCH_INTERPRETER_QUICK_H
#define VOUCH_INTERPRETER_QUICK_H

#include "analysis/interpreter/machine.h"

/* clang-format off */
#define QUICK_ACTIONS(X)                                                                           \
    X(TRANSLATE) X(GENERAL) X(SKIP) X(COPY) X(RESIZE) X(SIGN_EXTEND) X(SELECT)                     \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(NEGATE) X(AND) X(OR) X(XOR) X(NOT)                            \
    X(DIVIDE) X(DIVIDE_SIGNED) X(REMAINDER) X(REMAINDER_SIGNED)                                    \
    X(SHIFT_LEFT) X(SHIFT_RIGHT) X(SHIFT_RIGHT_SIGNED)                                             \
    X(EQUAL) X(NOT_EQUAL) X(LESS) X(LESS_SIGNED) X(LESS_EQUAL) X(LESS_EQUAL_SIGNED)                \
    X(ADD_FITS) X(SUBTRACT_FITS) X(MULTIPLY_FITS)                                                  \
    X(POINTER_ADD) X(POINTER_EQUAL) X(POINTER_NOT_EQUAL) X(VALID) X(INITIALISED)                   \
    X(LOAD_1) X(LOAD_2) X(LOAD_4) X(LOAD_8) X(STORE_1) X(STORE_2) X(STORE_4) X(STORE_8)            \
    X(BRANCH) X(REQUIRE) X(CALL) X(RETURN)
/* clang-format on */

#define QUICK_ENUMERATOR(name) QUICK_##name,
enum quick_action {
    QUICK_ACTIONS(QUICK_ENUMERATOR)
};
#undef QUICK_ENUMERATOR

/* The code is an array of these, indexed by location. */
struct instruction {
    uint8_t action;
    uint8_t spare_bits; /* 64 less the width of the first operand */
    bool moves_address; /* a load or store as wide as a pointer */
    uint32_t extra;     /* the third operand, or the function called */
    uint64_t mask;      /* of the result */
    const struct value *first, *second;
    struct value *result;
    struct instruction *next;
    /* Where a branch goes. A test that feeds the branch, check or assumption after it has that
       one's targets here, and NULL for an outcome that must not be skipped. */
    struct instruction *when_set, *when_clear;
};

void quick_translate(struct interpreter *machine, location_id location);

/* Runs until that many steps are done or the run is over. */
void quick_run(struct interpreter *machine, uint64_t horizon);

#endif
