/* The measure as the command prints it. */
#include "analysis/coverage/coverage.h"
#include "analysis/results/wording.h"

struct page {
    GString *out;
    const char *file;
    GHashTable *shown; /* the clauses that were printed for this function */
};

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static int line_of(const json_t *object)
{
    return (int)json_integer_value(json_object_get(object, "line"));
}

G_GNUC_PRINTF(2, 3) static void print_line(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = printable_line(text);
    g_string_append_printf(out, "%s\n", line);
}

static void print_warnings(const struct page *page, const json_t *owner)
{
    size_t index;
    const json_t *warning;
    json_array_foreach(json_object_get(owner, "warnings"), index, warning)
        print_line(page->out, "%s:%d: warning: %s", page->file, line_of(warning),
                   text_at(warning, "text"));
}

static void print_clauses(const struct page *page, const json_t *clauses)
{
    size_t index, repeated = 0;
    const json_t *clause;
    json_array_foreach(clauses, index, clause) {
        char *line = g_strdup_printf("    add above line %d: //@ %s", line_of(clause),
                                     text_at(clause, "text"));
        if (g_hash_table_add(page->shown, line))
            print_line(page->out, "%s", line);
        else
            repeated++;
    }
    if (repeated)
        print_line(page->out, "    %s",
                   repeated < index ? "together with clauses given earlier"
                                    : "covered by clauses given earlier");
}

static void print_fact(const struct page *page, const json_t *fact)
{
    print_line(page->out, "%s:%d: %s %s: %s", page->file, line_of(fact),
               g_str_equal(text_at(fact, "status"), "timeout") ? "solver timeout on"
                                                               : text_at(fact, "status"),
               text_at(fact, "kind"), text_at(fact, "text"));
    g_autoptr(GString) path = g_string_new(NULL);
    size_t index;
    const json_t *condition;
    json_array_foreach(json_object_get(fact, "path"), index, condition)
        g_string_append_printf(path, "%s%s", index ? ", " : "", json_string_value(condition));
    if (path->len)
        print_line(page->out, "    path: %s", path->str);
    print_clauses(page, json_object_get(fact, "clauses"));
    if (text_at(fact, "advice"))
        print_line(page->out, "    %s", text_at(fact, "advice"));
}

static void print_mutant(const struct page *page, const json_t *mutant)
{
    print_line(page->out, "%s:%d: this changed program meets the same specification:", page->file,
               line_of(mutant));
    g_autofree char *before = g_strstrip(g_strdup(text_at(mutant, "before")));
    g_autofree char *after = g_strstrip(g_strdup(text_at(mutant, "after")));
    print_line(page->out, "    - %s", before);
    print_line(page->out, "    + %s", after);
    print_line(page->out, "    %s", text_at(mutant, "difference"));
}

static size_t count_facts(const json_t *function, const char *status)
{
    size_t index, count = 0;
    const json_t *fact;
    json_array_foreach(json_object_get(function, "facts"), index, fact)
        count += g_str_equal(text_at(fact, "status"), status);
    return count;
}

static void print_heading(const struct page *page, const json_t *function)
{
    static const char *const statuses[] = {"covered", "over-approximated", "uncovered", "timeout",
                                           "trivial"};
    g_autoptr(GString) tally = g_string_new(NULL);
    if (!json_is_true(json_object_get(function, "has_contract")))
        g_string_append(tally, "no contract");
    for (size_t index = 0; index < G_N_ELEMENTS(statuses); index++)
        if (count_facts(function, statuses[index]))
            g_string_append_printf(tally, "%s%zu %s", tally->len ? ", " : "",
                                   count_facts(function, statuses[index]), statuses[index]);
    g_autofree char *strength = coverage_strength(function) < 0
                                    ? g_strdup("nothing measured")
                                    : g_strdup_printf("%d%%", coverage_strength(function));
    print_line(page->out, "%s:%d: '%s': %s%s%s%s", page->file, line_of(function),
               text_at(function, "name"), strength, tally->len ? " (" : "", tally->str,
               tally->len ? ")" : "");
}

static void print_function(const struct page *page, const json_t *function)
{
    size_t index;
    const json_t *item;
    g_hash_table_remove_all(page->shown);
    print_heading(page, function);
    print_warnings(page, function);
    json_array_foreach(json_object_get(function, "facts"), index, item)
        if (!g_str_equal(text_at(item, "status"), "covered") &&
            !g_str_equal(text_at(item, "status"), "trivial"))
            print_fact(page, item);
    if (json_object_get(function, "mutant"))
        print_mutant(page, json_object_get(function, "mutant"));
    json_array_foreach(json_object_get(function, "limits"), index, item)
        print_line(page->out, "%s:%d: not measured: %s", page->file, line_of(function),
                   json_string_value(item));
    g_string_append_c(page->out, '\n');
}

void coverage_print(GString *out, const char *file, const json_t *coverage)
{
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct page page = {out, file, shown};
    size_t index;
    const json_t *function;
    print_warnings(&page, coverage);
    json_array_foreach(json_object_get(coverage, "functions"), index, function)
        print_function(&page, function);
}

static const json_t *function_named(const json_t *coverage, const char *name)
{
    size_t index;
    const json_t *function;
    json_array_foreach(json_object_get(coverage, "functions"), index, function)
        if (g_str_equal(text_at(function, "name"), name))
            return function;
    return NULL;
}

static void print_row(GString *out, const json_t *first, const json_t *second, const char *name)
{
    g_autoptr(GString) row = g_string_new(NULL);
    for (int side = 0; side < 2; side++) {
        const json_t *whole = side ? second : first;
        int strength = coverage_strength(function_named(whole, name));
        g_string_append(row, side ? ", " : "");
        if (strength < 0)
            g_string_append(row, "not measured");
        else
            g_string_append_printf(row, "%d%%", strength);
        g_string_append_printf(row, " in %s", text_at(whole, "file"));
    }
    print_line(out, "'%s': %s", name, row->str);
}

void coverage_print_comparison(GString *out, const json_t *first, const json_t *second)
{
    size_t index;
    const json_t *function;
    for (int side = 0; side < 2; side++) {
        const json_t *whole = side ? second : first;
        struct page page = {out, text_at(whole, "file"), NULL};
        print_warnings(&page, whole);
        json_array_foreach(json_object_get(whole, "functions"), index, function)
            print_warnings(&page, function);
    }
    json_array_foreach(json_object_get(first, "functions"), index, function) {
        const json_t *other = function_named(second, text_at(function, "name"));
        if (other && !json_equal(json_object_get(function, "code"), json_object_get(other, "code")))
            print_line(out, "%s:%d: warning: '%s' is not the same code in both files",
                       text_at(first, "file"), line_of(function), text_at(function, "name"));
        print_row(out, first, second, text_at(function, "name"));
    }
    json_array_foreach(json_object_get(second, "functions"), index, function)
        if (!function_named(first, text_at(function, "name")))
            print_row(out, first, second, text_at(function, "name"));
    int lead = coverage_strength(first) - coverage_strength(second);
    const json_t *better = lead < 0 ? second : first, *worse = lead < 0 ? first : second;
    print_line(out, "%s (%d%%) is %s %s (%d%%)", text_at(better, "file"), coverage_strength(better),
               lead ? "stronger than" : "as strong as", text_at(worse, "file"),
               coverage_strength(worse));
}
