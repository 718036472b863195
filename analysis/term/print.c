#include <inttypes.h>

#include "analysis/term/term.h"

/* A shared term prints once for each use, so the text is cut short. */
enum {
    LONGEST_TEXT = 4000
};

static const char *const names[] = {
    "",       "",        "index",  "not",   "and",    "or",      "xor",   "+",      "-",     "*",
    "/",      "%",       "<<",     ">>",    "=",      "<",       "+fits", "-fits",  "*fits", "if",
    "extend", "extract", "concat", "store", "select", "lambda",  "f+",    "f-",     "f*",    "f/",
    "fsqrt",  "fround",  "f=",     "f<",    "f<=",    "fresize", "float", "integer"};
G_STATIC_ASSERT(G_N_ELEMENTS(names) == TERM_FLOAT_TO_INTEGER + 1);

static void print_constant(const struct term *node, GString *text)
{
    wide_signed value =
        node->width > 1 ? wide_sign_extend(node->value, node->width) : (wide_signed)node->value;
    if (value == (int64_t)value)
        g_string_append_printf(text, "%" PRId64, (int64_t)value);
    else
        g_string_append_printf(text, "0x%" PRIx64 "%016" PRIx64, (uint64_t)(node->value >> 64),
                               (uint64_t)node->value);
}

static void print(const struct terms *terms, term_id term, GString *text)
{
    const struct term *node = &terms->nodes[term];
    if (text->len > LONGEST_TEXT)
        return;
    if (node->op == TERM_CONSTANT) {
        print_constant(node, text);
        return;
    }
    if (node->op == TERM_VARIABLE) {
        g_string_append_printf(text, "v%u", (unsigned)node->value);
        return;
    }
    g_string_append_printf(text, "(%s", names[node->op]);
    if (node->op == TERM_EXTEND || node->op == TERM_EXTRACT)
        g_string_append_printf(text, "%u", node->width);
    if (node->value && node->op != TERM_IF)
        g_string_append_printf(text, ".%u", (unsigned)node->value);
    for (int index = 0; index < 3 && node->operands[index]; index++) {
        g_string_append_c(text, ' ');
        print(terms, node->operands[index], text);
    }
    g_string_append_c(text, ')');
}

char *term_to_string(const struct terms *terms, term_id term)
{
    GString *text = g_string_new(NULL);
    print(terms, term, text);
    return g_string_free(text, FALSE);
}
