/* C text as tokens, before preprocessing. Comments and directives are not tokens. */
#ifndef VOUCH_OUTLINE_TOKENS_H
#define VOUCH_OUTLINE_TOKENS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum lexeme {
    LEXEME_NONE,
    LEXEME_WORD,
    LEXEME_NUMBER,
    LEXEME_QUOTED,
    LEXEME_PUNCTUATOR
};

struct c_token {
    enum lexeme kind;
    const char *text;
    uint32_t offset, end;         /* in bytes */
    uint32_t line;                /* physical, from 1 */
    uint32_t column, byte_column; /* from 1; the first counts characters */
    uint32_t partner;             /* the bracket that matches this one, or 0 */
};

/* Token 0 is a blank that means "none", and so is every index past the last. */
struct c_tokens {
    GArray *items;
    GArray *conditionals; /* of struct c_token: the line after each #if, #else and the like */
    GStringChunk *strings;
};

struct c_tokens *c_tokens_new(const char *text, size_t size);
void c_tokens_free(struct c_tokens *tokens);

static inline const struct c_token *c_token_at(const struct c_tokens *tokens, uint32_t index)
{
    return &g_array_index(tokens->items, struct c_token, index < tokens->items->len ? index : 0);
}

/* Whether the token is one of `choices`, which have spaces between them. */
bool c_token_is(const struct c_tokens *tokens, uint32_t index, const char *choices);

/* The token after this one, or after the bracket that it opens. */
uint32_t c_token_skip(const struct c_tokens *tokens, uint32_t index);

/* The first token from `first` to `last`, outside brackets, that is one of `choices`; or 0. */
uint32_t c_token_find(const struct c_tokens *tokens, uint32_t first, uint32_t last,
                      const char *choices);

/* The first token on or after that line. */
uint32_t c_token_from_line(const struct c_tokens *tokens, uint32_t line);

/* The tokens on one line, with a space where the text has a gap. The caller frees it. */
char *c_tokens_spell(const struct c_tokens *tokens, uint32_t first, uint32_t last);

#define ASSIGNMENT_OPERATORS "= += -= *= /= %= &= |= ^= <<= >>="

#endif
