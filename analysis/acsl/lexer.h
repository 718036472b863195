/* The tokens of an ACSL comment, with the C macros of its place expanded. */
#ifndef VOUCH_ACSL_LEXER_H
#define VOUCH_ACSL_LEXER_H

#include "analysis/acsl/syntax.h"

G_BEGIN_DECLS

enum acsl_token_kind {
    ACSL_TOKEN_END,
    ACSL_TOKEN_WORD,    /* an identifier, perhaps after a backslash */
    ACSL_TOKEN_NUMBER,  /* as written */
    ACSL_TOKEN_LITERAL, /* a character or a string, with its quotes */
    ACSL_TOKEN_SYMBOL,
};

struct acsl_token {
    enum acsl_token_kind kind;
    const char *text;
    uint32_t offset;
    bool is_final; /* names a macro within its own expansion */
};

/* An array that ends in ACSL_TOKEN_END. The owner keeps the texts, and gets any error. The context
   is asked about every word that could be a macro. */
GArray *acsl_tokens(struct acsl_annotation *owner, const char *comment,
                    const struct acsl_context *context);

/* Records an error, unless there is one already. */
void acsl_fail(struct acsl_annotation *owner, uint32_t offset, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void acsl_refuse(struct acsl_annotation *owner, uint32_t offset, const char *construct);

/* The bytes of the blank that starts the text, or 0. An at sign is a blank. */
size_t acsl_blank_length(const char *text);

G_END_DECLS

#endif
