#include "ide/lsp/extent.h"

#define KEYWORDS "return else do case goto if while for switch sizeof"
#define TYPE_WORDS                                                                                 \
    "void char short int long float double signed unsigned const volatile struct union enum _Bool"
#define PREFIXES "+ - * & ! ~ ++ -- sizeof"

/* From the weakest to the strongest. */
static const char *const binary_operators[] = {
    ASSIGNMENT_OPERATORS, "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

static uint32_t partner(const struct c_tokens *tokens, uint32_t token)
{
    return c_token_at(tokens, token)->partner;
}

static bool is_atom(const struct c_tokens *tokens, uint32_t token)
{
    enum lexeme kind = c_token_at(tokens, token)->kind;
    return kind != LEXEME_NONE && kind != LEXEME_PUNCTUATOR && !c_token_is(tokens, token, KEYWORDS);
}

/* A typedef's name is known only by its ending, or by an operand that follows at once. */
static bool closes_cast(const struct c_tokens *tokens, uint32_t closing)
{
    uint32_t opening = partner(tokens, closing);
    if (!opening || !c_token_is(tokens, closing, ")") || is_atom(tokens, opening - 1) ||
        c_token_is(tokens, opening - 1, "if while for switch sizeof"))
        return false;
    return c_token_is(tokens, opening + 1, TYPE_WORDS) || c_token_is(tokens, closing - 1, "*") ||
           (closing == opening + 2 &&
            g_str_has_suffix(c_token_at(tokens, closing - 1)->text, "_t")) ||
           is_atom(tokens, closing + 1);
}

static bool ends_operand(const struct c_tokens *tokens, uint32_t token)
{
    while (c_token_is(tokens, token, "++ --"))
        token--;
    if (c_token_is(tokens, token, ")"))
        return partner(tokens, token) && !closes_cast(tokens, token) &&
               !c_token_is(tokens, partner(tokens, token) - 1, "if while for switch");
    return is_atom(tokens, token) || (c_token_is(tokens, token, "]") && partner(tokens, token));
}

/* 0 for a token that is no binary operator. */
static unsigned precedence(const struct c_tokens *tokens, uint32_t token)
{
    for (unsigned level = 0; level < G_N_ELEMENTS(binary_operators); level++)
        if (c_token_is(tokens, token, binary_operators[level]))
            return ends_operand(tokens, token - 1) ? level + 1 : 0;
    return 0;
}

/* The start of the postfix expression that ends at `last`. */
static uint32_t postfix_start(const struct c_tokens *tokens, uint32_t last)
{
    for (;;) {
        uint32_t first = c_token_is(tokens, last, ") ]") ? partner(tokens, last) ?: last : last;
        if (c_token_is(tokens, first - 1, ". ->") && first > 2)
            last = first - 2;
        else if (c_token_is(tokens, first, "( [ ++ --") && ends_operand(tokens, first - 1))
            last = first - 1;
        else
            return first;
    }
}

static uint32_t unary_start(const struct c_tokens *tokens, uint32_t last)
{
    uint32_t first = postfix_start(tokens, last);
    for (;;) {
        if (closes_cast(tokens, first - 1))
            first = partner(tokens, first - 1);
        else if (c_token_is(tokens, first - 1, PREFIXES) && !ends_operand(tokens, first - 2))
            first--;
        else
            return first;
    }
}

static uint32_t unary_end(const struct c_tokens *tokens, uint32_t first)
{
    while (c_token_is(tokens, first, PREFIXES) ||
           (c_token_is(tokens, first, "(") && closes_cast(tokens, partner(tokens, first))))
        first = c_token_skip(tokens, first);
    uint32_t next = c_token_skip(tokens, first);
    while (c_token_is(tokens, next, "( [ . -> ++ --"))
        next = c_token_is(tokens, next, ". ->") ? next + 2 : c_token_skip(tokens, next);
    return MIN(next, tokens->items->len) - 1;
}

static struct extent binary_extent(const struct c_tokens *tokens, uint32_t symbol)
{
    unsigned level = precedence(tokens, symbol);
    bool assigns = c_token_is(tokens, symbol, ASSIGNMENT_OPERATORS);
    struct extent extent = {unary_start(tokens, symbol - 1), unary_end(tokens, symbol + 1)};
    while (!assigns && precedence(tokens, extent.first - 1) >= level)
        extent.first = unary_start(tokens, extent.first - 2);
    while (precedence(tokens, extent.last + 1) > level && extent.last + 2 < tokens->items->len)
        extent.last = unary_end(tokens, extent.last + 2);
    return extent;
}

struct extent extent_around(const struct outline *outline, uint32_t token)
{
    const struct c_tokens *tokens = outline->tokens;
    bool follows_operand = ends_operand(tokens, token - 1);
    if (!outline_owner(outline, token)->kind)
        return (struct extent){token, token};
    if (precedence(tokens, token))
        return binary_extent(tokens, token);
    if (follows_operand && c_token_is(tokens, token, "[ ( . -> ++ --"))
        return (struct extent){postfix_start(tokens, token - 1),
                               c_token_is(tokens, token, ". ->") ? token + 1
                                                                 : c_token_skip(tokens, token) - 1};
    if (c_token_is(tokens, token, "( " PREFIXES))
        return (struct extent){token, unary_end(tokens, token)};
    if (is_atom(tokens, token) && c_token_is(tokens, token + 1, "("))
        return (struct extent){token, c_token_skip(tokens, token + 1) - 1};
    return (struct extent){token, token};
}
