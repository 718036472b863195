#include "analysis/acsl/lexer.h"

#include <string.h>

enum {
    LONGEST_PASTED_TOKEN = 256
};

void acsl_fail(struct acsl_annotation *owner, uint32_t offset, const char *format, ...)
{
    if (owner->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    owner->error = g_string_chunk_insert(owner->strings, valid);
    owner->error_offset = offset;
}

void acsl_refuse(struct acsl_annotation *owner, uint32_t offset, const char *construct)
{
    if (!owner->error)
        owner->unsupported = true;
    acsl_fail(owner, offset, "%s is not supported", construct);
}

static GArray *new_tokens(void)
{
    return g_array_new(false, false, sizeof(struct acsl_token));
}

static struct acsl_token *token_at(const GArray *tokens, uint32_t index)
{
    return &g_array_index(tokens, struct acsl_token, index);
}

static bool has_text(const GArray *tokens, uint32_t index, const char *text)
{
    return index < tokens->len && strcmp(token_at(tokens, index)->text, text) == 0;
}

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$';
}

static size_t number_length(const char *text)
{
    size_t length = 0;
    while (is_word_character(text[length]) || (text[length] == '.' && text[length + 1] != '.'))
        length++;
    return length;
}

static size_t literal_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != text[0] && text[length] != '\n')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == text[0]);
}

/* Returns the length of the token that starts the text. */
static size_t scan_token(const char *text, struct acsl_token *token)
{
    static const char *const symbols[] = {"<==>", "<-->", "==>", "-->", "...", "==",
                                          "!=",   "<=",   ">=",  "<<",  ">>",  "&&",
                                          "||",   "^^",   "->",  "..",  "##"};
    static const char *const mathematical[][2] = {
        {"∀", "\\forall"}, {"∃", "\\exists"}, {"⇒", "==>"}, {"⇔", "<==>"},    {"∧", "&&"},
        {"∨", "||"},       {"¬", "!"},        {"≡", "=="},  {"≢", "!="},      {"≠", "!="},
        {"≤", "<="},       {"≥", ">="},       {"⊻", "^^"},  {"ℤ", "integer"}, {"𝔹", "boolean"}};
    if (g_ascii_isdigit(*text)) {
        token->kind = ACSL_TOKEN_NUMBER;
        return number_length(text);
    }
    if (is_word_character(*text) || (*text == '\\' && g_ascii_isalpha(text[1]))) {
        size_t length = 1;
        while (is_word_character(text[length]))
            length++;
        token->kind = ACSL_TOKEN_WORD;
        return length;
    }
    if (*text == '\'' || *text == '"') {
        token->kind = ACSL_TOKEN_LITERAL;
        return literal_length(text);
    }
    token->kind = ACSL_TOKEN_SYMBOL;
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
        if (g_str_has_prefix(text, symbols[i]))
            return strlen(symbols[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(mathematical); i++)
        if (g_str_has_prefix(text, mathematical[i][0])) {
            token->text = mathematical[i][1];
            if (g_ascii_isalpha(token->text[strlen(token->text) - 1]))
                token->kind = ACSL_TOKEN_WORD;
            return strlen(mathematical[i][0]);
        }
    size_t length = 1;
    while ((text[length] & 0xc0) == 0x80)
        length++;
    return length;
}

size_t acsl_blank_length(const char *text)
{
    static const char unbreakable[] = "\u00A0"; /* as pasted from a web page */
    if (*text == unbreakable[0] && text[1] == unbreakable[1])
        return strlen(unbreakable);
    return *text == '@' || g_ascii_isspace(*text);
}

static GArray *scan(struct acsl_annotation *owner, const char *text, size_t start)
{
    GArray *tokens = new_tokens();
    for (const char *at = text + start; *at;) {
        if (acsl_blank_length(at) || (*at == '\\' && g_ascii_isspace(at[1]))) {
            at += MAX(acsl_blank_length(at), 1);
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else {
            struct acsl_token token = {.offset = (uint32_t)(at - text)};
            size_t length = scan_token(at, &token);
            if (!token.text)
                token.text = g_string_chunk_insert_len(owner->strings, at, (gssize)length);
            g_array_append_val(tokens, token);
            at += length;
        }
    }
    return tokens;
}

struct expansion {
    struct acsl_annotation *owner;
    const struct acsl_context *context;
    GPtrArray *active; /* the names of the macros being expanded */
    uint32_t work, depth;
};

static void expand(struct expansion *expansion, const GArray *input, GArray *output);

/* Reads the list that opens at `*index`, and leaves `*index` at its end. NULL if it has none. */
static GPtrArray *split_list(const GArray *tokens, uint32_t *index)
{
    GPtrArray *items = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(items, new_tokens());
    int depth = 0;
    for (uint32_t i = *index + 1; i < tokens->len; i++) {
        depth += has_text(tokens, i, "(") - has_text(tokens, i, ")");
        if (depth < 0) {
            *index = i;
            return items;
        }
        if (depth == 0 && has_text(tokens, i, ","))
            g_ptr_array_add(items, new_tokens());
        else
            g_array_append_vals(items->pdata[items->len - 1], token_at(tokens, i), 1);
    }
    g_ptr_array_unref(items);
    return NULL;
}

static const GArray *argument_for(const char *name, const GPtrArray *parameters,
                                  const GPtrArray *arguments)
{
    for (uint32_t i = 0; parameters && i < parameters->len; i++)
        if (has_text(parameters->pdata[i], 0, name))
            return arguments->pdata[i];
    return NULL;
}

static void paste(struct acsl_annotation *owner, GArray *tokens)
{
    for (uint32_t i = 1; i + 1 < tokens->len && !owner->error; i++) {
        if (!has_text(tokens, i, "##"))
            continue;
        struct acsl_token *left = token_at(tokens, i - 1);
        g_autofree char *joined = g_strconcat(left->text, token_at(tokens, i + 1)->text, NULL);
        if (left->kind == ACSL_TOKEN_SYMBOL || scan_token(joined, left) != strlen(joined) ||
            strlen(joined) > LONGEST_PASTED_TOKEN)
            acsl_refuse(owner, left->offset, "'##' that makes neither a name nor a number");
        left->text = g_string_chunk_insert(owner->strings, joined);
        g_array_remove_range(tokens, i--, 2);
    }
}

/* The macro's body for the use at `*index`, which moves to the use's last token. */
static GArray *substitute(struct expansion *expansion, const char *definition, const GArray *input,
                          uint32_t *index)
{
    const struct acsl_token *use = token_at(input, *index);
    g_autoptr(GArray) body = scan(expansion->owner, definition, 0);
    g_autoptr(GPtrArray) parameters = NULL;
    g_autoptr(GPtrArray) arguments = NULL;
    GArray *result = new_tokens();
    uint32_t head = 0;
    if (definition[strlen(use->text)] == '(') {
        head = 1;
        ++*index;
        parameters = split_list(body, &head);
        arguments = split_list(input, index);
        if (!parameters || !arguments || parameters->len != arguments->len) {
            acsl_fail(expansion->owner, use->offset, "the arguments do not match the macro '%s'",
                      use->text);
            return result;
        }
    }
    for (uint32_t i = head + 1; i < body->len; i++) {
        struct acsl_token token = *token_at(body, i);
        token.offset = use->offset;
        if (has_text(body, i, "#") || has_text(body, i, "__VA_ARGS__"))
            acsl_refuse(expansion->owner, use->offset, "a macro with '#' or '...'");
        const GArray *argument = argument_for(token.text, parameters, arguments);
        if (!argument)
            g_array_append_val(result, token);
        else if (has_text(body, i - 1, "##") || has_text(body, i + 1, "##"))
            g_array_append_vals(result, argument->data, argument->len);
        else
            expand(expansion, argument, result);
        if (result->len > ACSL_MAX_TOKENS)
            break;
    }
    paste(expansion->owner, result);
    return result;
}

static const char *macro_at(struct expansion *expansion, const GArray *input, uint32_t index)
{
    struct acsl_token *token = token_at(input, index);
    const struct acsl_context *context = expansion->context;
    if (token->kind != ACSL_TOKEN_WORD || token->text[0] == '\\' || !context || !context->macro)
        return NULL;
    /* <assert.h> must not rewrite the clause. */
    if (token->is_final || strcmp(token->text, "assert") == 0)
        return NULL;
    if (g_ptr_array_find_with_equal_func(expansion->active, token->text, g_str_equal, NULL)) {
        token->is_final = true;
        return NULL;
    }
    const char *definition = context->macro(context->data, token->text);
    if (!definition || !g_str_has_prefix(definition, token->text))
        return NULL;
    bool has_parameters = definition[strlen(token->text)] == '(';
    return has_parameters && !has_text(input, index + 1, "(") ? NULL : definition;
}

static void expand(struct expansion *expansion, const GArray *input, GArray *output)
{
    expansion->depth++;
    for (uint32_t i = 0; i < input->len && !expansion->owner->error; i++) {
        const struct acsl_token *token = token_at(input, i);
        if (++expansion->work > 4 * ACSL_MAX_TOKENS || output->len > ACSL_MAX_TOKENS)
            acsl_fail(expansion->owner, token->offset, "the annotation has more than %d tokens",
                      ACSL_MAX_TOKENS);
        if (expansion->depth > ACSL_MAX_DEPTH)
            acsl_fail(expansion->owner, token->offset, "macros nest more than %d deep",
                      ACSL_MAX_DEPTH);
        const char *definition = macro_at(expansion, input, i);
        if (!definition) {
            g_array_append_vals(output, token, 1);
            continue;
        }
        g_autoptr(GArray) body = substitute(expansion, definition, input, &i);
        g_ptr_array_add(expansion->active, (gpointer)token->text);
        expand(expansion, body, output);
        g_ptr_array_set_size(expansion->active, (int)expansion->active->len - 1);
    }
    expansion->depth--;
}

GArray *acsl_tokens(struct acsl_annotation *owner, const char *comment,
                    const struct acsl_context *context)
{
    GArray *tokens = new_tokens();
    size_t length = strlen(comment);
    if (length >= 4 && comment[1] == '*' && g_str_has_suffix(comment, "*/"))
        length -= 2;
    if (length > ACSL_MAX_BYTES) {
        acsl_fail(owner, 0, "the annotation is longer than %d bytes", ACSL_MAX_BYTES);
    } else {
        g_autofree char *text = g_strndup(comment, length);
        g_autoptr(GArray) written = scan(owner, text, MIN(length, 2));
        g_autoptr(GPtrArray) active = g_ptr_array_new();
        struct expansion expansion = {.owner = owner, .context = context, .active = active};
        expand(&expansion, written, tokens);
    }
    struct acsl_token end = {.kind = ACSL_TOKEN_END, .text = "", .offset = (uint32_t)length};
    g_array_append_val(tokens, end);
    return tokens;
}
