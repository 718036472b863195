/* From an ACSL predicate to the C expression that means the same. Each operation is done in a type
   that holds its exact result, or in an unsigned one where a cast will wrap it anyway. */
#ifndef VOUCH_CLAUSES_TO_C_H
#define VOUCH_CLAUSES_TO_C_H

#include "witness/clauses/operand.h"

/* A predicate or a logic function, which is expanded where it is used. */
struct logic_definition {
    const struct acsl_node *node;
    const struct annotation *scope;
};

/* Where the expression is to stand. */
struct destination {
    const struct unit *unit;
    const struct annotation *scope;
    const GArray *definitions; /* of struct logic_definition */
    bool is_entry, is_exit;    /* of the function whose contract `scope` is */
    const char *result;        /* at an exit, what is returned, if evaluating that has no effect */
};

/* The expression, fit to be an operand of &&; or NULL and the reason. The caller frees either. */
char *predicate_to_c(const struct destination *destination, const struct acsl_node *predicate,
                     char **refusal);

#endif
