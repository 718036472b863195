/* The functions and statements of a source as it is written, which is what witnesses point at.
   Macros are not expanded, so what a macro's body holds has no place here. Any text has an outline:
   what cannot be made out is left out. */
#ifndef VOUCH_OUTLINE_OUTLINE_H
#define VOUCH_OUTLINE_OUTLINE_H

#include "witness/outline/tokens.h"
#include "witness/outline/source.h"

enum statement_kind {
    STATEMENT_NONE,
    STATEMENT_BLOCK,
    STATEMENT_EXPRESSION, /* the empty statement too */
    STATEMENT_DECLARATION,
    STATEMENT_RETURN,
    STATEMENT_JUMP,
    STATEMENT_LABEL, /* or a case; its one child follows it */
    STATEMENT_MACRO, /* something like FOR_EACH(x), before its one child */
    STATEMENT_IF,
    STATEMENT_SWITCH,
    STATEMENT_WHILE,
    STATEMENT_DO,
    STATEMENT_FOR
};

struct statement {
    enum statement_kind kind;
    uint32_t first, last;            /* tokens */
    uint32_t test_first, test_last;  /* the controlling expression, which a for loop may lack */
    uint32_t parent, child, sibling; /* statements */
    uint32_t definition;
};

struct definition {
    uint32_t first, name; /* tokens */
    uint32_t body;        /* a statement */
};

/* Index 0 of each table is a blank that means "none". Both are in source order. */
struct outline {
    const struct source *source;
    struct c_tokens *tokens;
    GArray *statements, *definitions;
    uint32_t *owners; /* by token: the innermost statement around it */
};

/* Borrows the source. */
struct outline *outline_new(const struct source *source);
void outline_free(struct outline *outline);

static inline const struct c_token *outline_token(const struct outline *outline, uint32_t index)
{
    return c_token_at(outline->tokens, index);
}

static inline struct statement *outline_statement(const struct outline *outline, uint32_t index)
{
    return &g_array_index(outline->statements, struct statement, index);
}

static inline struct definition *outline_definition(const struct outline *outline, uint32_t index)
{
    return &g_array_index(outline->definitions, struct definition, index);
}

static inline const struct statement *outline_owner(const struct outline *outline, uint32_t token)
{
    return outline_statement(outline,
                             token < outline->tokens->items->len ? outline->owners[token] : 0);
}

static inline bool statement_is_loop(const struct statement *statement)
{
    return statement->kind >= STATEMENT_WHILE;
}

/* The definition of that function, or 0. */
uint32_t outline_find_definition(const struct outline *outline, const char *name);

/* The name of the function whose body holds the token, or "". */
const char *outline_function_at(const struct outline *outline, uint32_t token);

/* For the `)` that closes a call's arguments, the first token of the call; otherwise 0. */
uint32_t outline_call_start(const struct outline *outline, uint32_t closing);

/* The name before the arguments that `closing` closes, or "". */
const char *outline_callee(const struct outline *outline, uint32_t closing);

/* The far end of the operand before or after an operator, which reaches to one of `stops` or to an
   operator that binds less than `||` does. */
uint32_t outline_operand_start(const struct outline *outline, uint32_t symbol, const char *stops);
uint32_t outline_operand_end(const struct outline *outline, uint32_t symbol, const char *stops);

#endif
