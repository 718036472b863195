/* Recursive descent over terms and types, with precedence climbing for binary operators. */
#include "analysis/acsl/parser.h"
#include "analysis/cfa/identifiers.h"

#define BASIC_TYPES " void char short int long signed unsigned float double _Bool __int128 "
#define QUALIFIERS " const volatile restrict "
#define TAGS " struct union enum "

static uint32_t here(const struct parser *parser)
{
    return parser_peek(parser, 0)->offset;
}

static bool sees_among(const struct parser *parser, const char *words)
{
    return parser_is_among(parser_peek(parser, 0)->text, words);
}

static struct acsl_node *parse_base_type(struct parser *parser)
{
    uint32_t offset = here(parser);
    g_autoptr(GString) words = g_string_new("");
    while (!words->len || sees_among(parser, BASIC_TYPES QUALIFIERS)) {
        if (sees_among(parser, QUALIFIERS)) {
            parser->next++;
            continue;
        }
        if (sees_among(parser, TAGS))
            g_string_append_printf(words, " %s", parser_identifier(parser));
        g_string_append_printf(words, " %s", parser_identifier(parser));
    }
    return parser_node(parser, offset, ACSL_TYPE, words->str + 1, NULL, NULL);
}

static struct acsl_node *parse_stars(struct parser *parser, struct acsl_node *type)
{
    while (sees_among(parser, " *" QUALIFIERS)) {
        if (parser_sees(parser, 0, "*"))
            type = parser_node(parser, type->offset, ACSL_POINTER, NULL, type, NULL);
        parser->next++;
    }
    return type;
}

struct acsl_node *parse_type(struct parser *parser)
{
    return parse_stars(parser, parse_base_type(parser));
}

void parse_binders(struct parser *parser, struct acsl_node *node)
{
    struct acsl_node *base = NULL;
    do {
        bool names_type =
            parser_peek(parser, 0)->kind == ACSL_TOKEN_WORD &&
            (parser_peek(parser, 1)->kind == ACSL_TOKEN_WORD || parser_sees(parser, 1, "*"));
        if (!base || names_type)
            base = parse_base_type(parser);
        struct acsl_node *type = parse_stars(parser, base);
        uint32_t offset = here(parser);
        const char *name = parser_identifier(parser);
        if (parser_sees(parser, 0, "["))
            acsl_refuse(parser->owner, here(parser), "a logic variable of array type");
        acsl_node_add(node, parser_node(parser, offset, ACSL_BINDER, name, type, NULL));
    } while (parser_accept(parser, ","));
}

void parse_labels(struct parser *parser, struct acsl_node *node)
{
    if (!parser_accept(parser, "{"))
        return;
    node->labels = g_ptr_array_new();
    do
        g_ptr_array_add(node->labels, (gpointer)parser_identifier(parser));
    while (parser_accept(parser, ","));
    parser_expect(parser, "}");
}

/* Whether a parenthesis and a type come next. Without a context, what follows a lone name tells. */
static bool sees_type(const struct parser *parser)
{
    const struct acsl_token *word = parser_peek(parser, 1);
    if (!parser_sees(parser, 0, "(") || word->kind != ACSL_TOKEN_WORD)
        return false;
    if (parser_is_among(word->text, " integer boolean real" BASIC_TYPES QUALIFIERS TAGS))
        return true;
    if (parser->context && parser->context->is_typedef)
        return parser->context->is_typedef(parser->context->data, word->text);
    if (parser_sees(parser, 2, "*"))
        return parser_sees(parser, 3, ")");
    enum acsl_token_kind after = parser_peek(parser, 3)->kind;
    return parser_sees(parser, 2, ")") &&
           (after == ACSL_TOKEN_WORD || after == ACSL_TOKEN_NUMBER || parser_sees(parser, 3, "(") ||
            g_str_has_suffix(word->text, "_t"));
}

static struct acsl_node *number_node(struct parser *parser, uint32_t offset, wide_bits value)
{
    char digits[48] = "";
    char *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    return parser_node(parser, offset, ACSL_NUMBER, first, NULL, NULL);
}

static wide_bits number_value(struct parser *parser, const struct acsl_token *token)
{
    const char *text = token->text;
    int base = text[0] == '0' ? 8 : 10;
    if (text[0] == '0' && text[1] && strchr("xXbB", text[1]) && g_ascii_isxdigit(text[2])) {
        base = g_ascii_tolower(text[1]) == 'x' ? 16 : 2;
        text += 2;
    }
    wide_bits value = 0;
    for (; g_ascii_isxdigit(*text) && g_ascii_xdigit_value(*text) < base; text++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, g_ascii_xdigit_value(*text), &value))
            acsl_refuse(parser->owner, token->offset, "a constant of more than 128 bits");
    if (strpbrk(text, ".eEpP"))
        acsl_refuse(parser->owner, token->offset, "a real constant");
    if (text[strspn(text, "uUlL")])
        acsl_fail(parser->owner, token->offset, "'%.40s' is not a number", token->text);
    return value;
}

static wide_bits character_value(struct parser *parser, const struct acsl_token *token)
{
    static const char escapes[] = "n\nt\tr\ra\ab\bf\fv\v\\\\''\"\"??";
    const char *text = token->text;
    if (text[0] == '"')
        acsl_refuse(parser->owner, token->offset, "a string");
    char *end = (char *)text + (text[1] ? 2 : 1);
    uint64_t value = (unsigned char)text[1];
    if (text[1] == '\\' && (text[2] == 'x' || g_ascii_isdigit(text[2]))) {
        value = g_ascii_strtoull(text + 2 + (text[2] == 'x'), &end, text[2] == 'x' ? 16 : 8);
    } else if (text[1] == '\\' && text[2] && strchr(escapes, text[2])) {
        value = (unsigned char)strchr(escapes, text[2])[1];
        end++;
    }
    if (value > 127 || strcmp(end, "'") != 0)
        acsl_refuse(parser->owner, token->offset, "a character constant outside ASCII");
    return value;
}

static struct acsl_node *parse_range(struct parser *parser)
{
    struct acsl_node *low = parser_sees(parser, 0, "..") ? NULL : parse_term(parser);
    uint32_t offset = here(parser);
    if (!parser_accept(parser, "..") && low)
        return low;
    if (!low || sees_among(parser, " ) ] "))
        acsl_refuse(parser->owner, offset, "a range without both bounds");
    return parser_node(parser, offset, ACSL_RANGE, NULL, low, parse_term(parser));
}

static struct acsl_node *parse_quantifier(struct parser *parser, const struct acsl_token *word)
{
    struct acsl_node *binders = parser_node(parser, 0, ACSL_CALL, NULL, NULL, NULL);
    parse_binders(parser, binders);
    parser_expect(parser, ";");
    struct acsl_node *body = parse_term(parser);
    for (uint32_t i = binders->children->len; i-- > 0;)
        body = parser_node(parser, word->offset, ACSL_QUANTIFIER, word->text,
                           acsl_child(binders, i), body);
    return body;
}

static struct acsl_node *parse_word(struct parser *parser, const struct acsl_token *word)
{
    if (parser_is_among(word->text, " \\forall \\exists "))
        return parse_quantifier(parser, word);
    if (parser_is_among(word->text, " \\lambda ")) {
        acsl_refuse(parser->owner, word->offset, "'\\lambda'");
    } else if (strcmp(word->text, "\\let") == 0) {
        const char *name = parser_identifier(parser);
        parser_expect(parser, "=");
        struct acsl_node *value = parse_term(parser);
        parser_expect(parser, ";");
        return parser_node(parser, word->offset, ACSL_LET, name, value, parse_term(parser));
    }
    struct acsl_node *node = parser_node(parser, word->offset, ACSL_NAME, word->text, NULL, NULL);
    parse_labels(parser, node);
    if (parser_accept(parser, "(")) {
        do
            acsl_node_add(node, parse_range(parser));
        while (parser_accept(parser, ","));
        parser_expect(parser, ")");
    }
    if (node->labels || node->children->len)
        node->kind = ACSL_CALL;
    return node;
}

static struct acsl_node *parse_primary(struct parser *parser)
{
    const struct acsl_token *token = parser_peek(parser, 0);
    if (parser_accept(parser, "(")) {
        struct acsl_node *inner = parse_range(parser);
        parser_expect(parser, ")");
        return inner;
    }
    if (parser_sees(parser, 0, "{"))
        acsl_refuse(parser->owner, token->offset, "a set or an update in braces");
    if (token->kind == ACSL_TOKEN_SYMBOL || token->kind == ACSL_TOKEN_END) {
        parser_complain(parser, "a term");
        return number_node(parser, token->offset, 0);
    }
    parser->next++;
    if (token->kind == ACSL_TOKEN_WORD)
        return parse_word(parser, token);
    return number_node(parser, token->offset,
                       token->kind == ACSL_TOKEN_NUMBER ? number_value(parser, token)
                                                        : character_value(parser, token));
}

static struct acsl_node *parse_postfix(struct parser *parser)
{
    struct acsl_node *node = parse_primary(parser);
    for (;;) {
        uint32_t offset = here(parser);
        if (parser_accept(parser, "[")) {
            node = parser_node(parser, offset, ACSL_INDEX, NULL, node, parse_range(parser));
            parser_expect(parser, "]");
            continue;
        }
        if (parser_accept(parser, "->"))
            node = parser_node(parser, offset, ACSL_UNARY, "*", node, NULL);
        else if (!parser_accept(parser, "."))
            return node;
        node = parser_node(parser, offset, ACSL_MEMBER, parser_identifier(parser), node, NULL);
    }
}

static void descend(struct parser *parser)
{
    if (++parser->depth > 3 * ACSL_MAX_DEPTH)
        acsl_fail(parser->owner, here(parser), "terms nest more than %d deep", ACSL_MAX_DEPTH);
}

static struct acsl_node *parse_type_in_parentheses(struct parser *parser)
{
    parser_expect(parser, "(");
    struct acsl_node *type = parse_type(parser);
    parser_expect(parser, ")");
    return type;
}

static struct acsl_node *parse_unary(struct parser *parser)
{
    descend(parser);
    const struct acsl_token *token = parser_peek(parser, 0);
    struct acsl_node *node;
    if (sees_among(parser, " - + ! ~ * & ")) {
        parser->next++;
        node =
            parser_node(parser, token->offset, ACSL_UNARY, token->text, parse_unary(parser), NULL);
    } else if (parser_accept(parser, "sizeof")) {
        node = sees_type(parser) ? parse_type_in_parentheses(parser) : parse_unary(parser);
        node = parser_node(parser, token->offset, ACSL_SIZEOF, NULL, node, NULL);
    } else if (sees_type(parser)) {
        node = parse_type_in_parentheses(parser);
        node = parser_node(parser, token->offset, ACSL_CAST, NULL, node, parse_unary(parser));
    } else {
        node = parse_postfix(parser);
    }
    parser->depth--;
    return node;
}

static struct acsl_node *parse_binary(struct parser *parser, int weakest);

static struct acsl_node *parse_chain(struct parser *parser, struct acsl_node *left)
{
    struct acsl_node *chain = NULL;
    bool rises = false, falls = false, differs = false;
    while (acsl_is_comparison(parser_peek(parser, 0)->text)) {
        const struct acsl_token *token = parser_peek(parser, 0);
        parser->next++;
        rises |= token->text[0] == '<';
        falls |= token->text[0] == '>';
        differs |= token->text[0] == '!';
        if (chain && (differs || (rises && falls)))
            acsl_fail(parser->owner, token->offset, "chained comparisons must run one way");
        struct acsl_node *right = parse_binary(parser, acsl_precedence("==") + 1);
        struct acsl_node *link =
            parser_node(parser, token->offset, ACSL_BINARY, token->text, left, right);
        chain = chain ? parser_node(parser, token->offset, ACSL_BINARY, "&&", chain, link) : link;
        left = right;
    }
    return chain ? chain : left;
}

static struct acsl_node *parse_binary(struct parser *parser, int weakest)
{
    descend(parser);
    struct acsl_node *left = parse_unary(parser);
    while (acsl_precedence(parser_peek(parser, 0)->text) >= weakest) {
        const struct acsl_token *token = parser_peek(parser, 0);
        if (acsl_is_comparison(token->text)) {
            left = parse_chain(parser, left);
            continue;
        }
        bool groups_right = parser_sees(parser, 0, "==>");
        parser->next++;
        struct acsl_node *right =
            parse_binary(parser, acsl_precedence(token->text) + !groups_right);
        left = parser_node(parser, token->offset, ACSL_BINARY, token->text, left, right);
    }
    if (sees_among(parser, " --> <--> \\in ")) {
        g_autofree char *name = g_strdup_printf("'%s'", parser_peek(parser, 0)->text);
        acsl_refuse(parser->owner, here(parser), name);
    }
    parser->depth--;
    return left;
}

struct acsl_node *parse_term(struct parser *parser)
{
    descend(parser);
    struct acsl_node *node = parse_binary(parser, 1);
    uint32_t offset = here(parser);
    if (parser_accept(parser, "?")) {
        node = parser_node(parser, offset, ACSL_CONDITIONAL, NULL, node, parse_term(parser));
        parser_expect(parser, ":");
        acsl_node_add(node, parse_term(parser));
    }
    parser->depth--;
    return node;
}
