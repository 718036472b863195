#include "witness/outline/outline.h"

enum {
    DEEPEST_NESTING = 2000
};

#define TYPE_WORDS                                                                                 \
    "void char short int long float double signed unsigned _Bool struct union enum const "         \
    "volatile static extern register auto typedef typeof __typeof__ __auto_type __attribute__ "    \
    "_Alignas _Static_assert __label__"
#define NOT_CALLED                                                                                 \
    TYPE_WORDS " if while for switch return else do case sizeof _Alignof __alignof__ asm __asm__ " \
               "__asm __volatile__ __extension__ __attribute __typeof _Generic"
#define WEAK_OPERATORS ASSIGNMENT_OPERATORS " , ; ? : return case"

struct parser {
    struct outline *outline;
    const struct c_tokens *tokens;
    uint32_t depth;
};

static uint32_t parse_statement(struct parser *parser, uint32_t first, uint32_t limit,
                                uint32_t parent);

static bool is_word(const struct c_tokens *tokens, uint32_t index)
{
    return c_token_at(tokens, index)->kind == LEXEME_WORD;
}

static struct statement *statement_at(const struct parser *parser, uint32_t index)
{
    return outline_statement(parser->outline, index);
}

/* Parses a child that follows `elder`, if there is one. */
static uint32_t parse_child(struct parser *parser, uint32_t parent, uint32_t elder, uint32_t first,
                            uint32_t limit)
{
    uint32_t child = parse_statement(parser, first, limit, parent);
    if (elder)
        statement_at(parser, elder)->sibling = child;
    else
        statement_at(parser, parent)->child = child;
    uint32_t *last = &statement_at(parser, parent)->last;
    *last = MAX(*last, statement_at(parser, child)->last);
    return child;
}

static void parse_block(struct parser *parser, uint32_t self, uint32_t first)
{
    uint32_t closing = c_token_skip(parser->tokens, first) - 1;
    statement_at(parser, self)->last = closing;
    uint32_t child = parse_child(parser, self, 0, first + 1, closing - 1);
    while (child)
        child =
            parse_child(parser, self, child, statement_at(parser, child)->last + 1, closing - 1);
}

/* Returns the closing parenthesis. */
static uint32_t parse_test(struct parser *parser, uint32_t self, uint32_t opening)
{
    struct statement *statement = statement_at(parser, self);
    uint32_t closing = c_token_skip(parser->tokens, opening) - 1;
    uint32_t end = closing;
    if (statement->kind == STATEMENT_FOR) {
        opening = c_token_find(parser->tokens, opening + 1, closing, ";");
        end = opening ? c_token_find(parser->tokens, opening + 1, closing, ";") : 0;
    }
    statement->last = closing;
    if (end > opening) {
        statement->test_first = opening + 1;
        statement->test_last = end - 1;
    } else {
        statement->kind = STATEMENT_MACRO;
    }
    return closing;
}

static void parse_controlled(struct parser *parser, uint32_t self, uint32_t first, uint32_t limit)
{
    uint32_t body = parse_child(parser, self, 0, parse_test(parser, self, first + 1) + 1, limit);
    const struct statement *statement = statement_at(parser, self);
    if (statement->kind == STATEMENT_IF && c_token_is(parser->tokens, statement->last + 1, "else"))
        parse_child(parser, self, body, statement->last + 2, limit);
}

static void parse_do(struct parser *parser, uint32_t self, uint32_t first, uint32_t limit)
{
    parse_child(parser, self, 0, first + 1, limit);
    uint32_t keyword = statement_at(parser, self)->last + 1;
    if (!c_token_is(parser->tokens, keyword, "while")) {
        statement_at(parser, self)->kind = STATEMENT_MACRO;
        return;
    }
    uint32_t closing = parse_test(parser, self, keyword + 1);
    statement_at(parser, self)->last += c_token_is(parser->tokens, closing + 1, ";");
}

/* It ends at its semicolon, or before a keyword that shows that a macro held the semicolon. */
static void parse_simple(struct parser *parser, uint32_t self, uint32_t first, uint32_t limit)
{
    const struct c_tokens *tokens = parser->tokens;
    uint32_t end = c_token_is(tokens, first, ";")
                       ? first
                       : c_token_find(tokens, c_token_skip(tokens, first), limit,
                                      "; if else for while do switch return case");
    uint32_t last = end ? end - !c_token_is(tokens, end, ";") : limit;
    statement_at(parser, self)->last = last;
    for (uint32_t index = first, child = 0; index < last; index++) {
        if (c_token_is(tokens, index, "(") && c_token_is(tokens, index + 1, "{")) {
            child = parse_child(parser, self, child, index + 1, last);
            index = c_token_skip(tokens, index + 1) - 1;
        }
    }
}

static bool starts_declaration(const struct c_tokens *tokens, uint32_t first)
{
    first += c_token_is(tokens, first, "__extension__");
    uint32_t name = first + 1;
    while (c_token_is(tokens, name, "*"))
        name++;
    return c_token_is(tokens, first, TYPE_WORDS) ||
           (is_word(tokens, first) && is_word(tokens, name) &&
            !c_token_is(tokens, first, "asm __asm__"));
}

static enum statement_kind classify(const struct c_tokens *tokens, uint32_t first)
{
    static const char *const openers[] = {[STATEMENT_BLOCK] = "{",
                                          [STATEMENT_RETURN] = "return",
                                          [STATEMENT_JUMP] = "goto break continue",
                                          [STATEMENT_LABEL] = "case",
                                          [STATEMENT_IF] = "if",
                                          [STATEMENT_SWITCH] = "switch",
                                          [STATEMENT_WHILE] = "while",
                                          [STATEMENT_DO] = "do",
                                          [STATEMENT_FOR] = "for"};
    for (size_t kind = 0; kind < G_N_ELEMENTS(openers); kind++)
        if (openers[kind] && c_token_is(tokens, first, openers[kind]))
            return kind;
    if (is_word(tokens, first) && c_token_is(tokens, first + 1, ":"))
        return STATEMENT_LABEL;
    if (starts_declaration(tokens, first))
        return STATEMENT_DECLARATION;
    uint32_t after =
        c_token_is(tokens, first + 1, "(") ? c_token_skip(tokens, first + 1) : first + 1;
    bool is_macro =
        is_word(tokens, first) && (is_word(tokens, after) || c_token_is(tokens, after, "{"));
    return is_macro ? STATEMENT_MACRO : STATEMENT_EXPRESSION;
}

static void parse_parts(struct parser *parser, uint32_t self, uint32_t first, uint32_t limit)
{
    const struct c_tokens *tokens = parser->tokens;
    struct statement *statement = statement_at(parser, self);
    if (statement->kind == STATEMENT_BLOCK) {
        parse_block(parser, self, first);
    } else if (statement->kind == STATEMENT_DO) {
        parse_do(parser, self, first, limit);
    } else if (statement->kind >= STATEMENT_IF) {
        parse_controlled(parser, self, first, limit);
    } else if (statement->kind == STATEMENT_LABEL) {
        statement->last = c_token_find(tokens, first, limit, ":") ?: limit;
        parse_child(parser, self, 0, statement->last + 1, limit);
    } else if (statement->kind == STATEMENT_MACRO) {
        if (c_token_is(tokens, first + 1, "("))
            statement->last = c_token_skip(tokens, first + 1) - 1;
        parse_child(parser, self, 0, statement->last + 1, limit);
    } else {
        parse_simple(parser, self, first, limit);
    }
}

static uint32_t parse_statement(struct parser *parser, uint32_t first, uint32_t limit,
                                uint32_t parent)
{
    struct outline *outline = parser->outline;
    if (first > limit || parser->depth == DEEPEST_NESTING)
        return 0;
    uint32_t self = outline->statements->len;
    struct statement statement = {.kind = classify(parser->tokens, first),
                                  .first = first,
                                  .last = first,
                                  .parent = parent,
                                  .definition = outline->definitions->len};
    g_array_append_val(outline->statements, statement);
    parser->depth++;
    parse_parts(parser, self, first, limit);
    parser->depth--;
    uint32_t *last = &statement_at(parser, self)->last;
    *last = MIN(*last, limit);
    for (uint32_t token = first; token <= *last; token++)
        outline->owners[token] = outline->owners[token] ?: self;
    return self;
}

/* The word before the parameters, among the tokens that precede a body; or 0. */
static uint32_t declared_name(const struct c_tokens *tokens, uint32_t first, uint32_t body)
{
    uint32_t name = 0;
    for (uint32_t index = first; index < body;) {
        if (c_token_is(tokens, index, "="))
            return 0;
        if (is_word(tokens, index) && c_token_is(tokens, index + 1, "(") &&
            !c_token_is(tokens, index, NOT_CALLED) && !c_token_is(tokens, index + 2, "*"))
            name = index;
        index = c_token_is(tokens, index + 1, "*") ? index + 1 : c_token_skip(tokens, index);
    }
    return name;
}

static void parse_file(struct parser *parser)
{
    const struct c_tokens *tokens = parser->tokens;
    uint32_t start = 1;
    uint32_t old_style_start = 1; /* such a definition declares its parameters before its body */
    for (uint32_t index = 1; index < tokens->items->len; index = c_token_skip(tokens, index)) {
        if (c_token_is(tokens, index, ";"))
            start = index + 1;
        if (c_token_is(tokens, index, "(") && is_word(tokens, c_token_skip(tokens, index)))
            old_style_start = start;
        if (!c_token_is(tokens, index, "{") || !c_token_is(tokens, index - 1, ") ;"))
            continue;
        struct definition definition = {.first = start == index ? old_style_start : start};
        definition.name = declared_name(tokens, definition.first, index);
        if (!definition.name)
            continue;
        start = c_token_skip(tokens, index);
        definition.body = parse_statement(parser, index, start - 1, 0);
        g_array_append_val(parser->outline->definitions, definition);
    }
}

struct outline *outline_new(const struct source *source)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(source->bytes, &size);
    struct outline *outline = g_new(struct outline, 1);
    *outline = (struct outline){.source = source,
                                .tokens = c_tokens_new(text, size),
                                .statements = g_array_new(FALSE, TRUE, sizeof(struct statement)),
                                .definitions = g_array_new(FALSE, TRUE, sizeof(struct definition))};
    outline->owners = g_new0(uint32_t, outline->tokens->items->len);
    g_array_set_size(outline->statements, 1);
    g_array_set_size(outline->definitions, 1);
    parse_file(&(struct parser){outline, outline->tokens, 0});
    return outline;
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    c_tokens_free(outline->tokens);
    g_array_unref(outline->statements);
    g_array_unref(outline->definitions);
    g_free(outline->owners);
    g_free(outline);
}

uint32_t outline_find_definition(const struct outline *outline, const char *name)
{
    for (uint32_t index = 1; index < outline->definitions->len; index++)
        if (g_str_equal(outline_token(outline, outline_definition(outline, index)->name)->text,
                        name))
            return index;
    return 0;
}

const char *outline_function_at(const struct outline *outline, uint32_t token)
{
    uint32_t definition = outline_owner(outline, token)->definition;
    return outline_token(outline, outline_definition(outline, definition)->name)->text;
}

static bool is_in_declarator(const struct outline *outline, uint32_t token)
{
    const struct statement *owner = outline_owner(outline, token);
    if (owner->kind != STATEMENT_DECLARATION)
        return false;
    uint32_t start = owner->first;
    for (uint32_t comma = 0; (comma = c_token_find(outline->tokens, start, token, ","));)
        start = comma + 1;
    return !c_token_find(outline->tokens, start, token, "= [");
}

uint32_t outline_call_start(const struct outline *outline, uint32_t closing)
{
    const struct c_tokens *tokens = outline->tokens;
    const struct statement *owner = outline_owner(outline, closing);
    uint32_t start = c_token_at(tokens, closing)->partner;
    if (!start || !c_token_is(tokens, closing, ")") || !owner->kind ||
        owner->kind == STATEMENT_MACRO || is_in_declarator(outline, closing))
        return 0;
    do {
        start -= c_token_is(tokens, start - 1, ". ->");
        while (start > owner->first && c_token_is(tokens, start - 1, "]") &&
               c_token_at(tokens, start - 1)->partner)
            start = c_token_at(tokens, start - 1)->partner;
        uint32_t group =
            c_token_is(tokens, start - 1, ")") ? c_token_at(tokens, start - 1)->partner : 0;
        if (group >= owner->first && c_token_is(tokens, group + 1, "*"))
            return group;
        if (!is_word(tokens, --start) || c_token_is(tokens, start, NOT_CALLED))
            return 0;
    } while (c_token_is(tokens, start - 1, ". ->"));
    return start;
}

const char *outline_callee(const struct outline *outline, uint32_t closing)
{
    uint32_t start = outline_call_start(outline, closing);
    bool is_named = start && start + 1 == outline_token(outline, closing)->partner;
    return is_named ? outline_token(outline, start)->text : "";
}

uint32_t outline_operand_start(const struct outline *outline, uint32_t symbol, const char *stops)
{
    const struct c_tokens *tokens = outline->tokens;
    uint32_t first = outline_owner(outline, symbol)->first;
    uint32_t start = symbol;
    while (start > first && !c_token_is(tokens, start - 1, "( [ { " WEAK_OPERATORS) &&
           !c_token_is(tokens, start - 1, stops))
        start = c_token_at(tokens, start - 1)->partner ?: start - 1;
    return start;
}

uint32_t outline_operand_end(const struct outline *outline, uint32_t symbol, const char *stops)
{
    const struct c_tokens *tokens = outline->tokens;
    uint32_t last = outline_owner(outline, symbol)->last;
    uint32_t next = symbol + 1;
    while (next <= last && !c_token_is(tokens, next, ") ] } " WEAK_OPERATORS) &&
           !c_token_is(tokens, next, stops))
        next = c_token_skip(tokens, next);
    return next - 1;
}
