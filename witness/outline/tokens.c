#include "witness/outline/tokens.h"

#include <string.h>

struct scanner {
    const char *text;
    size_t size;
    struct c_token here;
    uint32_t dead_depth; /* of conditionals, inside an #if 0 */
};

static char peek(const struct scanner *scanner, size_t ahead)
{
    size_t offset = scanner->here.offset + ahead;
    return offset < scanner->size ? scanner->text[offset] : '\0';
}

static bool is_done(const struct scanner *scanner)
{
    return scanner->here.offset >= scanner->size;
}

static bool sees(const struct scanner *scanner, const char *text)
{
    for (size_t index = 0; text[index]; index++)
        if (peek(scanner, index) != text[index])
            return false;
    return true;
}

static bool sees_one_of(const struct scanner *scanner, const char *characters)
{
    return peek(scanner, 0) && strchr(characters, peek(scanner, 0));
}

static void advance(struct scanner *scanner, size_t count)
{
    struct c_token *here = &scanner->here;
    for (; count && !is_done(scanner); count--) {
        bool ends_line = sees_one_of(scanner, "\r\n") && !sees(scanner, "\r\n");
        here->offset++;
        here->line += ends_line;
        here->byte_column = ends_line ? 1 : here->byte_column + 1;
        here->column = ends_line ? 1 : here->column + ((peek(scanner, 0) & 0xC0) != 0x80);
    }
}

static bool skip_splice(struct scanner *scanner)
{
    if (!sees(scanner, "\\\n") && !sees(scanner, "\\\r"))
        return false;
    advance(scanner, sees(scanner, "\\\r\n") ? 3 : 2);
    return true;
}

static bool is_inside_line(const struct scanner *scanner)
{
    return !is_done(scanner) && !sees_one_of(scanner, "\r\n");
}

static bool skip_comment(struct scanner *scanner)
{
    if (sees(scanner, "//")) {
        while (is_inside_line(scanner))
            if (!skip_splice(scanner))
                advance(scanner, 1);
        return true;
    }
    if (!sees(scanner, "/*"))
        return false;
    for (advance(scanner, 2); !is_done(scanner) && !sees(scanner, "*/");)
        advance(scanner, 1);
    advance(scanner, 2);
    return true;
}

static bool skip_quoted(struct scanner *scanner)
{
    char quote = peek(scanner, 0);
    if (!sees_one_of(scanner, "'\""))
        return false;
    for (advance(scanner, 1); is_inside_line(scanner) && peek(scanner, 0) != quote;)
        if (!skip_splice(scanner))
            advance(scanner, sees(scanner, "\\") ? 2 : 1);
    advance(scanner, peek(scanner, 0) == quote);
    return true;
}

static void skip_directive(struct scanner *scanner, struct c_tokens *tokens)
{
    advance(scanner, 1);
    while (sees_one_of(scanner, " \t"))
        advance(scanner, 1);
    bool opens = sees(scanner, "if");
    bool closes = sees(scanner, "endif");
    bool turns = sees(scanner, "el");
    if (opens &&
        (scanner->dead_depth || (sees(scanner, "if 0") && g_ascii_isspace(peek(scanner, 4)))))
        scanner->dead_depth++;
    else if (scanner->dead_depth && (closes || (turns && scanner->dead_depth == 1)))
        scanner->dead_depth--;
    while (is_inside_line(scanner))
        if (!skip_splice(scanner) && !skip_comment(scanner) && !skip_quoted(scanner))
            advance(scanner, 1);
    advance(scanner, sees(scanner, "\r\n") ? 2 : 1);
    if (opens || closes || turns)
        g_array_append_val(tokens->conditionals, scanner->here);
}

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || character & 0x80;
}

static void skip_number(struct scanner *scanner)
{
    while (is_word_character(peek(scanner, 0)) || sees(scanner, ".")) {
        bool has_sign =
            sees_one_of(scanner, "eEpP") && (peek(scanner, 1) == '+' || peek(scanner, 1) == '-');
        advance(scanner, has_sign ? 2 : 1);
    }
}

static size_t punctuator_length(const struct scanner *scanner)
{
    static const char *const long_ones[] = {
        "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "<%", "%>", "<:", ":>", "%:"};
    for (size_t index = 0; index < G_N_ELEMENTS(long_ones); index++)
        if (sees(scanner, long_ones[index]))
            return strlen(long_ones[index]);
    return 1;
}

/* A word may start with a backslash, as \result does. */
static enum lexeme skip_token(struct scanner *scanner)
{
    if (skip_quoted(scanner))
        return LEXEME_QUOTED;
    if (g_ascii_isdigit(peek(scanner, sees(scanner, ".")))) {
        skip_number(scanner);
        return LEXEME_NUMBER;
    }
    if (!is_word_character(peek(scanner, sees(scanner, "\\")))) {
        advance(scanner, punctuator_length(scanner));
        return LEXEME_PUNCTUATOR;
    }
    for (advance(scanner, 1); is_word_character(peek(scanner, 0));)
        advance(scanner, 1);
    return LEXEME_WORD;
}

static void add_token(struct scanner *scanner, struct c_tokens *tokens)
{
    struct c_token token = scanner->here;
    token.kind = skip_token(scanner);
    token.end = scanner->here.offset;
    if (scanner->dead_depth)
        return;
    token.text = g_string_chunk_insert_len(tokens->strings, scanner->text + token.offset,
                                           token.end - token.offset);
    g_array_append_val(tokens->items, token);
}

static void pair_brackets(struct c_tokens *tokens)
{
    struct c_token *items = (struct c_token *)tokens->items->data;
    g_autofree uint32_t *open = g_new(uint32_t, tokens->items->len);
    uint32_t depth = 0;
    for (uint32_t index = 1; index < tokens->items->len; index++) {
        if (c_token_is(tokens, index, "( [ {")) {
            open[depth++] = index;
        } else if (depth && c_token_is(tokens, index, ") ] }")) {
            items[index].partner = open[--depth];
            items[open[depth]].partner = index;
        }
    }
}

struct c_tokens *c_tokens_new(const char *text, size_t size)
{
    struct c_tokens *tokens = g_new(struct c_tokens, 1);
    *tokens = (struct c_tokens){g_array_new(FALSE, FALSE, sizeof(struct c_token)),
                                g_array_new(FALSE, FALSE, sizeof(struct c_token)),
                                g_string_chunk_new(1 << 10)};
    g_array_append_val(tokens->items, (struct c_token){.text = ""});
    struct scanner scanner = {
        text, MIN(size, G_MAXUINT32), {.line = 1, .column = 1, .byte_column = 1}, 0};
    if (sees(&scanner, "\xEF\xBB\xBF"))
        scanner.here.offset = 3;
    while (!is_done(&scanner)) {
        if (sees(&scanner, "#"))
            skip_directive(&scanner, tokens);
        else if (!peek(&scanner, 0) || sees_one_of(&scanner, " \t\r\n\f\v"))
            advance(&scanner, 1);
        else if (!skip_splice(&scanner) && !skip_comment(&scanner))
            add_token(&scanner, tokens);
    }
    pair_brackets(tokens);
    return tokens;
}

void c_tokens_free(struct c_tokens *tokens)
{
    g_array_unref(tokens->items);
    g_array_unref(tokens->conditionals);
    g_string_chunk_free(tokens->strings);
    g_free(tokens);
}

bool c_token_is(const struct c_tokens *tokens, uint32_t index, const char *choices)
{
    const struct c_token *token = c_token_at(tokens, index);
    while (*choices) {
        size_t length = strcspn(choices, " ");
        if (length == token->end - token->offset && memcmp(choices, token->text, length) == 0)
            return true;
        choices += length + (choices[length] == ' ');
    }
    return false;
}

uint32_t c_token_skip(const struct c_tokens *tokens, uint32_t index)
{
    return MAX(index, c_token_at(tokens, index)->partner) + 1;
}

uint32_t c_token_find(const struct c_tokens *tokens, uint32_t first, uint32_t last,
                      const char *choices)
{
    for (uint32_t index = first; index <= last; index = c_token_skip(tokens, index))
        if (c_token_is(tokens, index, choices))
            return index;
    return 0;
}

uint32_t c_token_from_line(const struct c_tokens *tokens, uint32_t line)
{
    uint32_t low = 1;
    for (uint32_t high = tokens->items->len; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (c_token_at(tokens, middle)->line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

char *c_tokens_spell(const struct c_tokens *tokens, uint32_t first, uint32_t last)
{
    GString *text = g_string_new(NULL);
    for (uint32_t index = first; index <= last; index++) {
        if (index > first &&
            c_token_at(tokens, index - 1)->end != c_token_at(tokens, index)->offset)
            g_string_append_c(text, ' ');
        g_string_append(text, c_token_at(tokens, index)->text);
    }
    return g_string_free(text, FALSE);
}
