/* Recursive descent over clauses and logic declarations. */
#include "analysis/acsl/parser.h"

bool parser_is_among(const char *word, const char *words)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return *word && strstr(words, spaced);
}

void parser_complain(struct parser *parser, const char *wanted)
{
    const struct acsl_token *token = parser_peek(parser, 0);
    if (token->kind == ACSL_TOKEN_END)
        acsl_fail(parser->owner, token->offset, "expected %s at the end of the annotation", wanted);
    else
        acsl_fail(parser->owner, token->offset, "expected %s before '%.40s'", wanted, token->text);
}

void parser_expect(struct parser *parser, const char *text)
{
    if (parser_accept(parser, text))
        return;
    g_autofree char *quoted = g_strdup_printf("'%s'", text);
    parser_complain(parser, quoted);
}

const char *parser_identifier(struct parser *parser)
{
    const struct acsl_token *token = parser_peek(parser, 0);
    if (token->kind != ACSL_TOKEN_WORD || token->text[0] == '\\')
        parser_complain(parser, "a name");
    parser->next++;
    return token->text;
}

struct acsl_node *parser_node(struct parser *parser, uint32_t offset, enum acsl_kind kind,
                              const char *text, struct acsl_node *first, struct acsl_node *second)
{
    struct acsl_node *node = acsl_node_new(parser->owner, kind, text, first, second);
    node->offset = offset;
    if (node->depth > ACSL_MAX_DEPTH)
        acsl_fail(parser->owner, offset, "terms nest more than %d deep", ACSL_MAX_DEPTH);
    if (node->size > ACSL_MAX_TOKENS)
        acsl_fail(parser->owner, offset, "the term has more than %d parts", ACSL_MAX_TOKENS);
    return node;
}

/* Consumes the keyword of a clause, or returns ACSL_KIND_COUNT. */
static enum acsl_kind parse_keyword(struct parser *parser)
{
    for (enum acsl_kind kind = ACSL_ASSERT; kind < ACSL_KIND_COUNT; kind++) {
        g_auto(GStrv) words = g_strsplit(acsl_keyword(kind), " ", 2);
        if (parser_sees(parser, 0, words[0]) && (!words[1] || parser_sees(parser, 1, words[1]))) {
            parser->next += words[1] ? 2 : 1;
            return kind;
        }
    }
    return ACSL_KIND_COUNT;
}

static void refuse_keyword(struct parser *parser)
{
    const struct acsl_token *first = parser_peek(parser, 0);
    const char *second = parser_peek(parser, 1)->text;
    bool is_pair = (parser_is_among(first->text, " loop ") &&
                    parser_is_among(second, " allocates frees pragma unroll ")) ||
                   (parser_is_among(first->text, " global strong weak ") &&
                    parser_is_among(second, " invariant ")) ||
                   (parser_is_among(first->text, " check admit ") &&
                    parser_is_among(second, " requires ensures loop lemma invariant "));
    if (!is_pair && !parser_is_among(first->text, " terminates exits allocates breaks "
                                                  "continues returns ghost inductive type model "
                                                  "invariant for volatile module import reads "))
        return;
    g_autofree char *name =
        g_strdup_printf("'%s%s%s'", first->text, is_pair ? " " : "", is_pair ? second : "");
    acsl_refuse(parser->owner, first->offset, name);
}

static void parse_locations(struct parser *parser, struct acsl_node *clause)
{
    if (parser_accept(parser, "\\nothing"))
        return;
    do
        acsl_node_add(clause, parse_term(parser));
    while (parser_accept(parser, ","));
}

static void parse_definition(struct parser *parser, struct acsl_node *clause)
{
    acsl_node_add(clause,
                  clause->kind == ACSL_LOGIC
                      ? parse_type(parser)
                      : parser_node(parser, clause->offset, ACSL_TYPE, "boolean", NULL, NULL));
    clause->text = parser_identifier(parser);
    parse_labels(parser, clause);
    if (parser_sees(parser, 0, "<"))
        acsl_refuse(parser->owner, parser_peek(parser, 0)->offset, "a type parameter");
    if (parser_accept(parser, "(")) {
        parse_binders(parser, clause);
        parser_expect(parser, ")");
    }
    if (parser_accept(parser, "=")) {
        acsl_node_add(clause, parse_term(parser));
    } else if (parser_accept(parser, "reads")) {
        /* Without it the value may depend on all memory, which only assumes less. */
        parse_locations(parser, parser_node(parser, 0, ACSL_ASSIGNS, NULL, NULL, NULL));
    }
}

static struct acsl_node *parse_clause(struct parser *parser);

static void parse_behavior(struct parser *parser, struct acsl_node *clause)
{
    clause->text = parser_identifier(parser);
    parser_expect(parser, ":");
    while (parser_is_among(parser_peek(parser, 0)->text, " assumes requires ensures assigns "))
        acsl_node_add(clause, parse_clause(parser));
}

static void parse_axiomatic(struct parser *parser, struct acsl_node *clause)
{
    clause->text = parser_identifier(parser);
    parser_expect(parser, "{");
    while (parser_is_among(parser_peek(parser, 0)->text, " logic predicate lemma axiom "))
        acsl_node_add(clause, parse_clause(parser));
    refuse_keyword(parser);
    parser_expect(parser, "}");
}

static void parse_behavior_names(struct parser *parser, struct acsl_node *clause)
{
    if (parser_sees(parser, 0, ";"))
        return;
    do {
        uint32_t offset = parser_peek(parser, 0)->offset;
        acsl_node_add(
            clause, parser_node(parser, offset, ACSL_NAME, parser_identifier(parser), NULL, NULL));
    } while (parser_accept(parser, ","));
}

static void parse_simple_clause(struct parser *parser, struct acsl_node *clause)
{
    while (parser_peek(parser, 0)->kind == ACSL_TOKEN_WORD && parser_sees(parser, 1, ":")) {
        clause->text = parser_identifier(parser);
        parser->next++;
    }
    if (clause->kind >= ACSL_ASSIGNS && clause->kind <= ACSL_FREES)
        parse_locations(parser, clause);
    else
        acsl_node_add(clause, parse_term(parser));
    if (parser_sees(parser, 0, "\\from"))
        acsl_refuse(parser->owner, parser_peek(parser, 0)->offset, "'\\from'");
    if (parser_sees(parser, 0, "for"))
        acsl_refuse(parser->owner, parser_peek(parser, 0)->offset, "a measure with 'for'");
}

static struct acsl_node *parse_clause(struct parser *parser)
{
    uint32_t offset = parser_peek(parser, 0)->offset;
    refuse_keyword(parser);
    enum acsl_kind kind = parse_keyword(parser);
    if (kind == ACSL_KIND_COUNT) {
        parser_complain(parser, "an ACSL clause");
        return NULL;
    }
    struct acsl_node *clause = parser_node(parser, offset, kind, NULL, NULL, NULL);
    switch (kind) {
    case ACSL_BEHAVIOR:
        parse_behavior(parser, clause);
        return clause;
    case ACSL_AXIOMATIC:
        parse_axiomatic(parser, clause);
        return clause;
    case ACSL_COMPLETE:
    case ACSL_DISJOINT:
        parse_behavior_names(parser, clause);
        break;
    case ACSL_LOGIC:
    case ACSL_PREDICATE:
        parse_definition(parser, clause);
        break;
    case ACSL_LEMMA:
    case ACSL_AXIOM:
        clause->text = parser_identifier(parser);
        parse_labels(parser, clause);
        parser_expect(parser, ":");
        acsl_node_add(clause, parse_term(parser));
        break;
    default:
        parse_simple_clause(parser, clause);
    }
    parser_expect(parser, ";");
    return clause;
}

struct acsl_annotation *acsl_parse(const char *comment, const struct acsl_context *context)
{
    struct acsl_annotation *annotation = acsl_annotation_new();
    g_autoptr(GArray) tokens = acsl_tokens(annotation, comment, context);
    struct parser parser = {.owner = annotation, .context = context, .tokens = tokens};
    while (parser_peek(&parser, 0)->kind != ACSL_TOKEN_END)
        g_ptr_array_add(annotation->clauses, parse_clause(&parser));
    if (annotation->error)
        g_ptr_array_set_size(annotation->clauses, 0);
    return annotation;
}
