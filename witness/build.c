#include "witness/build.h"

#include <string.h>

#include "analysis/options/properties.h"
#include "analysis/version.h"

static struct witness *start_witness(const struct results *results, const struct source *source)
{
    struct witness *witness = witness_new();
    witness->producer = g_strdup("Vouch " VOUCH_VERSION);
    witness->program_file = g_strdup(source->path);
    witness->program_hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, source->bytes);
    witness->pointer_bits = results->pointer_bits;
    witness_add_node(witness, (struct witness_node){.is_entry = true});
    return witness;
}

static void extend_chain(struct witness *witness, struct witness_edge edge, bool is_violation)
{
    edge.target = witness_add_node(witness, (struct witness_node){.is_violation = is_violation});
    edge.source = edge.target - 1;
    g_array_append_val(witness->edges, edge);
}

static bool is_identifier(const char *text)
{
    return text && *text && !g_ascii_isdigit(*text) &&
           !text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$")];
}

static char *assumption_for(const struct input *input)
{
    const char *subject = input->is_call ? "\\result" : input->source;
    if (g_str_equal(input->value, "(0.0 / 0.0)")) /* NaN equals nothing */
        return g_strdup_printf("%s != %s;", subject, subject);
    if (g_str_has_prefix(input->value, "((void *)") && !input->is_call) /* any address will do */
        return g_strdup_printf("%s != 0;", subject);
    return g_strdup_printf("%s == %s;", subject, input->value);
}

static void assume_input(struct witness *witness, const struct input *input, uint32_t line)
{
    struct witness_edge edge = {.start_line = line,
                                .assumption = assumption_for(input),
                                .assumption_scope = g_strdup(input->function),
                                .result_function = input->is_call ? g_strdup(input->source) : NULL};
    extend_chain(witness, edge, false);
}

static unsigned count_matches(const char *pattern, const char *text, size_t length)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned count = 0;
    g_regex_match_full(regex, text, (gssize)length, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        count++;
    return count;
}

static unsigned count_in_source(const char *pattern, const struct source *source)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(source->bytes, &size);
    return count_matches(pattern, text, size);
}

/* The value of a parameter that is only declared would be noise. */
static bool is_used(const struct source *source, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("\\b\\Q%s\\E\\b", name);
    return count_in_source(pattern, source) > 1;
}

/* The entry's parameters all get their values in one step. */
static void assume_parameter(struct witness *witness, const struct input *input, uint32_t line)
{
    if (!witness->edges->len) {
        assume_input(witness, input, line);
        return;
    }
    struct witness_edge *first = &g_array_index(witness->edges, struct witness_edge, 0);
    g_autofree char *earlier = first->assumption;
    g_autofree char *assumption = assumption_for(input);
    first->assumption = g_strjoin(" ", earlier, assumption, NULL);
}

/* A variable gets its value as its block is entered, but an edge stands for its declaration. The
   two are in the same order among the inputs only if nothing is called in between. */
static bool is_declared_first(const struct source *source, uint32_t line, const char *name)
{
    if (!strstr(source_line(source, line).text, name))
        return false;
    for (; line; line--) {
        const char *text = source_line(source, line).text;
        const char *opening = strrchr(text, '{');
        if (strpbrk(opening ?: text, "(}:"))
            return false;
        if (opening)
            return true;
    }
    return false;
}

/* What the library read from a stream: its choices, and the counts that precede them. */
static bool is_from_stream(const struct input *input)
{
    if (input->is_call)
        return g_str_equal(input->source, "read") || g_str_has_suffix(input->source, "scanf");
    return input->is_from_library && !input->is_uninitialised;
}

static void add_streams(GString *initial, const GArray *inputs, const struct source *source)
{
    const struct input *previous = NULL;
    FOR_EACH(struct input, input, inputs) {
        if (!is_from_stream(input))
            continue;
        if (previous && previous->place.line == input->place.line)
            g_string_append(g_string_truncate(initial, initial->len - strlen("}; ")), ", ");
        else
            g_string_append_printf(initial, "%u: stdin = {",
                                   source_physical_line(source, &input->place, NULL));
        g_string_append_printf(initial, "%s}; ", input->value);
        previous = input;
    }
}

static void add_inputs(struct witness *witness, const GArray *inputs, const struct source *source)
{
    g_autoptr(GString) initial = g_string_new(NULL);
    bool is_at_entry = true;
    FOR_EACH(struct input, input, inputs) {
        if (!is_identifier(input->source) || (input->is_from_library && !input->is_call))
            continue;
        uint32_t line = source_physical_line(source, &input->place, input->source);
        is_at_entry &= !input->is_call && !input->is_uninitialised;
        bool is_scalar = input->is_uninitialised && !input->is_memory;
        if (input->is_call || (is_scalar && is_declared_first(source, line, input->source)))
            assume_input(witness, input, line);
        else if (line && is_at_entry && is_used(source, input->source))
            assume_parameter(witness, input, line);
        else if (line && input->is_memory)
            g_string_append_printf(initial, "%u: %s = {%s}; ", line, input->source, input->value);
        else if (line && input->is_uninitialised)
            g_string_append_printf(initial, "%u: %s = %s; ", line, input->source, input->value);
    }
    add_streams(initial, inputs, source);
    if (initial->len)
        g_array_index(witness->nodes, struct witness_node, 0).initial_values =
            g_strdup(g_strchomp(initial->str));
}

/* Unless a property file names the error function, either of the usual two may have been called. */
static const char *error_function_of(const struct finding *finding, const struct options *options)
{
    if (options->error_function)
        return options->error_function;
    return strstr(finding->message ?: "", "__VERIFIER_error") ? "__VERIFIER_error" : "reach_error";
}

struct witness *witness_of_violation(const struct finding *finding, const struct results *results,
                                     const struct source *source, const struct options *options)
{
    struct witness *witness = start_witness(results, source);
    struct options specified = {.error_function = (char *)error_function_of(finding, options),
                                .error_label = options->error_label};
    witness->is_violation = true;
    g_ptr_array_add(witness->specifications,
                    property_specification(property_broken_by(finding->kind),
                                           finding->entry ?: "main", &specified));
    if (finding->inputs)
        add_inputs(witness, finding->inputs, source);
    const char *hint = finding->kind == CHECK_UNREACH_CALL    ? specified.error_function
                       : finding->kind == CHECK_UNREACH_LABEL ? ":"
                                                              : NULL;
    struct witness_edge last = {.start_line = source_physical_line(source, &finding->place, hint)};
    extend_chain(witness, last, true);
    return witness;
}

/* Errs on the side of "no": words in comments count, and so do the user's own headers. */
static bool has_one_loop(const struct source *source)
{
    return count_in_source("\\b(for|while)\\s*\\(|\\b(do|goto)\\b|#\\s*include\\s*\"", source) == 1;
}

/* The format tells loops apart by line alone, and knows only a loop's head, which is not where a
   do loop tests its condition. */
static bool can_carry_invariant(const char *line)
{
    return count_matches("\\b(for|while|do)\\b", line, strlen(line)) == 1 &&
           count_matches("^[^}]*\\b(for|while)\\b", line, strlen(line)) == 1;
}

static void add_invariant(struct witness *witness, const struct loop_invariant *invariant,
                          uint32_t line, bool is_only_loop)
{
    struct witness_node head = {.invariant = g_strdup(invariant->expression),
                                .invariant_scope = g_strdup(invariant->function)};
    uint32_t node = witness_add_node(witness, head);
    struct witness_edge edges[] = {
        {.target = node, .start_line = is_only_loop ? 0 : line, .enters_loop_head = true},
        {.source = node},
    };
    g_array_append_vals(witness->edges, edges, G_N_ELEMENTS(edges));
}

static void specify_all(struct witness *witness, const char *entry, const struct options *options)
{
    for (uint32_t property = 1; property < PROPERTY_ACSL; property <<= 1)
        if (options->properties & property)
            g_ptr_array_add(witness->specifications,
                            property_specification(property, entry, options));
}

struct witness *witness_of_proof(const struct results *results, const struct source *source,
                                 const struct options *options)
{
    struct witness *witness = start_witness(results, source);
    for (unsigned index = 0; index < results->entries->len; index++)
        specify_all(witness, results->entries->pdata[index], options);
    if (!results->entries->len)
        specify_all(witness, "main", options);
    bool is_only_loop = results->invariants->len == 1 && has_one_loop(source);
    FOR_EACH(struct loop_invariant, invariant, results->invariants) {
        uint32_t line = source_physical_line(source, &invariant->place, "while");
        if (can_carry_invariant(source_line(source, line).text))
            add_invariant(witness, invariant, line, is_only_loop);
    }
    return witness;
}
