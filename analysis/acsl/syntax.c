#include "analysis/acsl/syntax.h"

#include <string.h>

#include "analysis/acsl/lexer.h"

static void free_node(gpointer data)
{
    struct acsl_node *node = data;
    g_ptr_array_unref(node->children);
    if (node->labels)
        g_ptr_array_unref(node->labels);
    g_free(node);
}

struct acsl_annotation *acsl_annotation_new(void)
{
    struct acsl_annotation *annotation = g_new0(struct acsl_annotation, 1);
    annotation->clauses = g_ptr_array_new();
    annotation->nodes = g_ptr_array_new_with_free_func(free_node);
    annotation->strings = g_string_chunk_new(256);
    return annotation;
}

void acsl_annotation_free(struct acsl_annotation *annotation)
{
    g_ptr_array_unref(annotation->clauses);
    g_ptr_array_unref(annotation->nodes);
    g_string_chunk_free(annotation->strings);
    g_free(annotation);
}

void acsl_node_add(struct acsl_node *node, struct acsl_node *child)
{
    if (!child)
        return;
    g_ptr_array_add(node->children, child);
    node->size = MIN(node->size + child->size, (uint32_t)G_MAXINT32);
    node->depth = MAX(node->depth, child->depth + 1);
}

struct acsl_node *acsl_node_new(struct acsl_annotation *owner, enum acsl_kind kind,
                                const char *text, struct acsl_node *first, struct acsl_node *second)
{
    struct acsl_node *node = g_new0(struct acsl_node, 1);
    node->kind = kind;
    node->text = g_string_chunk_insert_const(owner->strings, text ? text : "");
    node->children = g_ptr_array_new();
    node->size = 1;
    acsl_node_add(node, first);
    acsl_node_add(node, second);
    g_ptr_array_add(owner->nodes, node);
    return node;
}

bool acsl_is(const struct acsl_node *node, enum acsl_kind kind, const char *text)
{
    return node->kind == kind && strcmp(node->text, text) == 0;
}

const struct acsl_node *acsl_body(const struct acsl_node *definition)
{
    if (definition->children->len < 2)
        return NULL;
    const struct acsl_node *last = acsl_child(definition, definition->children->len - 1);
    return last->kind == ACSL_BINDER ? NULL : last;
}

int acsl_precedence(const char *symbol)
{
    static const struct {
        const char *symbol;
        int precedence;
    } table[] = {{"<==>", 1}, {"==>", 2}, {"||", 3}, {"^^", 4}, {"&&", 5}, {"|", 6},  {"^", 7},
                 {"&", 8},    {"==", 9},  {"!=", 9}, {"<", 9},  {"<=", 9}, {">", 9},  {">=", 9},
                 {"<<", 10},  {">>", 10}, {"+", 11}, {"-", 11}, {"*", 12}, {"/", 12}, {"%", 12}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (strcmp(table[i].symbol, symbol) == 0)
            return table[i].precedence;
    return 0;
}

bool acsl_is_comparison(const char *symbol)
{
    return acsl_precedence(symbol) == acsl_precedence("==");
}

const char *acsl_keyword(enum acsl_kind kind)
{
    static const char *const keywords[ACSL_KIND_COUNT] = {
        [ACSL_ASSERT] = "assert",
        [ACSL_CHECK] = "check",
        [ACSL_ADMIT] = "admit",
        [ACSL_REQUIRES] = "requires",
        [ACSL_ENSURES] = "ensures",
        [ACSL_ASSUMES] = "assumes",
        [ACSL_DECREASES] = "decreases",
        [ACSL_LOOP_INVARIANT] = "loop invariant",
        [ACSL_LOOP_VARIANT] = "loop variant",
        [ACSL_ASSIGNS] = "assigns",
        [ACSL_LOOP_ASSIGNS] = "loop assigns",
        [ACSL_FREES] = "frees",
        [ACSL_BEHAVIOR] = "behavior",
        [ACSL_COMPLETE] = "complete behaviors",
        [ACSL_DISJOINT] = "disjoint behaviors",
        [ACSL_LOGIC] = "logic",
        [ACSL_PREDICATE] = "predicate",
        [ACSL_LEMMA] = "lemma",
        [ACSL_AXIOM] = "axiom",
        [ACSL_AXIOMATIC] = "axiomatic",
    };
    return keywords[kind];
}

/* Splint closes its comments with an at sign and never ends them with a semicolon or a brace. */
static bool is_splint(const char *comment)
{
    if (!g_str_has_suffix(comment, "@*/"))
        return false;
    if (!g_ascii_isspace(comment[3]) && !strchr(comment, ';'))
        return true;
    const char *last = comment + strlen(comment) - 3;
    while (last > comment + 2 && (*last == '@' || g_ascii_isspace(*last)))
        last--;
    return !strpbrk(comment, ";\\\n") && *last != '}';
}

static bool starts_with_keyword(const char *text)
{
    return g_regex_match_simple(
        "(assert|check|admit|requires|ensures|assigns|assumes|decreases|loop|behavior|complete|"
        "disjoint|logic|predicate|lemma|axiom|axiomatic|ghost|terminates|exits|allocates|frees|"
        "inductive)\\b",
        text, G_REGEX_RAW, G_REGEX_MATCH_ANCHORED);
}

bool acsl_is_annotation(const char *comment)
{
    if (!g_str_has_prefix(comment, "/*@") && !g_str_has_prefix(comment, "//@"))
        return false;
    const char *start = comment + 3;
    while (acsl_blank_length(start))
        start += acsl_blank_length(start);
    if (!g_ascii_isalpha(*start) && !(start[0] == '/' && start[1] == '/'))
        return false;
    /* Doxygen's commands follow the at sign directly, and prose rarely has a semicolon. */
    bool may_be_misspelt = start[-1] != '@' && strchr(start, ';');
    if (!starts_with_keyword(start) && !may_be_misspelt)
        return false;
    return !is_splint(comment);
}
