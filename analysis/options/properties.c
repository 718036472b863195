#include "analysis/options/properties.h"

#include <string.h>

#include "analysis/system/text_file.h"

enum {
    LARGEST_MEBIBYTES = 1
};

#define IDENTIFIER "([A-Za-z_$][A-Za-z0-9_$]*)"

/* The formulas from "G assert" on are Vouch's own: the competition has none for them. */
static const struct {
    const char *name;
    uint32_t properties;
    const char *formula;
} known[] = {
    {"unreach-call", PROPERTY_UNREACH_CALL, NULL},
    {"unreach-label", PROPERTY_UNREACH_LABEL, NULL},
    {"valid-memsafety", PROPERTIES_MEMORY_SAFETY, NULL},
    {"no-overflow", PROPERTY_NO_OVERFLOW, "G ! overflow"},
    {"valid-deref", PROPERTY_VALID_DEREF, "G valid-deref"},
    {"valid-free", PROPERTY_VALID_FREE, "G valid-free"},
    {"valid-memtrack", PROPERTY_VALID_MEMTRACK, "G valid-memtrack"},
    {"valid-memcleanup", PROPERTY_VALID_MEMCLEANUP, "G valid-memcleanup"},
    {"assert", PROPERTY_ASSERT, "G assert"},
    {"div-by-zero", PROPERTY_DIV_BY_ZERO, "G ! div-by-zero"},
    {"shift", PROPERTY_SHIFT, "G valid-shift"},
    {"uninitialised", PROPERTY_UNINITIALISED, "G ! uninitialised"},
    {"float-conversion", PROPERTY_FLOAT_CONVERSION, "G valid-float-conversion"},
    {"pointer-compare", PROPERTY_POINTER_COMPARE, "G valid-pointer-compare"},
    {"overlap", PROPERTY_OVERLAP, "G ! overlap"},
    {"acsl", PROPERTY_ACSL, "G acsl"},
};

static uint32_t named(const char *name)
{
    for (size_t index = 0; index < G_N_ELEMENTS(known); index++)
        if (g_str_equal(name, known[index].name))
            return known[index].properties;
    return 0;
}

static bool refuse_name(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t index = 0; index < G_N_ELEMENTS(known); index++)
        g_string_append_printf(names, "%s, ", known[index].name);
    g_set_error(error, OPTIONS_ERROR, 0, "unknown property '%s'; choose from %sor a .prp file",
                name, names->str);
    return false;
}

bool properties_from_names(struct options *options, const char *names, GError **error)
{
    g_auto(GStrv) items = g_strsplit(names, ",", -1);
    options->properties = 0;
    for (char **item = items; *item; item++) {
        uint32_t properties = named(g_strstrip(*item));
        if (!properties)
            return refuse_name(*item, error);
        options->properties |= properties;
    }
    return true;
}

static char *without_spaces(const char *text)
{
    GString *packed = g_string_new(NULL);
    for (; *text; text++)
        if (!g_ascii_isspace(*text))
            g_string_append_c(packed, *text);
    return g_string_free(packed, FALSE);
}

/* The whole match and its groups, or NULL. */
static char **match(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(regex, text, 0, &found) ? g_match_info_fetch_all(found) : NULL;
}

/* A specification can name only one error function, one label and one entry point. */
static bool name_once(char **slot, const char *name, GError **error)
{
    if (*slot && !g_str_equal(*slot, name)) {
        g_set_error(error, OPTIONS_ERROR, 0, "it names both '%s' and '%s', and only one is allowed",
                    *slot, name);
        return false;
    }
    if (!*slot)
        *slot = g_strdup(name);
    return true;
}

static bool add_formula(struct options *options, const char *formula, GError **error)
{
    g_auto(GStrv) call = match("^G!call\\(" IDENTIFIER "\\(\\)\\)$", formula);
    if (call) {
        options->properties |= PROPERTY_UNREACH_CALL;
        return name_once(&options->error_function, call[1], error);
    }
    g_auto(GStrv) label = match("^G!label\\(" IDENTIFIER "\\)$", formula);
    if (label) {
        options->properties |= PROPERTY_UNREACH_LABEL;
        return name_once(&options->error_label, label[1], error);
    }
    for (size_t index = 0; index < G_N_ELEMENTS(known); index++) {
        g_autofree char *packed = without_spaces(known[index].formula ?: "");
        if (g_str_equal(formula, packed)) {
            options->properties |= known[index].properties;
            return true;
        }
    }
    g_set_error(error, OPTIONS_ERROR, 0, "Vouch does not check the property '%s'", formula);
    return false;
}

static bool add_line(struct options *options, const char *line, char **entry, GError **error)
{
    g_autofree char *packed = without_spaces(line);
    if (!*packed)
        return true;
    g_auto(GStrv) parts =
        match("^CHECK\\(init\\(" IDENTIFIER "\\(\\)\\),LTL\\((.+)\\)\\)$", packed);
    if (!parts) {
        g_set_error(error, OPTIONS_ERROR, 0, "expected 'CHECK( init(FUNCTION()), LTL(FORMULA) )'");
        return false;
    }
    return name_once(entry, parts[1], error) && add_formula(options, parts[2], error);
}

bool properties_from_specification(struct options *options, const char *text, GError **error)
{
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text, G_REGEX_RAW, 0);
    g_autofree char *entry = NULL;
    options->properties = 0;
    g_clear_pointer(&options->error_function, g_free);
    g_clear_pointer(&options->error_label, g_free);
    for (unsigned index = 0; lines[index]; index++) {
        if (!add_line(options, lines[index], &entry, error)) {
            g_prefix_error(error, "line %u: ", index + 1);
            return false;
        }
    }
    if (!entry) {
        g_set_error(error, OPTIONS_ERROR, 0, "it holds no CHECK line");
        return false;
    }
    if (!options->entries)
        options->entries = g_strsplit(entry, ",", 1);
    return true;
}

bool properties_from_file(struct options *options, const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, LARGEST_MEBIBYTES, error);
    if (text && properties_from_specification(options, text, error))
        return true;
    g_prefix_error(error, "property file '%s': ", path);
    return false;
}

static char *formula_of(enum property property, const struct options *options)
{
    if (property == PROPERTY_UNREACH_CALL)
        return g_strdup_printf("G ! call(%s())", options->error_function ?: "reach_error");
    if (property == PROPERTY_UNREACH_LABEL)
        return g_strdup_printf("G ! label(%s)", options->error_label ?: "ERROR");
    size_t index = 0;
    while (known[index].properties != (uint32_t)property)
        index++;
    return g_strdup(known[index].formula);
}

char *property_specification(enum property property, const char *entry,
                             const struct options *options)
{
    g_autofree char *formula = formula_of(property, options);
    return g_strdup_printf("CHECK( init(%s()), LTL(%s) )", entry, formula);
}

enum property property_broken_by(enum check_kind kind)
{
    static const enum property properties[CHECK_KIND_COUNT] = {
        [CHECK_ASSERT] = PROPERTY_ASSERT,
        [CHECK_CLAUSE] = PROPERTY_ACSL,
        [CHECK_PRECONDITION] = PROPERTY_ACSL,
        [CHECK_FRAME] = PROPERTY_ACSL,
        [CHECK_UNREACH_CALL] = PROPERTY_UNREACH_CALL,
        [CHECK_UNREACH_LABEL] = PROPERTY_UNREACH_LABEL,
        [CHECK_OVERFLOW] = PROPERTY_NO_OVERFLOW,
        [CHECK_DIVISION] = PROPERTY_DIV_BY_ZERO,
        [CHECK_SHIFT] = PROPERTY_SHIFT,
        [CHECK_DEREFERENCE] = PROPERTY_VALID_DEREF,
        [CHECK_BOUNDS] = PROPERTY_VALID_DEREF,
        [CHECK_FREE] = PROPERTY_VALID_FREE,
        [CHECK_LEAK] = PROPERTY_VALID_MEMTRACK,
        [CHECK_CLEANUP] = PROPERTY_VALID_MEMCLEANUP,
        [CHECK_UNINITIALISED] = PROPERTY_UNINITIALISED,
        [CHECK_FLOAT_CONVERSION] = PROPERTY_FLOAT_CONVERSION,
        [CHECK_POINTER_COMPARE] = PROPERTY_POINTER_COMPARE,
        [CHECK_OVERLAP] = PROPERTY_OVERLAP,
        [CHECK_UNREACHABLE] = PROPERTY_ASSERT,
        [CHECK_ARRAY_LENGTH] = PROPERTY_VALID_DEREF,
        [CHECK_NONNULL] = PROPERTY_VALID_DEREF,
    };
    return properties[kind] ?: PROPERTY_ASSERT;
}
