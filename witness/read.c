#include "witness/read.h"

#include <stdio.h>
#include <string.h>

#include "analysis/options/properties.h"
#include "analysis/system/text_file.h"
#include "witness/graphml.h"
#include "witness/yaml.h"

enum {
    LARGEST_MEBIBYTES = 256,
    LONGEST_EXPRESSION = 1 << 20,
    DEEPEST_BRACKETS = 10000
};

static bool is_xml(const char *text, size_t length)
{
    size_t index = 0;
    while (index < length && strchr(" \t\r\n\xEF\xBB\xBF\xFE\xFF", text[index]))
        index++;
    return index < length && text[index] == '<';
}

static struct witness *parse(const char *text, size_t length, GError **error)
{
    if (!length) {
        g_set_error_literal(error, WITNESS_ERROR, 0, "it is empty");
        return NULL;
    }
    return is_xml(text, length) ? graphml_parse(text, length, error)
                                : yaml_parse(text, length, error);
}

/* Both formats are UTF-8 unless they say otherwise, but an editor may save a comment in Latin-1. */
static struct witness *parse_as_saved(const char *text, size_t length, GError **error)
{
    if (g_utf8_validate_len(text, length, NULL) || memchr(text, '\0', length))
        return parse(text, length, error);
    g_autofree char *repaired = g_utf8_make_valid(text, (gssize)length);
    return parse(text, length, NULL) ?: parse(repaired, strlen(repaired), error);
}

/* Expressions go on to GCC, whose parser has no limits but its stack and its patience. */
static bool is_within_limits(const char *expression, GError **error)
{
    size_t length = 0;
    int depth = 0;
    for (; expression && expression[length] && depth <= DEEPEST_BRACKETS; length++)
        depth += !!strchr("([", expression[length]) - !!strchr(")]", expression[length]);
    if (depth > DEEPEST_BRACKETS)
        g_set_error(error, WITNESS_ERROR, 0, "an expression nests more than %d deep",
                    DEEPEST_BRACKETS);
    else if (length > LONGEST_EXPRESSION)
        g_set_error(error, WITNESS_ERROR, 0, "an expression is longer than %d MiB",
                    LONGEST_EXPRESSION >> 20);
    return depth <= DEEPEST_BRACKETS && length <= LONGEST_EXPRESSION;
}

static bool has_modest_expressions(const struct witness *witness, GError **error)
{
    bool fits = true;
    FOR_EACH(const struct witness_node, node, witness->nodes)
        fits = fits && is_within_limits(node->invariant, error);
    FOR_EACH(const struct witness_edge, edge, witness->edges)
        fits = fits && is_within_limits(edge->assumption, error);
    FOR_EACH(const struct witness_invariant, invariant, witness->invariants)
        fits = fits && is_within_limits(invariant->value, error) &&
               is_within_limits(invariant->ensures, error);
    FOR_EACH(const struct waypoint, waypoint, witness->waypoints)
        fits = fits && is_within_limits(waypoint->constraint, error);
    return fits;
}

struct witness *witness_read(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = file_is_within(path, LARGEST_MEBIBYTES, error)
                                      ? g_mapped_file_new(path, FALSE, error)
                                      : NULL;
    struct witness *witness = file ? parse_as_saved(g_mapped_file_get_contents(file),
                                                    g_mapped_file_get_length(file), error)
                                   : NULL;
    if (witness && !has_modest_expressions(witness, error))
        g_clear_pointer(&witness, witness_free);
    g_prefix_error(error, "cannot read the witness '%s': ", path);
    return witness;
}

/* YAML witnesses often state a formula without the CHECK around it. */
static char *specification_of(const struct witness *witness)
{
    GString *text = g_string_new(NULL);
    for (unsigned index = 0; index < witness->specifications->len; index++) {
        g_auto(GStrv) lines = g_regex_split_simple(
            "\\n|(?<=\\))\\s*(?=CHECK)", witness->specifications->pdata[index], G_REGEX_RAW, 0);
        for (char **line = lines; *line; line++)
            if (*g_strstrip(*line))
                g_string_append_printf(
                    text, **line == 'G' ? "CHECK( init(main()), LTL(%s) )\n" : "%s\n", *line);
    }
    return g_string_free(text, FALSE);
}

/* A proof of a library has a specification for each of its entry points. */
static bool read_specification(const struct witness *witness, struct options *specified,
                               GError **error)
{
    g_autofree char *text = specification_of(witness);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    for (char **line = lines; *line; line++) {
        struct options one = {0};
        bool is_understood = properties_from_specification(&one, *line, error);
        specified->properties |= one.properties;
        specified->error_function =
            specified->error_function ?: g_steal_pointer(&one.error_function);
        specified->error_label = specified->error_label ?: g_steal_pointer(&one.error_label);
        if (is_understood &&
            !g_ptr_array_find_with_equal_func(entries, *one.entries, g_str_equal, NULL))
            g_ptr_array_add(entries, g_strdup(*one.entries));
        options_clear(&one);
        if (!is_understood)
            return false;
    }
    if (entries->len) {
        g_ptr_array_add(entries, NULL);
        specified->entries = g_strdupv((char **)entries->pdata);
    }
    return true;
}

bool witness_adopt_settings(const struct witness *witness, struct options *options, GError **error)
{
    if (!options->data_model && witness->pointer_bits)
        options->data_model = witness->pointer_bits == 32 ? DATA_MODEL_ILP32 : DATA_MODEL_LP64;
    struct options specified = {0};
    bool is_understood =
        read_specification(witness, &specified, options->properties_chosen ? NULL : error);
    /* Some tools state no specification, and mean that an error is reached. */
    if (!options->properties_chosen)
        options->properties = specified.properties ?: PROPERTY_UNREACH_CALL | PROPERTY_ASSERT;
    else if (witness->is_violation && options->properties & specified.properties)
        options->properties &= specified.properties;
    /* A witness must not narrow the property that the user asks it to prove. */
    if (witness->is_violation || !options->properties_chosen) {
        options->entries = options->entries ?: g_steal_pointer(&specified.entries);
        options->error_function =
            options->error_function ?: g_steal_pointer(&specified.error_function);
        options->error_label = options->error_label ?: g_steal_pointer(&specified.error_label);
    }
    options_clear(&specified);
    g_prefix_error(error, "give --property, since the witness's specification cannot be read: ");
    return is_understood || options->properties_chosen;
}

bool witness_fits_source(const struct witness *witness, const struct source *source)
{
    const char *stated = witness->program_hash ?: "";
    bool is_old = strlen(stated) == 2 * (size_t)g_checksum_type_get_length(G_CHECKSUM_SHA1);
    g_autofree char *hash =
        g_compute_checksum_for_bytes(is_old ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256, source->bytes);
    return g_ascii_strcasecmp(hash, stated) == 0;
}

void witness_note_stale_hash(const struct witness *witness, const struct source *source)
{
    if (witness->program_hash && !witness_fits_source(witness, source))
        fprintf(stderr, "vouch: note: '%s' has changed since the witness was written\n",
                source->path);
}
