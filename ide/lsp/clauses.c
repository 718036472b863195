/* The code actions that write ACSL clauses: suggested ones, and inferred contracts. */
#include <string.h>

#include "ide/lsp/view.h"
#include "witness/clauses/comments.h"

enum {
    LONGEST_QUOTATION = 70
};

/* A function has one contract and a loop one annotation, so new clauses join a comment that is
   there. They go first, since ACSL wants `requires` and invariants before the other clauses. */
static json_t *edit_for_clauses(const struct text *text, uint32_t token, const char *clauses)
{
    const char *bytes = g_bytes_get_data(text->source->bytes, NULL);
    size_t offset = outline_token(text->outline, token)->offset;
    size_t comment = comment_before_start(text->outline, token);
    bool joins = comment < offset;
    size_t at = joins ? comment + strlen("/*@") : offset;
    size_t line_start = MIN(comment, offset);
    while (line_start && !strchr("\r\n", bytes[line_start - 1]))
        line_start--;
    g_autofree char *indent = g_strndup(bytes + line_start, strspn(bytes + line_start, " \t"));
    bool is_line_comment = joins && bytes[comment + 1] == '/';
    g_autofree char *separator =
        is_line_comment ? g_strdup(" ") : g_strconcat("\n", indent, "    ", NULL);
    g_auto(GStrv) lines = g_strsplit(clauses, "\n", -1);
    g_autofree char *joined = g_strjoinv(separator, lines);
    g_autofree char *added = NULL;
    if (!joins)
        added = g_strdup_printf("/*@ %s */\n%s", joined, indent);
    else if (is_line_comment || strchr("\r\n", bytes[at]))
        added = g_strconcat(" ", joined, NULL);
    else
        added = g_strdup_printf(" %s\n%s   ", joined, indent);
    return text_insertion(text, at, added);
}

json_t *clause_action(const struct subject *subject, json_t *range, uint32_t token,
                      const char *clauses)
{
    g_autofree char *title = g_strdup_printf("Insert '%s'", clauses);
    return edit_action(subject, range, title, edit_for_clauses(subject->text, token, clauses));
}

json_t *bounds_action(const struct subject *subject, uint32_t keyword, const json_t *bounds)
{
    const struct text *text = subject->text;
    g_autoptr(GString) clauses = g_string_new(NULL);
    for (size_t index = 0; index < json_array_size(bounds); index++)
        g_string_append_printf(clauses, "%sloop invariant %s;", index ? "\n" : "",
                               json_string_value(json_array_get(bounds, index)));
    if (!clauses->len || comment_before_holds(text->outline, keyword, "invariant"))
        return NULL;
    return edit_action(subject, text_tokens_range(text, keyword, keyword),
                       "Insert the inferred loop invariant",
                       edit_for_clauses(text, keyword, clauses->str));
}

char *inferred_contract(const struct results *results, const char *function)
{
    GString *clauses = g_string_new(NULL);
    FOR_EACH(const struct inferred_clause, clause, results->contracts)
        if (g_str_equal(clause->function, function))
            g_string_append_printf(clauses, "%s%s %s;", clauses->len ? "\n" : "", clause->keyword,
                                   clause->text);
    return g_string_free(clauses, !clauses->len);
}

uint32_t definition_at(const struct subject *subject, const struct place *place,
                       const char *function)
{
    const struct outline *outline = subject->text->outline;
    uint32_t line = source_physical_line(subject->text->source, place, function);
    for (uint32_t index = 1; line && index < outline->definitions->len; index++) {
        const struct definition *definition = outline_definition(outline, index);
        uint32_t last = outline_statement(outline, definition->body)->last;
        if (line <= outline_token(outline, last)->line &&
            g_str_equal(outline_token(outline, definition->name)->text, function))
            return index;
    }
    return 0;
}

/* The ranges of the checks that wait for that function's contract. */
static json_t *ranges_that_need(const struct subject *subject, const struct results *results,
                                const char *function)
{
    json_t *ranges = json_array();
    FOR_EACH(const struct finding, finding, results->findings) {
        bool needs = false;
        if (finding->verdict == VERDICT_CONDITIONAL && finding->conditions)
            FOR_EACH(const struct inferred_clause, clause, finding->conditions)
                needs |= g_str_equal(clause->function, function);
        json_t *range = needs ? subject_range(subject, &finding->place) : NULL;
        if (range)
            json_array_append_new(ranges, range);
    }
    return ranges;
}

/* All of a function's clauses go in at once. With only some, the inputs that they mention would
   count as declared, and the checks that need the others would be warned of. */
static json_t *requires_action(const struct subject *subject, const struct inferred_clause *first,
                               const char *clauses)
{
    const struct text *text = subject->text;
    const struct definition *definition =
        outline_definition(text->outline, definition_at(subject, &first->place, first->function));
    if (!definition->name)
        return NULL;
    g_autofree char *title =
        strchr(clauses, '\n') || strlen(clauses) > LONGEST_QUOTATION
            ? g_strdup_printf("Insert the inferred 'requires' of '%s'", first->function)
            : g_strdup_printf("Insert the inferred '%s'", clauses);
    return edit_action(subject, text_tokens_range(text, definition->first, definition->name), title,
                       edit_for_clauses(text, definition->first, clauses));
}

/* A function without a body is declared again at the end, as by `vouch annotate`. */
static json_t *declaration_action(const struct subject *subject,
                                  const struct inferred_clause *first, const char *clauses,
                                  json_t *range)
{
    if (first->has_contract || !range)
        return NULL;
    const struct text *text = subject->text;
    g_autoptr(GString) added = g_string_new(clauses);
    g_string_replace(added, "\n", "\n    ", 0);
    g_string_prepend(added, "\n/*@ ");
    g_string_append_printf(added, " */\nextern __typeof__(%s) %s;\n", first->function,
                           first->function);
    g_autofree char *title =
        g_strdup_printf("Declare a contract for '%s', which will be trusted", first->function);
    return edit_action(subject, json_incref(range), title,
                       text_insertion(text, g_bytes_get_size(text->source->bytes), added->str));
}

void add_contract_actions(json_t *actions, const struct subject *subject,
                          const struct results *results)
{
    const char *previous = "";
    FOR_EACH(const struct inferred_clause, first, results->contracts) {
        if (g_str_equal(first->function, previous))
            continue;
        previous = first->function;
        g_autofree char *clauses = inferred_contract(results, first->function);
        json_auto_t *ranges = ranges_that_need(subject, results, first->function);
        json_t *offer =
            g_str_equal(first->keyword, "requires")
                ? requires_action(subject, first, clauses)
                : declaration_action(subject, first, clauses, json_array_get(ranges, 0));
        if (offer) {
            json_array_extend(member(offer, "ranges"), ranges);
            json_array_append_new(actions, offer);
        }
    }
}
