/* The form of each operation: its name, and the types that it takes and gives. */
#ifndef VOUCH_CFA_OPCODES_H
#define VOUCH_CFA_OPCODES_H

#include "analysis/cfa/unit.h"

G_BEGIN_DECLS

enum operand_class {
    OPERAND_ABSENT,
    OPERAND_OPTIONAL, /* any scalar, or none */
    OPERAND_SCALAR,
    OPERAND_NUMBER, /* an integer or a float */
    OPERAND_INTEGER,
    OPERAND_FLOAT,
    OPERAND_POINTER,
    OPERAND_BIT,
    OPERAND_BYTE,
    OPERAND_WORD,   /* an integer as wide as a pointer */
    OPERAND_LIKE_A, /* the type of the first operand */
    OPERAND_LIKE_B,
};

struct opcode_form {
    const char *name;
    const char *symbol; /* the C operator, if there is one */
    enum operand_class result, operands[3];
    bool is_pure; /* it only computes its result, and cannot end a run */
};

const struct opcode_form *opcode_form(enum opcode opcode);

/* Whether two scalar types are interchangeable. */
static inline bool types_agree(const struct type *first, const struct type *second)
{
    return first->kind == second->kind && first->bits == second->bits &&
           first->is_signed == second->is_signed;
}

static inline bool type_is_scalar(const struct type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER;
}

G_END_DECLS

#endif
