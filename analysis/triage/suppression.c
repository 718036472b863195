#include "analysis/triage/suppression.h"

#include <stdbool.h>
#include <string.h>

static const char blanks[] = " \t";

static bool is_pragma(struct listed_line line)
{
    return g_str_has_prefix(line.code, "#pragmavouchsuppress");
}

/* What follows the word "suppress", or NULL if the line holds no suppression. */
static const char *suppression_on(struct listed_line line)
{
    const char *mark = is_pragma(line) ? "suppress" : SUPPRESSION_MARK;
    const char *found = strstr(is_pragma(line) ? line.text : line.comment, mark);
    return found && strchr(" \t:", found[strlen(mark)]) ? found + strlen(mark) : NULL;
}

/* Moves `text` past the list of tags. Each may be written as the warning shows it. */
static bool lists_tag(const char **text, const char *tag)
{
    bool is_listed = false;
    do {
        *text += strspn(*text, " \t,[");
        size_t length = strspn(*text, G_CSET_a_2_z "-");
        g_autofree char *name = g_strndup(*text, length);
        g_autofree char *prefixed = g_strconcat("vouch-", name, NULL);
        is_listed |= g_str_equal(name, tag) || g_str_equal(prefixed, tag);
        *text += length;
        *text += strspn(*text, " \t]");
    } while (**text == ',');
    return is_listed;
}

/* A comment on lines of its own may go on below. */
static void append_continuation(GString *reason, const struct listing *listing, uint32_t line)
{
    for (;; line++) {
        struct listed_line next = listing_line(listing, line);
        g_autofree char *words = g_strchomp(g_strdup(next.comment + strspn(next.comment, " \t*")));
        if (*next.code || !*words || suppression_on(next))
            return;
        g_string_append_printf(reason, "%s%s", reason->len ? " " : "", words);
    }
}

static bool has_words(const char *text)
{
    while (*text && !g_ascii_isalnum(*text) && (guchar)*text < 0x80)
        text++;
    return *text != '\0';
}

/* Text that is pasted from a web page has spaces that do not break. */
static char *with_plain_spaces(const char *text)
{
    GString *plain = g_string_new(text);
    g_string_replace(plain, "\u00A0", " ", 0);
    return g_string_free(plain, FALSE);
}

static char *reason_on(const struct listing *listing, uint32_t line, const char *tag,
                       uint32_t *reasonless)
{
    struct listed_line own = listing_line(listing, line);
    g_autofree char *whole = with_plain_spaces(own.text);
    g_autofree char *comment = with_plain_spaces(own.comment);
    own.text = whole;
    own.comment = comment;
    const char *text = suppression_on(own);
    if (!text || !lists_tag(&text, tag))
        return NULL;
    bool is_quoted = *text == '"';
    bool is_introduced = is_quoted || *text == ':';
    text += is_introduced;
    text += strspn(text, blanks);
    g_autofree char *words = g_strchomp(g_strndup(text, strcspn(text, is_quoted ? "\"" : "")));
    g_autoptr(GString) reason = g_string_new(words);
    if (!*own.code)
        append_continuation(reason, listing, line + 1);
    if (is_introduced && has_words(reason->str))
        return g_strdup(reason->str);
    *reasonless = line;
    return NULL;
}

char *suppression_reason(const struct listing *listing, uint32_t line, const char *tag,
                         uint32_t *reasonless)
{
    if (line == 0 || line > listing->lines->len)
        return NULL;
    char *reason = reason_on(listing, line, tag, reasonless);
    while (!reason && --line) {
        struct listed_line above = listing_line(listing, line);
        if (*above.code && !is_pragma(above))
            break;
        reason = reason_on(listing, line, tag, reasonless);
    }
    return reason;
}
