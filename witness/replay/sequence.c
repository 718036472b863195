#include "witness/replay/sequence.h"

#include <string.h>

#include "witness/replay/harness.h"
#include "witness/witness.h"

enum {
    BUFFER_BYTES = 4096
};

struct writer {
    const struct unit *unit;
    GString *text;
    unsigned count;
};

static bool matches(const char *pattern, const char *word)
{
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

/* A struct has its exact size, so that AddressSanitizer sees its end. */
static uint64_t state_size(const struct unit *unit, const struct type *type)
{
    bool is_flexible =
        type->members.count &&
        !unit_type(unit, unit_member(unit, type->members.first + type->members.count - 1)->type)
             ->size;
    return type->size + (is_flexible ? BUFFER_BYTES : 0);
}

static char *argument_for(const struct unit *unit, const struct type *type, const char *word)
{
    const struct type *target = unit_type(unit, type->target);
    if (type->kind != TYPE_POINTER)
        return matches("^-?[0-9]{1,19}$", word) ? g_strconcat(word, "LL", NULL) : NULL;
    if (g_str_equal(word, "state"))
        return g_strdup_printf("state ?: (state = calloc(1, %" G_GUINT64_FORMAT "))",
                               state_size(unit, target));
    if (g_str_equal(word, "callback"))
        return g_strdup("(void *)caller_function");
    if (matches("^buffer(\\[[0-9]{1,3}\\])?$", word))
        return g_strdup_printf(
            "__builtin_memset(calloc(1, %" G_GUINT64_FORMAT "), %d, 2)",
            MAX(target->size, BUFFER_BYTES),
            strchr(word, '[') ? (int)g_ascii_strtoll(strchr(word, '[') + 1, NULL, 10) : 0);
    return matches("^(&state|result)$", word) ? g_strdup(word) : NULL;
}

static bool write_call(struct writer *writer, const char *target, const char *name, char **words)
{
    const struct unit *unit = writer->unit;
    const struct function *function = unit_function(unit, unit_find_function(unit, name));
    const struct type *result = unit_type(unit, function->result_type);
    if (!function->entry || g_strv_length(words) != function->parameters.count ||
        (*target && result->kind != TYPE_POINTER))
        return false;
    g_autoptr(GString) types = g_string_new(NULL);
    g_autoptr(GString) values = g_string_new(NULL);
    for (uint32_t index = 0; words[index]; index++) {
        const struct type *type =
            unit_type_of(unit, unit_list_item(unit, function->parameters, index));
        g_autofree char *value = argument_for(unit, type, words[index]);
        if (!value)
            return false;
        g_string_append_printf(types, "%s%s", index ? ", " : "", harness_spelling(type));
        g_string_append_printf(values, "%s%s", index ? ", " : "", value);
    }
    writer->count++;
    g_string_append_printf(
        writer->text, "    %s call_%u(%s) __asm__(\"%s\");\n    %scall_%u(%s);\n",
        harness_spelling(result), writer->count, types->len ? types->str : "void", name, target,
        writer->count, values->str);
    return true;
}

static bool write_calls(struct writer *writer, const char *list)
{
    g_autoptr(GRegex) call =
        g_regex_new("\\G((?:state|result) = |)([\\w$\\x80-\\xff]+)\\(([^()]*)\\)(?:, |$)",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    for (g_regex_match(call, list, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_auto(GStrv) words = g_strsplit(parts[3], ", ", -1);
        if (!write_call(writer, parts[1], parts[2], words))
            return false;
        g_match_info_fetch_pos(match, 0, NULL, &end);
    }
    return end && !list[end];
}

char *sequence_statements(const struct unit *unit, const char *list, GError **error)
{
    struct writer writer = {unit, g_string_new("    static void *state, *result;\n"), 0};
    if (write_calls(&writer, list))
        return g_string_free(writer.text, FALSE);
    g_set_error(error, WITNESS_ERROR, 0,
                "call %u in the witness is malformed, or fits no function of the file",
                writer.count + 1);
    g_string_free(writer.text, TRUE);
    return NULL;
}
