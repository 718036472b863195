/* Writes a syntax tree back as ACSL, with only the parentheses that it needs. */
#include <string.h>

#include "analysis/acsl/syntax.h"

enum {
    BINDS_AS_UNARY = 20,
    BINDS_AS_POSTFIX
};

static void print(GString *text, const struct acsl_node *node, int weakest);

static int binding(const struct acsl_node *node)
{
    switch (node->kind) {
    case ACSL_BINARY:
        return acsl_precedence(node->text);
    case ACSL_CONDITIONAL:
    case ACSL_LET:
    case ACSL_QUANTIFIER:
        return 0;
    case ACSL_UNARY:
    case ACSL_CAST:
    case ACSL_SIZEOF:
        return BINDS_AS_UNARY;
    default:
        return BINDS_AS_POSTFIX;
    }
}

/* In the pattern, `$` is the node's text, and `#` its next child, which binds at least `weakest`.
 */
static void print_as(GString *text, const char *pattern, const struct acsl_node *node, int weakest)
{
    for (uint32_t child = 0; *pattern; pattern++)
        if (*pattern == '$')
            g_string_append(text, node->text);
        else if (*pattern == '#')
            print(text, acsl_child(node, child++), weakest);
        else
            g_string_append_c(text, *pattern);
}

static void print_list(GString *text, const struct acsl_node *node, uint32_t first, uint32_t end,
                       const char *separator)
{
    for (uint32_t i = first; i < end; i++) {
        g_string_append(text, i > first ? separator : "");
        print(text, acsl_child(node, i), 0);
    }
}

static void print_call(GString *text, const struct acsl_node *node, uint32_t first, uint32_t end)
{
    g_string_append(text, node->text);
    for (uint32_t i = 0; node->labels && i < node->labels->len; i++)
        g_string_append_printf(text, "%s%s%s", i ? ", " : "{", (char *)node->labels->pdata[i],
                               i + 1 == node->labels->len ? "}" : "");
    if (first == end)
        return;
    g_string_append_c(text, '(');
    print_list(text, node, first, end, ", ");
    g_string_append_c(text, ')');
}

/* The last comparison of a node that was written as a chain, or NULL. */
static const struct acsl_node *chain_end(const struct acsl_node *node)
{
    if (node->kind == ACSL_BINARY && acsl_is_comparison(node->text))
        return node;
    if (!acsl_is(node, ACSL_BINARY, "&&"))
        return NULL;
    const struct acsl_node *before = chain_end(acsl_child(node, 0));
    const struct acsl_node *last = acsl_child(node, 1);
    bool is_link = last->kind == ACSL_BINARY && acsl_is_comparison(last->text);
    return before && is_link && last->offset == node->offset && node->offset &&
                   acsl_child(before, 1) == acsl_child(last, 0)
               ? last
               : NULL;
}

static void print_binary(GString *text, const struct acsl_node *node)
{
    const struct acsl_node *last = chain_end(node) ? chain_end(node) : node;
    int own = binding(last);
    bool groups_right = strcmp(node->text, "==>") == 0;
    print(text, acsl_child(node, 0),
          last != node ? 0 : own + (groups_right || acsl_is_comparison(node->text)));
    g_string_append_printf(text, " %s ", last->text);
    print(text, acsl_child(last, 1), own + !groups_right);
}

static void print_definition(GString *text, const struct acsl_node *node)
{
    const struct acsl_node *body = acsl_body(node);
    if (node->kind == ACSL_LOGIC)
        print_as(text, "# ", node, 0);
    print_call(text, node, 1, node->children->len - (body != NULL));
    if (body) {
        g_string_append(text, " = ");
        print(text, body, 0);
    }
}

static void print_clause(GString *text, const struct acsl_node *node)
{
    uint32_t count = node->children->len;
    g_string_append(text, acsl_keyword(node->kind));
    if (count || (node->kind != ACSL_COMPLETE && node->kind != ACSL_DISJOINT))
        g_string_append_c(text, ' ');
    if (node->kind == ACSL_BEHAVIOR || node->kind == ACSL_AXIOMATIC) {
        print_as(text, node->kind == ACSL_BEHAVIOR ? "$: " : "$ { ", node, 0);
        print_list(text, node, 0, count, " ");
        g_string_append(text, node->kind == ACSL_BEHAVIOR ? "" : " }");
        return;
    }
    if (node->kind == ACSL_LOGIC || node->kind == ACSL_PREDICATE) {
        print_definition(text, node);
    } else {
        print_call(text, node, 0, 0);
        g_string_append(text, *node->text ? ": " : "");
        print_list(text, node, 0, count, ", ");
    }
    if (!count && node->kind >= ACSL_ASSIGNS && node->kind <= ACSL_FREES)
        g_string_append(text, "\\nothing");
    g_string_append_c(text, ';');
}

static void print_bare(GString *text, const struct acsl_node *node)
{
    static const char *const patterns[ACSL_KIND_COUNT] = {
        [ACSL_NUMBER] = "$",         [ACSL_NAME] = "$",
        [ACSL_TYPE] = "$",           [ACSL_POINTER] = "# *",
        [ACSL_BINDER] = "# $",       [ACSL_LET] = "\\let $ = #; #",
        [ACSL_RANGE] = "(# .. #)",   [ACSL_QUANTIFIER] = "$ #; #",
        [ACSL_SIZEOF] = "sizeof(#)",
    };
    if (patterns[node->kind]) {
        print_as(text, patterns[node->kind], node, 0);
    } else if (node->kind == ACSL_BINARY) {
        print_binary(text, node);
    } else if (node->kind == ACSL_UNARY) {
        print_as(text, "$#", node, BINDS_AS_UNARY + (acsl_child(node, 0)->kind == ACSL_UNARY));
    } else if (node->kind == ACSL_CAST) {
        print_as(text, "(#)#", node, BINDS_AS_UNARY);
    } else if (node->kind == ACSL_CONDITIONAL) {
        print_as(text, "# ? # : #", node, 1);
    } else if (node->kind == ACSL_CALL) {
        print_call(text, node, 0, node->children->len);
    } else if (node->kind == ACSL_INDEX) {
        const struct acsl_node *index = acsl_child(node, 1);
        print_as(text, "#[", node, BINDS_AS_POSTFIX);
        if (index->kind == ACSL_RANGE)
            print_as(text, "# .. #", index, 0);
        else
            print(text, index, 0);
        g_string_append_c(text, ']');
    } else if (node->kind == ACSL_MEMBER) {
        bool is_arrow = acsl_is(acsl_child(node, 0), ACSL_UNARY, "*");
        print_as(text, is_arrow ? "#->" : "#.", is_arrow ? acsl_child(node, 0) : node,
                 BINDS_AS_POSTFIX);
        g_string_append(text, node->text);
    } else {
        print_clause(text, node);
    }
}

static void print(GString *text, const struct acsl_node *node, int weakest)
{
    bool encloses = binding(node) < weakest;
    g_string_append(text, encloses ? "(" : "");
    print_bare(text, node);
    g_string_append(text, encloses ? ")" : "");
}

char *acsl_print(const struct acsl_node *node)
{
    GString *text = g_string_new("");
    print(text, node, 0);
    return g_string_free(text, false);
}
