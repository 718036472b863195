#include <string.h>
#include <yaml.h>

#include "analysis/results/wording.h"
#include "witness/yaml.h"

static void scalar(yaml_emitter_t *emitter, const char *text, yaml_scalar_style_t style)
{
    yaml_event_t event;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)valid, -1, true, true, style);
    yaml_emitter_emit(emitter, &event);
}

/* A key, or a value that the format defines. */
static void word(yaml_emitter_t *emitter, const char *text)
{
    scalar(emitter, text, YAML_PLAIN_SCALAR_STYLE);
}

static void word_pair(yaml_emitter_t *emitter, const char *key, const char *value)
{
    word(emitter, key);
    word(emitter, value);
}

static void text_pair(yaml_emitter_t *emitter, const char *key, const char *value)
{
    if (!value)
        return;
    word(emitter, key);
    scalar(emitter, value, YAML_SINGLE_QUOTED_SCALAR_STYLE);
}

static void number_pair(yaml_emitter_t *emitter, const char *key, uint32_t number)
{
    g_autofree char *text = g_strdup_printf("%u", number);
    if (number)
        word_pair(emitter, key, text);
}

/* `key` is NULL for an item of a list. */
static void open_map(yaml_emitter_t *emitter, const char *key)
{
    yaml_event_t event;
    if (key)
        word(emitter, key);
    yaml_mapping_start_event_initialize(&event, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE);
    yaml_emitter_emit(emitter, &event);
}

static void open_list(yaml_emitter_t *emitter, const char *key)
{
    yaml_event_t event;
    if (key)
        word(emitter, key);
    yaml_sequence_start_event_initialize(&event, NULL, NULL, true, YAML_BLOCK_SEQUENCE_STYLE);
    yaml_emitter_emit(emitter, &event);
}

static void close_map(yaml_emitter_t *emitter)
{
    yaml_emitter_emit(emitter, &(yaml_event_t){.type = YAML_MAPPING_END_EVENT});
}

static void close_list(yaml_emitter_t *emitter)
{
    yaml_emitter_emit(emitter, &(yaml_event_t){.type = YAML_SEQUENCE_END_EVENT});
}

/* A name-based UUID, so that equal runs write equal files. */
static char *uuid_of(const struct witness *witness, const char *specification, const char *time)
{
    g_autoptr(GString) name = g_string_new(witness->program_hash);
    g_string_append_printf(name, "%s%s", specification, time);
    FOR_EACH(struct waypoint, waypoint, witness->waypoints)
        g_string_append_printf(name, "%u:%u%s", waypoint->location.line, waypoint->location.column,
                               waypoint->constraint ?: "");
    FOR_EACH(struct witness_invariant, invariant, witness->invariants)
        g_string_append(name, invariant->value);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, name->str, -1);
    return g_strdup_printf("%.8s-%.4s-5%.3s-8%.3s-%.12s", hash, hash + 8, hash + 13, hash + 17,
                           hash + 20);
}

static void write_producer(yaml_emitter_t *emitter, const struct witness *witness)
{
    g_auto(GStrv) words = g_strsplit(witness->producer, " ", 2);
    g_autofree char *description =
        g_strconcat(INITIAL_VALUES_PREFIX, witness->initial_values, NULL);
    open_map(emitter, "producer");
    text_pair(emitter, "name", words[0]);
    text_pair(emitter, "version", words[0] ? words[1] : NULL);
    text_pair(emitter, "description", witness->initial_values ? description : NULL);
    close_map(emitter);
}

static void write_task(yaml_emitter_t *emitter, const struct witness *witness,
                       const char *specification)
{
    open_map(emitter, "task");
    open_list(emitter, "input_files");
    scalar(emitter, witness->program_file, YAML_SINGLE_QUOTED_SCALAR_STYLE);
    close_list(emitter);
    open_map(emitter, "input_file_hashes");
    scalar(emitter, witness->program_file, YAML_SINGLE_QUOTED_SCALAR_STYLE);
    scalar(emitter, witness->program_hash, YAML_SINGLE_QUOTED_SCALAR_STYLE);
    close_map(emitter);
    word(emitter, "specification");
    scalar(emitter, specification,
           strchr(specification, '\n') ? YAML_LITERAL_SCALAR_STYLE
                                       : YAML_SINGLE_QUOTED_SCALAR_STYLE);
    word_pair(emitter, "data_model", witness->pointer_bits == 32 ? "ILP32" : "LP64");
    word_pair(emitter, "language", "C");
    close_map(emitter);
}

static const char *version_for(const struct witness *witness)
{
    FOR_EACH(struct witness_invariant, invariant, witness->invariants)
        if (invariant->kind == INVARIANT_CONTRACT)
            return "2.1";
    return "2.0";
}

static void write_metadata(yaml_emitter_t *emitter, const struct witness *witness)
{
    g_autoptr(GString) specification = g_string_new(NULL);
    for (unsigned index = 0; index < witness->specifications->len; index++)
        g_string_append_printf(specification, "%s%s", index ? "\n" : "",
                               (const char *)witness->specifications->pdata[index]);
    g_autofree char *time = witness_creation_time();
    g_autofree char *uuid = uuid_of(witness, specification->str, time);
    open_map(emitter, "metadata");
    text_pair(emitter, "format_version", version_for(witness));
    text_pair(emitter, "uuid", uuid);
    text_pair(emitter, "creation_time", time);
    write_producer(emitter, witness);
    write_task(emitter, witness, specification->str);
    close_map(emitter);
}

static void write_location(yaml_emitter_t *emitter, const struct witness_location *location)
{
    open_map(emitter, "location");
    text_pair(emitter, "file_name", location->file);
    number_pair(emitter, "line", location->line);
    number_pair(emitter, "column", location->column);
    text_pair(emitter, "function", location->function);
    close_map(emitter);
}

static void write_invariant(yaml_emitter_t *emitter, const struct witness_invariant *invariant)
{
    bool is_contract = invariant->kind == INVARIANT_CONTRACT;
    open_map(emitter, NULL);
    open_map(emitter, "invariant");
    word_pair(emitter, "type", invariant_types[invariant->kind]);
    write_location(emitter, &invariant->location);
    text_pair(emitter, is_contract ? "requires" : "value", invariant->value);
    text_pair(emitter, "ensures", invariant->ensures);
    word_pair(emitter, "format", is_contract ? "acsl_expression" : "c_expression");
    close_map(emitter);
    close_map(emitter);
}

static void write_waypoint(yaml_emitter_t *emitter, const struct waypoint *waypoint)
{
    open_map(emitter, NULL);
    open_map(emitter, "waypoint");
    word_pair(emitter, "type", waypoint_types[waypoint->kind]);
    word_pair(emitter, "action", waypoint->is_avoided ? "avoid" : "follow");
    if (waypoint->constraint) {
        open_map(emitter, "constraint");
        text_pair(emitter, "value", waypoint->constraint);
        if (waypoint->kind != WAYPOINT_BRANCHING)
            word_pair(emitter, "format",
                      waypoint->kind == WAYPOINT_RETURN ? "acsl_expression" : "c_expression");
        close_map(emitter);
    }
    write_location(emitter, &waypoint->location);
    close_map(emitter);
    close_map(emitter);
}

static void write_segments(yaml_emitter_t *emitter, const GArray *waypoints)
{
    bool is_open = false;
    FOR_EACH(struct waypoint, waypoint, waypoints) {
        if (!is_open) {
            open_map(emitter, NULL);
            open_list(emitter, "segment");
        }
        write_waypoint(emitter, waypoint);
        is_open = waypoint->is_avoided;
        if (!is_open) {
            close_list(emitter);
            close_map(emitter);
        }
    }
}

static void write_entry(yaml_emitter_t *emitter, const struct witness *witness)
{
    open_map(emitter, NULL);
    word_pair(emitter, "entry_type",
              witness->is_violation ? "violation_sequence" : "invariant_set");
    write_metadata(emitter, witness);
    open_list(emitter, "content");
    write_segments(emitter, witness->waypoints);
    FOR_EACH(struct witness_invariant, invariant, witness->invariants)
        write_invariant(emitter, invariant);
    close_list(emitter);
    close_map(emitter);
}

static int append_output(void *document, unsigned char *bytes, size_t length)
{
    g_string_append_len(document, (const char *)bytes, (gssize)length);
    return true;
}

char *yaml_text(const struct witness *witness)
{
    GString *document = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_output, document);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_emit(&emitter, &(yaml_event_t){.type = YAML_STREAM_START_EVENT});
    yaml_emitter_emit(&emitter, &(yaml_event_t){.type = YAML_DOCUMENT_START_EVENT,
                                                .data.document_start.implicit = true});
    open_list(&emitter, NULL);
    write_entry(&emitter, witness);
    close_list(&emitter);
    yaml_emitter_emit(&emitter, &(yaml_event_t){.type = YAML_DOCUMENT_END_EVENT,
                                                .data.document_end.implicit = true});
    yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    return g_string_free(document, FALSE);
}
