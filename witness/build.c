#include "witness/build.h"

#include <string.h>

#include "analysis/options/properties.h"
#include "analysis/version.h"
#include "witness/convert.h"
#include "witness/locate.h"

enum {
    MANY_INPUTS = 10000,
    MOST_WAYPOINTS = 500000 /* a reader takes little more */
};

struct witness *witness_for_source(const struct source *source, uint32_t pointer_bits)
{
    struct witness *witness = witness_new();
    witness->producer = g_strdup("Vouch " VOUCH_VERSION);
    witness->program_file = g_strdup(source->path);
    witness->program_hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, source->bytes);
    witness->pointer_bits = pointer_bits;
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

static void add_waypoint(struct witness *witness, const struct outline *outline,
                         enum waypoint_kind kind, uint32_t token, char *constraint)
{
    struct waypoint waypoint = {kind, false, location_of_token(outline, token), constraint};
    g_array_append_val(witness->waypoints, waypoint);
}

static char *constraint_for(const struct input *input)
{
    char *constraint = assumption_for(input);
    constraint[strlen(constraint) - 1] = '\0';
    return constraint;
}

/* The entry's parameters are assumed before its first statement. */
static void add_parameter_waypoint(struct witness *witness, const char *function,
                                   const GArray *inputs, const struct outline *outline)
{
    g_autoptr(GString) values = g_string_new(NULL);
    FOR_EACH(struct input, input, inputs) {
        if (input->is_call || input->is_uninitialised)
            break;
        if (!is_identifier(input->source) || input->is_from_library || input->is_memory ||
            !source_physical_line(outline->source, &input->place, input->source) ||
            !is_used(outline->source, input->source))
            continue;
        g_autofree char *constraint = constraint_for(input);
        g_string_append_printf(values, "%s%s", values->len ? " && " : "", constraint);
    }
    uint32_t entry = outline_find_definition(outline, function);
    uint32_t first = outline_statement(outline, outline_definition(outline, entry)->body)->child;
    if (values->len && first)
        add_waypoint(witness, outline, WAYPOINT_ASSUMPTION,
                     outline_statement(outline, first)->first, g_strdup(values->str));
}

/* A waypoint cannot speak of what a variable holds as it is declared. */
static char *initial_values_of(const struct witness *witness, const GArray *inputs,
                               const struct source *source)
{
    GString *values =
        g_string_new(g_array_index(witness->nodes, struct witness_node, 0).initial_values);
    FOR_EACH(struct input, input, inputs) {
        if (!input->is_uninitialised || input->is_memory || input->is_from_library ||
            !is_identifier(input->source))
            continue;
        uint32_t line = source_physical_line(source, &input->place, input->source);
        if (is_declared_first(source, line, input->source))
            g_string_append_printf(values, "%s%u: %s = %s;", values->len ? " " : "", line,
                                   input->source, input->value);
    }
    return g_string_free(values, !values->len);
}

/* For a failure in another file, the last step of the path that lies in this one. */
static uint32_t failing_token(const struct finding *finding, const struct outline *outline,
                              const char *hint)
{
    uint32_t token = token_at_place(outline, &finding->place, hint);
    for (guint index = finding->events ? finding->events->len : 0;
         index-- && !outline_owner(outline, token)->kind;)
        token = token_at_place(outline, &g_array_index(finding->events, struct event, index).place,
                               NULL);
    return token;
}

static void add_waypoints(struct witness *witness, const struct finding *finding,
                          const GArray *inputs, const struct outline *outline, const char *hint)
{
    uint32_t target = target_start(outline, failing_token(finding, outline, hint));
    if (!target || inputs->len > MOST_WAYPOINTS)
        return;
    add_parameter_waypoint(witness, finding->entry ?: "main", inputs, outline);
    FOR_EACH(struct input, input, inputs) {
        uint32_t call = input->is_call ? call_at_place(outline, &input->place, input->source) : 0;
        if (call)
            add_waypoint(witness, outline, WAYPOINT_RETURN, call, constraint_for(input));
    }
    witness->initial_values = initial_values_of(witness, inputs, outline->source);
    add_waypoint(witness, outline, WAYPOINT_TARGET, target, NULL);
}

/* Unless a property file names the error function, either of the usual two may have been called. */
static const char *error_function_of(const struct finding *finding, const struct options *options)
{
    if (options->error_function)
        return options->error_function;
    return strstr(finding->message ?: "", "__VERIFIER_error") ? "__VERIFIER_error" : "reach_error";
}

/* A replay takes what is not listed as 0, so a long run's last zeros are left out. */
static GArray *inputs_to_list(const GArray *inputs)
{
    guint count = inputs ? inputs->len : 0;
    for (bool is_long = count > MANY_INPUTS; is_long && count; count--) {
        const struct input *last = &g_array_index(inputs, struct input, count - 1);
        if (!last->is_call || last->is_from_library ||
            strspn(last->value, "0UL") != strlen(last->value))
            break;
    }
    GArray *listed = g_array_new(FALSE, FALSE, sizeof(struct input));
    return count ? g_array_append_vals(listed, inputs->data, count) : listed;
}

struct witness *witness_of_violation(const struct finding *finding, const struct results *results,
                                     const struct outline *outline, const struct options *options)
{
    const struct source *source = outline->source;
    struct witness *witness = witness_for_source(outline->source, results->pointer_bits);
    struct options specified = {.error_function = (char *)error_function_of(finding, options),
                                .error_label = options->error_label};
    witness->is_violation = true;
    g_ptr_array_add(witness->specifications,
                    property_specification(property_broken_by(finding->kind),
                                           finding->entry ?: "main", &specified));
    g_autoptr(GArray) inputs = inputs_to_list(finding->inputs);
    add_inputs(witness, inputs, source);
    const char *hint = finding->kind == CHECK_UNREACH_CALL    ? specified.error_function
                       : finding->kind == CHECK_UNREACH_LABEL ? ":"
                                                              : NULL;
    struct witness_edge last = {.start_line = source_physical_line(source, &finding->place, hint)};
    extend_chain(witness, last, true);
    add_waypoints(witness, finding, inputs, outline, hint);
    return witness;
}

void witness_specify(struct witness *witness, const char *entry, const struct options *options)
{
    for (uint32_t property = 1; property < PROPERTY_ACSL; property <<= 1)
        if (options->properties & property)
            g_ptr_array_add(witness->specifications,
                            property_specification(property, entry, options));
}

struct witness *witness_of_proof(const struct results *results, const struct outline *outline,
                                 const struct options *options)
{
    struct witness *witness = witness_for_source(outline->source, results->pointer_bits);
    for (unsigned index = 0; index < results->entries->len; index++)
        witness_specify(witness, results->entries->pdata[index], options);
    if (!results->entries->len)
        witness_specify(witness, "main", options);
    FOR_EACH(struct loop_invariant, found, results->invariants) {
        const struct statement *loop =
            outline_owner(outline, loop_at_place(outline, &found->place));
        if (!statement_is_loop(loop))
            continue;
        struct witness_invariant invariant = {INVARIANT_LOOP,
                                              location_of_token(outline, loop->first),
                                              g_strdup(found->expression), NULL};
        g_array_append_val(witness->invariants, invariant);
        automaton_add_invariant(witness, outline, &invariant);
    }
    return witness;
}
