#include "witness/validate/rewrite.h"

#include <string.h>

#include "analysis/prepare/monitor.h"
#include "witness/validate/expression.h"

enum {
    LAST_COLUMN = 4096 /* GCC counts no further */
};

#define DECLARE(result, name, parameter) result " " MONITOR_PREFIX name "(" parameter ");"
#define PRELUDE                                                                                    \
    DECLARE("int", "state", "void")                                                                \
    DECLARE("void", "move", "int")                                                                 \
    DECLARE("int", "choose", "void")                                                               \
    DECLARE("void", "assume", "int") DECLARE("void", "claim", "int") DECLARE("void", "mark", "void")

struct edit {
    uint32_t offset, line, byte_column;
    int64_t rank; /* among those at one offset */
    char *text;
};

struct editor {
    const struct outline *outline;
    GArray *edits;
};

static int compare(int64_t left, int64_t right)
{
    return (left > right) - (left < right);
}

int site_compare(const struct site *left, const struct site *right)
{
    return compare(left->first, right->first) ?: compare(left->last, right->last) ?: compare(left->kind, right->kind);
}

/* What closes comes before what opens. Inner sites close first and open last. */
static int64_t depth_of(struct site site)
{
    return ((int64_t)G_MAXUINT32 - site.last + site.first) * 16 + site.kind;
}

static void put_before(const struct editor *editor, uint32_t index, int64_t rank, char *text)
{
    const struct c_token *token = outline_token(editor->outline, index);
    struct edit edit = {token->offset, token->line, token->byte_column, rank, text};
    g_array_append_val(editor->edits, edit);
}

static void put_after(const struct editor *editor, uint32_t index, int64_t rank, char *text)
{
    const struct c_token *token = outline_token(editor->outline, index);
    struct edit edit = {token->end, token->line, token->byte_column + token->end - token->offset,
                        -rank, text};
    g_array_append_val(editor->edits, edit);
}

/* Takes over `after`. */
static void surround(const struct editor *editor, struct site site, const char *before, char *after)
{
    put_before(editor, site.first, depth_of(site), g_strdup(before));
    put_after(editor, site.last, depth_of(site), after);
}

static bool stands_in_block(const struct outline *outline, uint32_t token)
{
    const struct statement *statement = outline_owner(outline, token);
    if (statement->first != token)
        return true;
    do
        statement = outline_statement(outline, statement->parent);
    while (statement->kind == STATEMENT_LABEL);
    return statement->kind == STATEMENT_BLOCK;
}

static void hook_value(const struct editor *editor, struct site site, const char *code)
{
    surround(editor, site, "({ __auto_type " HOOK_VALUE " = ((void)0, ",
             g_strdup_printf("); %s " HOOK_VALUE "; })", code));
}

/* A for loop without a condition has been given one. */
static void hook_test(const struct editor *editor, struct site site, const char *code)
{
    if (site.first > site.last)
        put_before(editor, site.first, depth_of(site),
                   g_strdup_printf("({ int " HOOK_VALUE " = 1; %s }),", code));
    else
        surround(editor, site, "({ _Bool " HOOK_VALUE " = (",
                 g_strdup_printf("); %s " HOOK_VALUE "; })", code));
}

/* GCC evaluates the first argument last. */
static void hook_enter(const struct editor *editor, struct site site, const char *code)
{
    const struct c_tokens *tokens = editor->outline->tokens;
    uint32_t first = c_token_at(tokens, site.last)->partner + 1;
    uint32_t end = c_token_find(tokens, first, site.last, ", )");
    g_autofree char *before = g_strdup_printf("(({ %s }),", code);
    if (c_token_find(tokens, first, site.last - 1, "( [ ? && ||"))
        hook_value(editor, (struct site){SITE_VALUE, first, end - 1}, code);
    else
        surround(editor, site, before, g_strdup(")"));
}

/* An expression whose value nobody uses may have none. */
static void hook_result(const struct editor *editor, struct site site, const char *code)
{
    const struct statement *owner = outline_owner(editor->outline, site.first);
    bool is_unused = owner->kind == STATEMENT_FOR
                         ? site.first == owner->test_last + 2 && site.kind == SITE_VALUE
                         : owner->first == site.first && owner->last == site.last + 1 &&
                               !c_token_is(editor->outline->tokens, site.last + 3, ")");
    if (is_unused && !strstr(code, HOOK_VALUE))
        surround(editor, site, "({", g_strdup_printf("; %s })", code));
    else
        hook_value(editor, site, code);
}

static void hook_site(const struct editor *editor, struct site site, const char *code)
{
    const struct statement *owner = outline_owner(editor->outline, site.first);
    bool is_in_block = stands_in_block(editor->outline, site.first);
    switch (site.kind) {
    case SITE_START:
    case SITE_ENTRY:
        put_after(editor, site.first, SITE_ENTRY + 1 - site.kind, g_strdup_printf("{ %s }", code));
        break;
    case SITE_BEFORE:
        put_before(editor, site.first, depth_of(site),
                   g_strdup_printf(is_in_block ? "{ %s }" : "if (({ %s 0; })) {} else", code));
        break;
    case SITE_AFTER:
        surround(editor, site, is_in_block ? "" : "{",
                 g_strdup_printf(is_in_block ? "{ %s }" : "{ %s } }", code));
        break;
    case SITE_LOOP:
        put_before(editor, owner->test_first, 0, g_strdup_printf("({ %s }),", code));
        break;
    case SITE_TEST:
        hook_test(editor, site, code);
        break;
    case SITE_ENTER:
        hook_enter(editor, site, code);
        break;
    default:
        hook_result(editor, site, code);
    }
}

static int compare_hooks(const void *left, const void *right)
{
    return site_compare(&((const struct hook *)left)->site, &((const struct hook *)right)->site);
}

static void add_hooks(const struct editor *editor, GArray *hooks)
{
    g_autoptr(GString) code = g_string_new(NULL);
    g_array_sort(hooks, compare_hooks);
    for (guint index = 0; index < hooks->len; index++) {
        const struct hook *hook = &g_array_index(hooks, struct hook, index);
        g_string_append(code, hook->code);
        if (index + 1 < hooks->len && compare_hooks(hook, hook + 1) == 0)
            continue;
        hook_site(editor, hook->site, code->str);
        g_string_truncate(code, 0);
    }
}

static int compare_edits(const void *left, const void *right)
{
    const struct edit *first = left;
    const struct edit *second = right;
    return compare(first->offset, second->offset) ?: compare(first->rank, second->rank);
}

static void return_to(GString *text, const struct source *source, uint32_t line,
                      uint32_t byte_column)
{
    struct place place = source_line(source, line).place;
    if (!place.line) {
        g_string_append_c(text, '\n');
        return;
    }
    g_autofree char *file = g_strescape(place.file, NULL);
    g_string_append_printf(text, "\n# %u \"%s\"\n%*s", place.line, file,
                           (int)MIN(byte_column, LAST_COLUMN) - 1, "");
}

static GString *apply_edits(const struct source *source, GArray *edits)
{
    size_t size = 0;
    const char *original = g_bytes_get_data(source->bytes, &size);
    size_t done = size >= 3 && memcmp(original, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    GString *text = g_string_new("# 1 \"" MONITOR_FILE "\"\n" PRELUDE);
    g_autofree char *file = g_strescape(source->path, NULL);
    g_string_append_printf(text, "\n# 1 \"%s\"\n", file);
    g_array_sort(edits, compare_edits);
    FOR_EACH(struct edit, edit, edits) {
        g_string_append_len(text, original + done, (gssize)(edit->offset - done));
        g_string_append_printf(text, " %s", edit->text);
        return_to(text, source, edit->line, edit->byte_column);
        done = edit->offset;
        g_free(edit->text);
    }
    return g_string_append_len(text, original + done, (gssize)(size - done));
}

GString *rewrite(const struct outline *outline, GArray *hooks, const GArray *insertions)
{
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
    struct editor editor = {outline, edits};
    add_hooks(&editor, hooks);
    FOR_EACH(struct insertion, insertion, insertions)
        put_before(&editor, insertion->token, 0, g_strdup(insertion->text));
    FOR_EACH(struct statement, loop, outline->statements)
        if (loop->kind == STATEMENT_FOR && loop->test_first > loop->test_last)
            put_before(&editor, loop->test_first, G_MAXINT64, g_strdup("1"));
    /* The line markers in a group that the preprocessor skips have no effect. */
    FOR_EACH(struct c_token, line, outline->tokens->conditionals)
        g_array_append_val(edits,
                           ((struct edit){line->offset, line->line, 1, G_MININT64, g_strdup("")}));
    return apply_edits(outline->source, edits);
}
