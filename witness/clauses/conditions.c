#include "witness/clauses/conditions.h"

#include <string.h>

struct insertion {
    size_t offset;
    GString *text;
};

struct writer {
    const struct outline *outline;
    const char *line_end;
    GArray *insertions;
    GString *declarations;
    GPtrArray *notes;
};

static bool follows_conditional(const struct c_tokens *tokens, uint32_t token)
{
    FOR_EACH(const struct c_token, conditional, tokens->conditionals)
        if (conditional->line > c_token_at(tokens, token - 1)->line &&
            conditional->line <= c_token_at(tokens, token)->line)
            return true;
    return false;
}

/* The compiler's position tells apart the definitions that #if chooses between. */
static uint32_t definition_start(const struct outline *outline,
                                 const struct inferred_clause *clause)
{
    const struct c_tokens *tokens = outline->tokens;
    uint32_t line = source_physical_line(outline->source, &clause->place, clause->function);
    uint32_t token = line ? c_token_from_line(tokens, line) : 0;
    while (token && c_token_at(tokens, token)->line == line &&
           !g_str_equal(c_token_at(tokens, token)->text, clause->function))
        token++;
    if (!token || c_token_at(tokens, token)->line != line)
        return 0;
    while (token > 1 && !c_token_is(tokens, token - 1, "; }") &&
           !follows_conditional(tokens, token))
        token--;
    return token;
}

static void append_contract(const struct writer *writer, GString *text,
                            const struct inferred_clause *first, const struct inferred_clause *end)
{
    for (const struct inferred_clause *clause = first; clause < end; clause++)
        g_string_append_printf(text, "%s%s %s;%s", clause == first ? "/*@ " : "    ",
                               clause->keyword, clause->text,
                               end - first > 1 ? writer->line_end : " ");
    g_string_append_printf(text, "*/%s", writer->line_end);
}

static void note(const struct writer *writer, const struct inferred_clause *clause,
                 const char *text)
{
    g_ptr_array_add(writer->notes, g_strdup_printf("%s:%u: note: '%s' %s", clause->place.file,
                                                   clause->place.line, clause->function, text));
}

static void write_contract(struct writer *writer, const struct inferred_clause *first,
                           const struct inferred_clause *end)
{
    if (first->has_contract)
        return;
    if (!g_str_equal(first->keyword, "requires")) {
        g_string_append(writer->declarations, writer->line_end);
        append_contract(writer, writer->declarations, first, end);
        g_string_append_printf(writer->declarations, "extern __typeof__(%s) %s;%s", first->function,
                               first->function, writer->line_end);
        note(writer, first, "has no body here, so the contract that it gets is trusted: review it");
        return;
    }
    uint32_t token = definition_start(writer->outline, first);
    if (!token) {
        note(writer, first, "gets no contract: it is defined in a header or by a macro");
        return;
    }
    struct insertion insertion = {outline_token(writer->outline, token)->offset,
                                  g_string_new(NULL)};
    append_contract(writer, insertion.text, first, end);
    g_array_append_val(writer->insertions, insertion);
}

static gint by_falling_offset(gconstpointer left, gconstpointer right)
{
    size_t first = ((const struct insertion *)left)->offset;
    size_t second = ((const struct insertion *)right)->offset;
    return (first < second) - (first > second);
}

GBytes *text_with_conditions(const struct outline *outline, const GArray *clauses, GPtrArray *notes)
{
    gsize size;
    const char *bytes = g_bytes_get_data(outline->source->bytes, &size) ?: "";
    GString *text = g_string_new_len(bytes, (gssize)size);
    g_autoptr(GArray) insertions = g_array_new(FALSE, FALSE, sizeof(struct insertion));
    g_autoptr(GString) declarations = g_string_new(NULL);
    struct writer writer = {outline, strstr(text->str, "\r\n") ? "\r\n" : "\n", insertions,
                            declarations, notes};
    const struct inferred_clause *all = (const void *)clauses->data;
    for (guint first = 0, end = 0; first < clauses->len; first = end) {
        while (end < clauses->len && g_str_equal(all[end].function, all[first].function))
            end++;
        write_contract(&writer, all + first, all + end);
    }
    g_array_sort(insertions, by_falling_offset);
    FOR_EACH(struct insertion, insertion, insertions) {
        g_string_insert(text, (gssize)insertion->offset, insertion->text->str);
        g_string_free(insertion->text, TRUE);
    }
    return g_string_free_to_bytes(g_string_append(text, declarations->str));
}
