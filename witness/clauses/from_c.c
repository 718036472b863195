/* Recursive descent over C's grammar, which writes the ACSL as it goes. */
#include "witness/clauses/from_c.h"

#include <errno.h>
#include <inttypes.h>

#include "analysis/acsl/parser.h"
#include "witness/clauses/operand.h"
#include "witness/outline/tokens.h"

struct reader {
    struct translation translation;
    struct parser parser;
};

static const struct integer_type plain_int = {32, true};

static struct operand small_number(struct translation *translation, int value)
{
    return operand_constant(translation_text(translation, "%d", value), value, plain_int);
}

/* A number whose text has exactly its value, or a pointer. */
static struct operand as_value(struct translation *translation, struct operand operand)
{
    if (operand.sort == OPERAND_OTHER)
        return translation_refuse(translation, "'%s' is neither an integer nor a pointer",
                                  operand.text);
    if (operand.sort == OPERAND_ARRAY)
        return operand_prefix(translation, '&',
                              operand_element(translation, operand, small_number(translation, 0)));
    if (operand.sort == OPERAND_TRUTH)
        return operand_choice(translation, operand, small_number(translation, 1),
                              small_number(translation, 0));
    return operand.must_wrap ? operand_cast(translation, operand, operand.promoted) : operand;
}

static struct operand as_pointer(struct translation *translation, struct operand operand)
{
    if (operand.sort == OPERAND_POINTER)
        return operand;
    if (operand.low || operand.high)
        return translation_refuse(translation, "it uses the number '%s' as an address",
                                  operand.text);
    return (struct operand){"\\null", TIGHT_AS_POSTFIX, OPERAND_POINTER, .promoted = plain_int};
}

static struct operand as_truth(struct translation *translation, struct operand operand)
{
    if (operand.sort == OPERAND_TRUTH)
        return operand;
    struct operand value = as_value(translation, operand), zero = small_number(translation, 0);
    if (value.sort == OPERAND_NUMBER && value.low == value.high)
        return operand_truth(value.low ? "\\true" : "\\false", TIGHT_AS_POSTFIX);
    return operand_join(translation, value,
                        "!=", value.sort == OPERAND_POINTER ? as_pointer(translation, zero) : zero);
}

/* One wrap at the end does for a whole sum or product. */
static struct operand modulo(struct translation *translation, struct operand operand,
                             struct integer_type type)
{
    return operand.must_wrap && operand.promoted.bits >= type.bits ? operand
                                                                   : as_value(translation, operand);
}

static struct operand converted(struct translation *translation, struct operand operand,
                                struct integer_type type)
{
    if (type.bits == 1)
        return as_truth(translation, operand);
    operand = modulo(translation, operand, type);
    if (operand.must_wrap || operand.sort != OPERAND_NUMBER || !integer_type_name(type) ||
        !operand_fits(operand, type))
        return operand_cast(translation, operand, type);
    operand.promoted = operand_any(NULL, type).promoted;
    operand.type = 0;
    return operand;
}

static struct operand wrapped(struct operand result, bool has_wrapping_part)
{
    struct operand any = operand_any(NULL, result.promoted);
    result.must_wrap =
        !result.promoted.is_signed && (has_wrapping_part || !operand_fits(result, result.promoted));
    result.low = result.must_wrap ? any.low : MAX(result.low, any.low);
    result.high = result.must_wrap ? any.high : MIN(result.high, any.high);
    return result;
}

static struct operand combine_pointers(struct translation *translation, struct operand left,
                                       const char *symbol, struct operand right)
{
    if (acsl_is_comparison(symbol))
        return operand_join(translation, as_pointer(translation, left), symbol,
                            as_pointer(translation, right));
    if (!strchr("+-", symbol[0]))
        return translation_refuse(translation, "'%s' does not apply to a pointer", symbol);
    return operand_join(translation, left, symbol, right);
}

static struct operand combine(struct translation *translation, struct operand left,
                              const char *symbol, struct operand right)
{
    if (parser_is_among(symbol, " && || "))
        return operand_join(translation, as_truth(translation, left), symbol,
                            as_truth(translation, right));
    if (left.sort >= OPERAND_POINTER || right.sort >= OPERAND_POINTER)
        return combine_pointers(translation, as_value(translation, left), symbol,
                                as_value(translation, right));
    if (parser_is_among(symbol, " << >> "))
        return wrapped(operand_join(translation, as_value(translation, left), symbol,
                                    as_value(translation, right)),
                       false);
    struct integer_type type = integer_type_common(left.promoted, right.promoted);
    if (!parser_is_among(symbol, " + - * "))
        return operand_join(translation, converted(translation, left, type), symbol,
                            converted(translation, right, type));
    left = modulo(translation, left, type);
    right = modulo(translation, right, type);
    return wrapped(operand_join(translation, left, symbol, right),
                   left.must_wrap || right.must_wrap);
}

static struct operand apply(struct translation *translation, char symbol, struct operand operand)
{
    if (symbol == '!')
        return operand_prefix(translation, symbol, as_truth(translation, operand));
    if (symbol == '&')
        return operand_prefix(translation, symbol, operand);
    operand = as_value(translation, operand);
    if (symbol == '+')
        return operand;
    struct operand result = operand_prefix(translation, symbol, operand);
    return symbol == '*' ? result : wrapped(result, false);
}

/* The first type that holds the value, of those that the base and the suffix allow. */
static struct operand read_number(struct translation *translation, const char *text)
{
    char *suffix = NULL;
    errno = 0;
    uint64_t value = g_ascii_strtoull(text, &suffix, 0);
    if (errno || suffix[strspn(suffix, "uUlL")])
        return translation_refuse(translation, "'%s' is not an integer of at most 64 bits", text);
    bool is_unsigned = strpbrk(suffix, "uU");
    size_t longs = strlen(suffix) - is_unsigned;
    uint32_t bits = longs > 1 ? 64 : longs ? translation->unit->header.long_bits : 32;
    struct operand number = operand_constant(translation_text(translation, "%" PRIu64, value),
                                             value, (struct integer_type){64, false});
    for (; bits <= 64; bits *= 2)
        for (int is_signed = !is_unsigned; is_signed >= (!is_unsigned && text[0] != '0');
             is_signed--)
            if (operand_fits(number, (struct integer_type){bits, is_signed}))
                return converted(translation, number, (struct integer_type){bits, is_signed});
    return number;
}

static struct operand read_character(struct translation *translation, const char *text)
{
    g_autofree char *comment = g_strdup_printf("//@ assert %s;", text);
    struct acsl_annotation *parsed = acsl_parse(comment, NULL);
    struct operand value =
        parsed->error ? translation_refuse(translation, "%s", parsed->error)
                      : read_number(translation, acsl_child(parsed->clauses->pdata[0], 0)->text);
    acsl_annotation_free(parsed);
    return value;
}

static struct operand read_name(struct translation *translation, const char *name)
{
    const struct word_binding *binding = translation_binding(translation, name);
    if (!binding && parser_is_among(name, " true false "))
        return small_number(translation, name[0] == 't');
    if (!binding || binding->kind == BINDING_TYPE)
        return translation_refuse(translation, "no variable '%s' is in scope there", name);
    if (parser_is_among(name, " integer real boolean "))
        return translation_refuse(translation, "'%s' is a keyword of ACSL", name);
    if (!binding->value)
        return translation_refuse(translation, "'%s' is a variable-length array", name);
    return operand_of_binding(translation, name, binding);
}

static struct operand read_expression(struct reader *reader);

static struct operand read_primary(struct reader *reader)
{
    struct parser *parser = &reader->parser;
    const struct acsl_token *token = parser_peek(parser, 0);
    if (parser_accept(parser, "(")) {
        struct operand inner = read_expression(reader);
        parser_expect(parser, ")");
        return inner;
    }
    if (token->kind != ACSL_TOKEN_NUMBER && token->kind != ACSL_TOKEN_LITERAL) {
        const char *name = parser_identifier(parser);
        if (parser_sees(parser, 0, "("))
            return translation_refuse(&reader->translation, "it calls '%s'", name);
        return read_name(&reader->translation, name);
    }
    parser->next++;
    return (token->kind == ACSL_TOKEN_NUMBER ? read_number : read_character)(&reader->translation,
                                                                             token->text);
}

static struct operand read_postfix(struct reader *reader)
{
    struct translation *translation = &reader->translation;
    struct parser *parser = &reader->parser;
    struct operand operand = read_primary(reader);
    for (;;) {
        if (parser_accept(parser, "[")) {
            operand = operand_element(translation, operand,
                                      as_value(translation, read_expression(reader)));
            parser_expect(parser, "]");
            continue;
        }
        if (parser_accept(parser, "->"))
            operand = apply(translation, '*', operand);
        else if (!parser_accept(parser, "."))
            return operand;
        operand = operand_member(translation, operand, parser_identifier(parser));
    }
}

/* A type in parentheses, if that comes next. */
static const struct acsl_node *read_type(struct reader *reader)
{
    struct parser *parser = &reader->parser;
    const char *word = parser_peek(parser, 1)->text;
    if (!parser_sees(parser, 0, "(") ||
        !(parser->context->is_typedef(parser->context->data, word) ||
          parser_is_among(word, " void char short int long signed unsigned float double _Bool "
                                "__int128 const volatile struct union enum ")))
        return NULL;
    parser->next++;
    const struct acsl_node *type = parse_type(parser);
    parser_expect(parser, ")");
    return type;
}

static struct operand read_unary(struct reader *reader);

static struct operand read_size(struct reader *reader)
{
    struct translation *translation = &reader->translation;
    const struct unit *unit = translation->unit;
    const struct acsl_node *type = read_type(reader);
    const struct word_binding *named = type ? translation_binding(translation, type->text) : NULL;
    uint64_t size = unit->header.pointer_bits / 8;
    if (!type || named)
        size = unit_type(unit, named ? named->type : read_unary(reader).type)->size;
    else if (type->kind != ACSL_POINTER)
        size = (translation_integer_type(translation, type->text).bits + 7) / 8;
    if (!size)
        return translation_refuse(translation, "the operand of 'sizeof' has no known size");
    return operand_constant(translation_text(translation, "%" PRIu64, size), size,
                            (struct integer_type){unit->header.pointer_bits, false});
}

static struct operand read_cast(struct reader *reader, const struct acsl_node *type)
{
    struct translation *translation = &reader->translation;
    struct operand operand = read_unary(reader);
    if (type->kind == ACSL_POINTER && operand.sort == OPERAND_NUMBER)
        return as_pointer(translation, operand);
    struct integer_type integer = translation_integer_type(translation, type->text);
    return integer.bits ? converted(translation, operand, integer)
                        : operand_cast(translation, operand, integer);
}

static bool descend(struct reader *reader)
{
    if (++reader->parser.depth > 2 * ACSL_MAX_DEPTH)
        acsl_fail(reader->parser.owner, 0, "it nests more than %d deep", ACSL_MAX_DEPTH);
    return !reader->parser.owner->error;
}

static struct operand read_unary(struct reader *reader)
{
    struct parser *parser = &reader->parser;
    if (!descend(reader))
        return small_number(&reader->translation, 0);
    const char *symbol = parser_peek(parser, 0)->text;
    const struct acsl_node *type = read_type(reader);
    struct operand result;
    if (type)
        result = read_cast(reader, type);
    else if (parser_is_among(symbol, " - + ! ~ * & ") && parser_accept(parser, symbol))
        result = apply(&reader->translation, symbol[0], read_unary(reader));
    else
        result = parser_accept(parser, "sizeof") ? read_size(reader) : read_postfix(reader);
    parser->depth--;
    return result;
}

/* As in ACSL, except that == binds less tightly than <. */
static int c_precedence(const char *symbol)
{
    if (parser_is_among(symbol, " ==> <==> ^^ "))
        return 0;
    return 2 * acsl_precedence(symbol) - parser_is_among(symbol, " == != ");
}

static struct operand read_binary(struct reader *reader, int weakest)
{
    struct operand left = read_unary(reader);
    for (;;) {
        const char *symbol = parser_peek(&reader->parser, 0)->text;
        if (c_precedence(symbol) < weakest)
            return left;
        reader->parser.next++;
        left = combine(&reader->translation, left, symbol,
                       read_binary(reader, c_precedence(symbol) + 1));
    }
}

static struct operand read_choice(struct reader *reader, struct operand condition)
{
    struct translation *translation = &reader->translation;
    struct operand first = as_value(translation, read_expression(reader));
    parser_expect(&reader->parser, ":");
    struct operand second = as_value(translation, read_expression(reader));
    if (first.sort == OPERAND_POINTER || second.sort == OPERAND_POINTER)
        return operand_choice(translation, condition, as_pointer(translation, first),
                              as_pointer(translation, second));
    struct integer_type type = integer_type_common(first.promoted, second.promoted);
    return operand_choice(translation, condition, converted(translation, first, type),
                          converted(translation, second, type));
}

static struct operand read_expression(struct reader *reader)
{
    descend(reader);
    struct operand result = read_binary(reader, 1);
    if (parser_accept(&reader->parser, "?"))
        result = read_choice(reader, as_truth(&reader->translation, result));
    reader->parser.depth--;
    return result;
}

/* Only a conjunction has "&&" outside parentheses and binds as tightly as it does. */
static void append_conjuncts(GString *lines, struct operand truth)
{
    g_autoptr(GString) conjunct = g_string_new(NULL);
    int depth = 0;
    for (const char *next = truth.text;; next++) {
        depth += (*next == '(' || *next == '[') - (*next == ')' || *next == ']');
        if (*next &&
            (depth || truth.tightness != TIGHT_AS_AND || !g_str_has_prefix(next, " && "))) {
            g_string_append_c(conjunct, *next);
            continue;
        }
        if (!g_str_equal(conjunct->str, "\\true"))
            g_string_append_printf(lines, "%s%s", lines->len ? "\n" : "", conjunct->str);
        if (!*next)
            return;
        g_string_truncate(conjunct, 0);
        next += strlen(" &&");
    }
}

char *expression_for_comment(const char *expression)
{
    struct c_tokens *tokens = c_tokens_new(expression, strlen(expression));
    GString *text = g_string_new(NULL);
    for (uint32_t index = 1; index < tokens->items->len; index++) {
        const char *token = c_token_at(tokens, index)->text;
        bool is_harmless = g_str_is_ascii(token) && !strstr(token, "*/") && !strpbrk(token, "\r\n");
        g_string_append_printf(text, " %s", is_harmless ? token : "#");
    }
    c_tokens_free(tokens);
    return g_string_free(text, false);
}

char *predicates_from_c(const struct unit *unit, const struct annotation *scope,
                        const char *expression, char **refusal)
{
    struct reader reader = {translation_start(unit, scope), {.owner = acsl_annotation_new()}};
    struct parser *parser = &reader.parser;
    struct acsl_context context = translation_context(&reader.translation);
    g_autofree char *bare = expression_for_comment(expression);
    g_autofree char *comment = g_strconcat("/*@", bare, " */", NULL);
    g_autoptr(GArray) tokens = acsl_tokens(parser->owner, comment, &context);
    parser->context = &context;
    parser->tokens = tokens;
    if (strstr(bare, " ++") || strstr(bare, " --") || strstr(bare, " = "))
        acsl_fail(parser->owner, 0, "it has a side effect");

    /* Some tools end each conjunct with a semicolon. */
    g_autoptr(GString) lines = g_string_new(NULL);
    do
        append_conjuncts(lines, as_truth(&reader.translation, read_expression(&reader)));
    while (parser_accept(parser, ";") && parser_peek(parser, 0)->kind != ACSL_TOKEN_END);
    if (parser_peek(parser, 0)->kind != ACSL_TOKEN_END)
        parser_complain(parser, "an operator");
    if (parser->owner->error && !g_str_has_prefix(reader.translation.refusal ?: "", "it calls"))
        reader.translation.refusal = parser->owner->error;
    char *text =
        translation_finish(&reader.translation, (struct operand){.text = lines->str}, refusal);
    acsl_annotation_free(parser->owner);
    return text;
}
