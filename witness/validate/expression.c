#include "witness/validate/expression.h"

#include <string.h>

#define TYPE_WORDS                                                                                 \
    "void char short int long float double signed unsigned _Bool __int128 struct union enum "      \
    "const volatile"

GHashTable *macros_from_definitions(const char *preprocessed)
{
    GHashTable *macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(preprocessed, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "#define "))
            continue;
        const char *start = *line + strlen("#define ");
        size_t length = strcspn(start, " (");
        char *name = g_strndup(start, length);
        const char *earlier = g_hash_table_lookup(macros, name);
        const char *body = start[length] == '(' ? start + strcspn(start, ")") : start + length;
        body += *body == ')';
        g_hash_table_replace(macros, name, g_strjoin(" + ", body, earlier, NULL));
    }
    /* A program that declares these words gives them its own meaning. */
    for (const char *const *word = (const char *const[]){"true", "false", NULL}; *word; word++) {
        g_autofree char *pattern = g_strdup_printf("[{,*\\s]%s\\s*[,=;})]", *word);
        if (!g_hash_table_contains(macros, *word) &&
            g_regex_match_simple(pattern, preprocessed, G_REGEX_RAW, 0))
            g_hash_table_insert(macros, g_strdup(*word), g_strdup(*word));
    }
    return macros;
}

static uint32_t last_of(const struct c_tokens *tokens)
{
    return tokens->items->len - 1;
}

/* Whether it is "(name)" before "(", which only the name's declaration tells from a call. */
static bool is_named_cast(const struct c_tokens *tokens, uint32_t opening)
{
    return c_token_is(tokens, opening, "(") &&
           c_token_at(tokens, opening)->partner == opening + 2 &&
           c_token_at(tokens, opening + 1)->kind == LEXEME_WORD &&
           c_token_is(tokens, opening + 3, "(");
}

/* Whether a parenthesis at that token would make a call. */
static bool follows_callee(const struct c_tokens *tokens, uint32_t index, bool is_macro)
{
    const struct c_token *before = c_token_at(tokens, index - 1);
    if (c_token_is(tokens, index - 1, ")"))
        return !c_token_is(tokens, before->partner + 1, TYPE_WORDS) &&
               !c_token_is(tokens, index - 2, "*") &&
               (is_macro || !is_named_cast(tokens, before->partner));
    return c_token_is(tokens, index - 1, "]") ||
           (before->kind == LEXEME_WORD &&
            !c_token_is(tokens, index - 1, "sizeof _Alignof " TYPE_WORDS));
}

static bool is_plain_literal(const char *text)
{
    return g_regex_match_simple("^(['\"])(?:(?!\\1|\\?\\?)[^\\\\\\r\\n]|\\\\[^\\r\\n?])*+\\1$",
                                text, G_REGEX_RAW, 0);
}

static const char *fault_of_token(const struct c_tokens *tokens, uint32_t index, bool is_macro)
{
    const struct c_token *token = c_token_at(tokens, index);
    if (c_token_is(tokens, index, "++ -- " ASSIGNMENT_OPERATORS))
        return "it has a side effect";
    if (c_token_is(tokens, index, "(") && follows_callee(tokens, index, is_macro))
        return "it calls a function";
    if (c_token_is(tokens, index, "; { } <% %> <: :> %: \\ @ `") ||
        (c_token_is(tokens, index, "( ) [ ]") && !token->partner) ||
        (token->kind == LEXEME_QUOTED && !is_plain_literal(token->text)) ||
        (*token->text == '\\' && !c_token_is(tokens, index, "\\result \\true \\false \\null")))
        return "it is no C expression";
    return NULL;
}

static const char *fault_of_text(const char *text, GHashTable *macros, GHashTable *seen,
                                 bool is_macro)
{
    struct c_tokens *tokens = c_tokens_new(text, strlen(text));
    const char *fault = last_of(tokens) || is_macro ? NULL : "it is empty";
    for (uint32_t index = 1; index <= last_of(tokens) + 1 && !fault; index++) {
        const struct c_token *token = c_token_at(tokens, index);
        const char *gap = text + c_token_at(tokens, index - 1)->end;
        char *body = g_hash_table_lookup(macros, token->text);
        if (gap + strspn(gap, " \t\r\n") != text + (token->kind ? token->offset : strlen(text)))
            fault = "it holds a comment or a directive";
        else if (body && follows_callee(tokens, index, true))
            fault = "it calls a function";
        else if (body && g_hash_table_add(seen, body) && fault_of_text(body, macros, seen, true))
            fault = "it uses a macro that is more than a plain expression";
        else
            fault = fault_of_token(tokens, index, is_macro);
    }
    c_tokens_free(tokens);
    return fault;
}

static bool spills(const char *name, GHashTable *macros, GHashTable *seen)
{
    char *body = g_hash_table_lookup(macros, name);
    if (!body || !g_hash_table_add(seen, body))
        return false;
    struct c_tokens *tokens = c_tokens_new(body, strlen(body));
    bool does = c_token_find(tokens, 1, last_of(tokens), "; , ? && || if " ASSIGNMENT_OPERATORS);
    for (uint32_t index = 1; index <= last_of(tokens) && !does; index = c_token_skip(tokens, index))
        does = spills(c_token_at(tokens, index)->text, macros, seen);
    c_tokens_free(tokens);
    return does;
}

bool macro_spills(const char *name, GHashTable *macros)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return spills(name, macros, seen);
}

static const char *spelling_of(const struct c_tokens *tokens, uint32_t index, GHashTable *macros)
{
    if (c_token_is(tokens, index, "\\null NULL"))
        return "((void *)0)";
    if (g_hash_table_contains(macros, c_token_at(tokens, index)->text))
        return c_token_at(tokens, index)->text;
    if (c_token_is(tokens, index, "true \\true"))
        return "1";
    if (c_token_is(tokens, index, "false \\false"))
        return "0";
    return c_token_is(tokens, index, "\\result") ? HOOK_VALUE : c_token_at(tokens, index)->text;
}

char *expression_as_code(const char *text, GHashTable *macros, const char **problem)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    *problem = fault_of_text(text, macros, seen, false);
    if (*problem)
        return NULL;
    struct c_tokens *tokens = c_tokens_new(text, strlen(text));
    GString *code = g_string_new(NULL);
    for (uint32_t index = 1; index <= last_of(tokens); index++) {
        /* This compiles only if the name is a type's. */
        bool must_be_type = is_named_cast(tokens, index - 1);
        g_string_append_printf(code, must_be_type ? "__typeof__((%s)0) " : "%s ",
                               spelling_of(tokens, index, macros));
    }
    c_tokens_free(tokens);
    return g_string_free(code, FALSE);
}

static char *text_between(const char *text, const struct c_tokens *tokens, uint32_t first,
                          uint32_t last)
{
    uint32_t start = c_token_at(tokens, first - 1)->end;
    size_t end = last < last_of(tokens) ? c_token_at(tokens, last + 1)->offset : strlen(text);
    return g_strstrip(g_strndup(text + start, end - start));
}

static GPtrArray *split(const char *text, const char *separator, const char *weaker)
{
    struct c_tokens *tokens = c_tokens_new(text, strlen(text));
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    uint32_t first = 1;
    uint32_t last = last_of(tokens);
    bool is_whole = c_token_find(tokens, 1, last, weaker);
    for (uint32_t end = 0; !is_whole && (end = c_token_find(tokens, first, last, separator));
         first = end + 1)
        g_ptr_array_add(parts, text_between(text, tokens, first, end - 1));
    g_ptr_array_add(parts, text_between(text, tokens, first, last));
    c_tokens_free(tokens);
    return parts;
}

GPtrArray *expression_conjuncts(const char *text)
{
    return split(text, "&&", "|| ? ,");
}

char *expression_of_assumptions(const char *text)
{
    g_autoptr(GPtrArray) parts = split(text, ";", "");
    GString *whole = g_string_new(NULL);
    for (unsigned index = 0; index < parts->len; index++) {
        g_autoptr(GPtrArray) sides = split(parts->pdata[index], "=", "");
        if (!*(const char *)parts->pdata[index])
            continue;
        g_string_append(whole, whole->len ? " && " : "");
        if (sides->len == 2)
            g_string_append_printf(whole, "(%s) == (%s)", (const char *)sides->pdata[0],
                                   (const char *)sides->pdata[1]);
        else
            g_string_append_printf(whole, "(%s)", (const char *)parts->pdata[index]);
    }
    return g_string_free(whole, !whole->len);
}

char *expression_stated_result(const char *text)
{
    struct c_tokens *tokens = c_tokens_new(text, strlen(text));
    uint32_t first = 1;
    uint32_t last = last_of(tokens);
    for (; first < last && c_token_at(tokens, first)->partner == last; last--)
        first++;
    bool is_constant = c_token_is(tokens, first, "\\result") &&
                       c_token_is(tokens, first + 1, "==") &&
                       !c_token_find(tokens, first + 2, last, "== != & ^ | && || ? ,");
    for (uint32_t index = first + 2; index <= last; index++)
        is_constant &=
            c_token_at(tokens, index)->kind != LEXEME_WORD || c_token_is(tokens, index, TYPE_WORDS);
    char *constant = is_constant ? c_tokens_spell(tokens, first + 2, last) : NULL;
    c_tokens_free(tokens);
    return constant;
}
