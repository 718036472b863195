/* What the parsers of terms and of clauses share. After an error the parser sees only the end of
   the comment, so every rule winds up at once and still returns a node. */
#ifndef VOUCH_ACSL_PARSER_H
#define VOUCH_ACSL_PARSER_H

#include <string.h>

#include "analysis/acsl/lexer.h"

struct parser {
    struct acsl_annotation *owner;
    const struct acsl_context *context;
    GArray *tokens;
    uint32_t next, depth;
};

static inline const struct acsl_token *parser_peek(const struct parser *parser, uint32_t ahead)
{
    uint32_t last = parser->tokens->len - 1;
    uint32_t index = parser->owner->error ? last : MIN(parser->next + ahead, last);
    return &g_array_index(parser->tokens, struct acsl_token, index);
}

static inline bool parser_sees(const struct parser *parser, uint32_t ahead, const char *text)
{
    return strcmp(parser_peek(parser, ahead)->text, text) == 0;
}

static inline bool parser_accept(struct parser *parser, const char *text)
{
    bool seen = parser_sees(parser, 0, text);
    parser->next += seen;
    return seen;
}

/* `words` are separated and surrounded by spaces. */
bool parser_is_among(const char *word, const char *words);
void parser_complain(struct parser *parser, const char *wanted);
void parser_expect(struct parser *parser, const char *text);
const char *parser_identifier(struct parser *parser);
/* A node at `offset`, checked against the limits. */
struct acsl_node *parser_node(struct parser *parser, uint32_t offset, enum acsl_kind kind,
                              const char *text, struct acsl_node *first, struct acsl_node *second);

struct acsl_node *parse_term(struct parser *parser);
struct acsl_node *parse_type(struct parser *parser);
/* Adds each of `integer a, b, int *p` to the node. */
void parse_binders(struct parser *parser, struct acsl_node *node);
/* An optional `{A, B}`. */
void parse_labels(struct parser *parser, struct acsl_node *node);

#endif
