#include "witness/replay/patch.h"

#include <string.h>

#define STRING_LITERAL "\"(?:[^\"\\\\\\n]|\\\\.)*+\""

static bool has_body_to_watch(const struct plan *plan, const struct function *function)
{
    return plan->options->properties & PROPERTY_UNREACH_CALL && function->entry &&
           plan_is_error_function(plan, unit_string(plan->unit, function->name));
}

static bool has_static_entry(const struct plan *plan)
{
    return !(unit_function(plan->unit, plan->entry)->linkage & LINKAGE_EXPORTED);
}

bool patch_is_needed(const struct plan *plan)
{
    FOR_EACH(struct function, function, plan->unit->functions)
        if (has_body_to_watch(plan, function))
            return true;
    return plan->options->properties & PROPERTY_UNREACH_LABEL || has_static_entry(plan) ||
           plan_find_feed(plan, FEED_LOCAL, NULL) || plan_find_feed(plan, FEED_MEMORY, NULL);
}

/* Inserts after the first `most` matches outside strings. `pattern` has one %s, for `name`. */
static unsigned insert_after(GString *text, const char *pattern, const char *name,
                             const char *insertion, unsigned most)
{
    g_autoptr(GString) whole = g_string_new(STRING_LITERAL "(*SKIP)(*FAIL)|");
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_string_append(whole, pattern);
    g_string_replace(whole, "%s", escaped, 1);
    g_autoptr(GRegex) regex = g_regex_new(whole->str, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    unsigned count = 0;
    for (int end = 0; count < most; count++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(regex, text->str, (gssize)text->len, end, 0, &match, NULL))
            break;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        g_string_insert(text, end, insertion);
        end += (int)strlen(insertion);
    }
    return count;
}

/* What follows the variable's declarator: an initialiser, or a second declarator that fills it. */
static char *initialiser_for(const struct feed *feed)
{
    g_autofree char *values = feed_list(feed);
    if (feed->kind == FEED_LOCAL)
        return g_strdup_printf(
            " = ({ static __typeof__(%s) vouch_values[] = {%s, 0}; static unsigned vouch_next; "
            "vouch_values[vouch_next < %u ? vouch_next++ : vouch_next]; })",
            feed->name, values, feed->values->len);
    return g_strdup_printf(
        ", *vouch_%s = ({ typedef __typeof__(sizeof 0) vouch_size; "
        "static vouch_size vouch_bytes[] = {%s}, vouch_earlier; "
        "void *vouch_replay_fill(void *, vouch_size, const vouch_size *, vouch_size, vouch_size); "
        "vouch_replay_fill(&%s, sizeof %s, vouch_bytes, sizeof vouch_bytes, vouch_earlier++); })",
        feed->name, values, feed->name, feed->name);
}

/* `pending` holds the feeds whose declarations are still to come. */
static void initialise_locals(GString *line, const struct place *place, GPtrArray *pending)
{
    for (unsigned index = pending->len; index--;) {
        const struct feed *feed = pending->pdata[index];
        if ((feed->kind != FEED_LOCAL && feed->kind != FEED_MEMORY) ||
            feed->place.line != place->line || !place->line ||
            !source_names_agree(feed->place.file, place->file))
            continue;
        g_autofree char *initialiser = initialiser_for(feed);
        /* Only the first mention on the line can be the declarator. */
        if (insert_after(
                line, "^(?:(?!(?<![\\w$])(?1)(?![\\w$])).)*+(%s)(?:\\s*\\[[^]]*\\])*+(?=\\s*[,;])",
                feed->name, initialiser, 1))
            g_ptr_array_remove_index(pending, index);
    }
}

static GString *with_locals_initialised(const struct plan *plan, const char *preprocessed)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(preprocessed, strlen(preprocessed));
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GString) patched = g_string_new(NULL);
    struct source *source = source_new("", bytes);
    GString *text = g_string_new(NULL);
    g_ptr_array_extend(pending, plan->feeds, NULL, NULL);
    FOR_EACH(struct source_line, line, source->lines) {
        initialise_locals(g_string_assign(patched, line->text), &line->place, pending);
        g_string_append_printf(text, "%s\n", patched->str);
    }
    source_free(source);
    return text;
}

char *patch_program(const struct plan *plan, const char *preprocessed)
{
    const struct unit *unit = plan->unit;
    GString *text = with_locals_initialised(plan, preprocessed);
    /* The labelled statement must stay one statement. */
    if (plan->options->properties & PROPERTY_UNREACH_LABEL)
        insert_after(
            text, "\\b(?:case|goto)\\s+\\w+(*SKIP)(*FAIL)|\\?\\s*\\w+(*SKIP)(*FAIL)|\\b%s\\s*:",
            plan->options->error_label ?: "ERROR",
            " if (({ int vouch_replay_label(void); vouch_replay_label(); })) {} else", G_MAXUINT);
    FOR_EACH(struct function, function, unit->functions)
        if (has_body_to_watch(plan, function))
            insert_after(text, "\\b%s\\s*\\([^()]*\\)(?:\\s|^#.*$)*\\{",
                         unit_string(unit, function->name),
                         " void vouch_replay_fail(void *, const char *); vouch_replay_fail("
                         "__builtin_return_address(0), \"the error function is called\");",
                         1);
    if (has_static_entry(plan))
        g_string_append_printf(text, "__asm__(\".globl %s\");\n",
                               unit_string(unit, unit_function(unit, plan->entry)->name));
    return g_string_free(text, FALSE);
}
