#include "analysis/cfa/opcodes.h"

static const struct opcode_form forms[OPCODE_COUNT] = {
    [OP_NOTHING] = {"nothing", NULL, OPERAND_ABSENT, {OPERAND_ABSENT}, false},
    [OP_LOOP] = {"loop", NULL, OPERAND_ABSENT, {OPERAND_ABSENT}, false},
    [OP_LABEL] = {"label", NULL, OPERAND_ABSENT, {OPERAND_OPTIONAL}, false},
    [OP_ADD] = {"add", "+", OPERAND_LIKE_A, {OPERAND_NUMBER, OPERAND_LIKE_A}, true},
    [OP_SUBTRACT] = {"subtract", "-", OPERAND_LIKE_A, {OPERAND_NUMBER, OPERAND_LIKE_A}, true},
    [OP_MULTIPLY] = {"multiply", "*", OPERAND_LIKE_A, {OPERAND_NUMBER, OPERAND_LIKE_A}, true},
    [OP_DIVIDE] = {"divide", "/", OPERAND_LIKE_A, {OPERAND_NUMBER, OPERAND_LIKE_A}, true},
    [OP_NEGATE] = {"negate", "-", OPERAND_LIKE_A, {OPERAND_NUMBER}, true},
    [OP_REMAINDER] = {"remainder", "%", OPERAND_LIKE_A, {OPERAND_INTEGER, OPERAND_LIKE_A}, true},
    [OP_AND] = {"and", "&", OPERAND_LIKE_A, {OPERAND_INTEGER, OPERAND_LIKE_A}, true},
    [OP_OR] = {"or", "|", OPERAND_LIKE_A, {OPERAND_INTEGER, OPERAND_LIKE_A}, true},
    [OP_XOR] = {"xor", "^", OPERAND_LIKE_A, {OPERAND_INTEGER, OPERAND_LIKE_A}, true},
    [OP_NOT] = {"not", "~", OPERAND_LIKE_A, {OPERAND_INTEGER}, true},
    [OP_SHIFT_LEFT] =
        {"shift_left", "<<", OPERAND_LIKE_A, {OPERAND_INTEGER, OPERAND_INTEGER}, true},
    [OP_SHIFT_RIGHT] =
        {"shift_right", ">>", OPERAND_LIKE_A, {OPERAND_INTEGER, OPERAND_INTEGER}, true},
    [OP_EQUAL] = {"equal", "==", OPERAND_BIT, {OPERAND_SCALAR, OPERAND_LIKE_A}, true},
    [OP_NOT_EQUAL] = {"not_equal", "!=", OPERAND_BIT, {OPERAND_SCALAR, OPERAND_LIKE_A}, true},
    [OP_LESS] = {"less", "<", OPERAND_BIT, {OPERAND_SCALAR, OPERAND_LIKE_A}, true},
    [OP_LESS_EQUAL] = {"less_equal", "<=", OPERAND_BIT, {OPERAND_SCALAR, OPERAND_LIKE_A}, true},
    [OP_ADD_FITS] = {"add_fits", NULL, OPERAND_BIT, {OPERAND_INTEGER, OPERAND_LIKE_A}, true},
    [OP_SUBTRACT_FITS] =
        {"subtract_fits", NULL, OPERAND_BIT, {OPERAND_INTEGER, OPERAND_LIKE_A}, true},
    [OP_MULTIPLY_FITS] =
        {"multiply_fits", NULL, OPERAND_BIT, {OPERAND_INTEGER, OPERAND_LIKE_A}, true},
    [OP_CONVERT] = {"convert", NULL, OPERAND_SCALAR, {OPERAND_SCALAR}, true},
    [OP_REINTERPRET] = {"reinterpret", NULL, OPERAND_NUMBER, {OPERAND_NUMBER}, true},
    [OP_SELECT] =
        {"select", NULL, OPERAND_LIKE_B, {OPERAND_BIT, OPERAND_SCALAR, OPERAND_LIKE_B}, true},
    [OP_SQUARE_ROOT] = {"square_root", NULL, OPERAND_LIKE_A, {OPERAND_FLOAT}, true},
    [OP_ROUND] = {"round", NULL, OPERAND_LIKE_A, {OPERAND_FLOAT}, true},
    [OP_POINTER_ADD] =
        {"pointer_add", NULL, OPERAND_POINTER, {OPERAND_POINTER, OPERAND_WORD}, true},
    [OP_POINTER_DIFFERENCE] =
        {"pointer_difference", NULL, OPERAND_WORD, {OPERAND_POINTER, OPERAND_POINTER}, true},
    [OP_SAME_OBJECT] = {"same_object", NULL, OPERAND_BIT, {OPERAND_POINTER, OPERAND_POINTER}, true},
    [OP_LOAD] = {"load", NULL, OPERAND_SCALAR, {OPERAND_POINTER}, false},
    [OP_STORE] = {"store", NULL, OPERAND_ABSENT, {OPERAND_POINTER, OPERAND_SCALAR}, false},
    [OP_COPY] =
        {"copy", NULL, OPERAND_ABSENT, {OPERAND_POINTER, OPERAND_POINTER, OPERAND_WORD}, false},
    [OP_FILL] =
        {"fill", NULL, OPERAND_ABSENT, {OPERAND_POINTER, OPERAND_BYTE, OPERAND_WORD}, false},
    [OP_SCRAMBLE] = {"scramble", NULL, OPERAND_ABSENT, {OPERAND_POINTER, OPERAND_WORD}, false},
    [OP_ALLOCATE] = {"allocate", NULL, OPERAND_POINTER, {OPERAND_WORD}, false},
    [OP_RELEASE] = {"release", NULL, OPERAND_ABSENT, {OPERAND_POINTER}, false},
    [OP_VALID] = {"valid", NULL, OPERAND_BIT, {OPERAND_POINTER, OPERAND_WORD}, true},
    [OP_FREEABLE] = {"freeable", NULL, OPERAND_BIT, {OPERAND_POINTER}, true},
    [OP_INITIALISED] = {"initialised", NULL, OPERAND_BIT, {OPERAND_POINTER, OPERAND_WORD}, true},
    [OP_REMAINING] = {"remaining", NULL, OPERAND_WORD, {OPERAND_POINTER}, true},
    [OP_IS_FUNCTION] = {"is_function", NULL, OPERAND_BIT, {OPERAND_POINTER}, true},
    [OP_HAVOC] = {"havoc", NULL, OPERAND_SCALAR, {OPERAND_ABSENT}, false},
    [OP_BRANCH] = {"branch", NULL, OPERAND_ABSENT, {OPERAND_BIT}, false},
    [OP_ASSUME] = {"assume", NULL, OPERAND_ABSENT, {OPERAND_BIT}, false},
    [OP_CHECK] =
        {"check", NULL, OPERAND_ABSENT, {OPERAND_BIT, OPERAND_OPTIONAL, OPERAND_OPTIONAL}, false},
    [OP_CALL] = {"call", NULL, OPERAND_OPTIONAL, {OPERAND_POINTER}, false},
    [OP_RETURN] = {"return", NULL, OPERAND_ABSENT, {OPERAND_OPTIONAL}, false},
    [OP_STOP] = {"stop", NULL, OPERAND_ABSENT, {OPERAND_OPTIONAL}, false},
    [OP_OUTSIDE] = {"outside", NULL, OPERAND_ABSENT, {OPERAND_ABSENT}, false},
    [OP_UNMODELLED] = {"unmodelled", NULL, OPERAND_OPTIONAL, {OPERAND_ABSENT}, false},
};

const struct opcode_form *opcode_form(enum opcode opcode)
{
    return &forms[opcode];
}
