#include "witness/clauses/comments.h"

#include <string.h>

#include "analysis/acsl/syntax.h"
#include "analysis/cfa/identifiers.h"
#include "witness/read.h"

enum {
    MOST_COMMENTS_TRIED = 10 /* every subset of them is hashed */
};

struct stretch {
    int start, end;
};

static const char *text_of(const struct source *source)
{
    return g_bytes_get_data(source->bytes, NULL) ?: "";
}

static GArray *matches_within(const char *pattern, const char *text, struct stretch within)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GArray *found = g_array_new(false, false, sizeof(struct stretch));
    g_regex_match_full(regex, text, within.end, within.start, 0, &match, NULL);
    for (struct stretch one; g_match_info_matches(match); g_match_info_next(match, NULL))
        if (g_match_info_fetch_pos(match, 0, &one.start, &one.end))
            g_array_append_val(found, one);
    return found;
}

/* The first ACSL comment before the token that holds the text; it is empty if there is none. */
static struct stretch find_comment(const struct outline *outline, uint32_t token,
                                   const char *wanted)
{
    const char *text = text_of(outline->source);
    struct stretch gap = {(int)outline_token(outline, token - 1)->end,
                          (int)outline_token(outline, token)->offset};
    g_autoptr(GArray) comments = matches_within("/\\*.*?\\*/|//[^\\r\\n]*|#[^\\r\\n]*", text, gap);
    FOR_EACH(struct stretch, comment, comments) {
        g_autofree char *whole = g_strndup(text + comment->start, comment->end - comment->start);
        if (acsl_is_annotation(whole) && strstr(whole, wanted))
            return *comment;
    }
    return (struct stretch){0};
}

bool comment_before_holds(const struct outline *outline, uint32_t token, const char *text)
{
    return find_comment(outline, token, text).end;
}

size_t comment_before_start(const struct outline *outline, uint32_t token)
{
    struct stretch comment = find_comment(outline, token, "");
    return comment.end ? (size_t)comment.start : outline_token(outline, token)->offset;
}

static size_t line_start(const char *text, size_t offset)
{
    while (offset && text[offset - 1] != '\n' && text[offset - 1] != '\r')
        offset--;
    return offset;
}

/* The line ending before `start`, if only blanks lie between that and `offset`; or else NULL. */
static const char *ending_before(const char *text, size_t start, size_t offset)
{
    if (!start || start + strspn(text + start, " \t") < offset)
        return NULL;
    const char *ending = text[start - 1] == '\r'                ? "\r"
                         : start > 1 && text[start - 2] == '\r' ? "\r\n"
                                                                : "\n";
    return start > strlen(ending) && text[start - strlen(ending) - 1] == '\\' ? NULL : ending;
}

struct writer {
    const char *text;
    size_t copied;
    GString *result;
};

static void copy_up_to(struct writer *writer, size_t offset)
{
    g_string_append_len(writer->result, writer->text + writer->copied,
                        (gssize)(offset - writer->copied));
    writer->copied = offset;
}

static void append_clauses(struct writer *writer, const GPtrArray *clauses, const char *separator)
{
    for (guint index = 0; index < clauses->len; index++)
        g_string_append_printf(writer->result, "%s%s", index ? separator : "",
                               (char *)clauses->pdata[index]);
}

/* Before what starts a line, the comment gets lines of its own, indented like the one at `model`.
   Frama-C takes one assertion to a comment. */
static void add_comments(struct writer *writer, size_t offset, size_t model,
                         const GPtrArray *clauses, bool is_one)
{
    if (!clauses->len)
        return;
    size_t start = line_start(writer->text, offset);
    const char *ending = ending_before(writer->text, start, offset);
    const char *line = writer->text + line_start(writer->text, model);
    g_autofree char *indent = g_strndup(line, ending ? strspn(line, " \t") : 0);
    g_autofree char *separator =
        is_one ? g_strconcat(ending ?: " ", indent, ending ? "    " : "", NULL)
               : g_strconcat(" */", ending ?: " ", indent, "/*@ ", NULL);
    copy_up_to(writer, ending ? start : offset);
    g_string_append_printf(writer->result, "%s/*@ ", indent);
    append_clauses(writer, clauses, separator);
    g_string_append_printf(writer->result, " */%s", ending ?: " ");
}

static void add(struct writer *writer, const struct outline *outline,
                const struct addition *addition, bool merges)
{
    const struct c_token *token = outline_token(outline, addition->token);
    struct stretch written = find_comment(outline, addition->token, "loop ");
    size_t offset = written.end ? (size_t)written.start : token->offset;
    const struct statement *last = outline_owner(outline, addition->token - 1);
    size_t model = token->text[0] == '}' ? outline_token(outline, last->first)->offset : offset;
    add_comments(writer, offset, model, addition->assertions, false);
    if (!written.end || !merges) {
        add_comments(writer, token->offset, token->offset, addition->loop_clauses, true);
    } else if (addition->loop_clauses->len) {
        copy_up_to(writer, offset + strlen("/*@"));
        g_string_append_c(writer->result, ' ');
        append_clauses(writer, addition->loop_clauses, " ");
    }
}

GBytes *text_with_comments(const struct outline *outline, const GArray *additions, bool merges)
{
    struct writer writer = {text_of(outline->source), 0, g_string_new(NULL)};
    FOR_EACH(const struct addition, addition, additions)
        add(&writer, outline, addition, merges);
    copy_up_to(&writer, g_bytes_get_size(outline->source->bytes));
    return g_string_free_to_bytes(writer.result);
}

static GArray *added_comments(const struct source *source)
{
#define COMMENT "/\\*@ (?:assert|loop invariant) (?:[^*]|\\*(?!/))*+(?<=; )\\*/"
    return matches_within("(?<=[\\r\\n])[ \\t]*" COMMENT "(?:\\r\\n?|\\n)|" COMMENT " ",
                          text_of(source),
                          (struct stretch){0, (int)g_bytes_get_size(source->bytes)});
#undef COMMENT
}

/* Each bit of `kept` keeps one of the first comments. */
static struct source *without(const struct source *source, const GArray *comments, uint32_t kept)
{
    struct writer writer = {text_of(source), 0, g_string_new(NULL)};
    FOR_EACH(const struct stretch, comment, comments) {
        copy_up_to(&writer, kept & 1 ? comment->end : comment->start);
        writer.copied = comment->end;
        kept >>= 1;
    }
    copy_up_to(&writer, g_bytes_get_size(source->bytes));
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(writer.result);
    return source_new(source->path, bytes);
}

struct source *source_before_comments(const struct source *source, const struct witness *witness)
{
    g_autoptr(GArray) comments = added_comments(source);
    for (uint32_t kept = 0; kept < 1U << MIN(comments->len, MOST_COMMENTS_TRIED); kept++) {
        struct source *earlier = without(source, comments, kept);
        if (witness_fits_source(witness, earlier))
            return earlier;
        source_free(earlier);
    }
    return NULL;
}

struct source *source_without_comments(const struct source *source)
{
    g_autoptr(GArray) comments = added_comments(source);
    return without(source, comments, 0);
}
