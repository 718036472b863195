#include <string.h>

#include "witness/yaml.h"
#include "witness/yaml_tree.h"

const char *const invariant_types[] = {"loop_invariant", "location_invariant", "function_contract"};
const char *const waypoint_types[] = {"assumption", "branching", "function_enter",
                                      "function_return", "target"};

struct reader {
    struct witness *witness;
    unsigned invariant_sets, sequences;
    GError **error;
};

static const char *text_at(const json_t *map, const char *key)
{
    return json_string_value(json_object_get(map, key));
}

static bool has_text(const json_t *map, const char *key, const char *text)
{
    return g_strcmp0(text_at(map, key), text) == 0;
}

static bool refuse(const struct reader *reader, const char *problem)
{
    g_set_error_literal(reader->error, WITNESS_ERROR, 0, problem);
    return false;
}

static bool pass_over(const struct reader *reader, const char *what, const char *name)
{
    if (!reader->witness->unsupported)
        reader->witness->unsupported = g_strdup_printf("%s '%s'", what, name ?: "");
    return true;
}

static unsigned index_of(const char *name, const char *const *names, unsigned count)
{
    unsigned index = 0;
    while (index < count && g_strcmp0(name, names[index]) != 0)
        index++;
    return index;
}

static bool read_number(const char *text, uint32_t least, uint32_t *number)
{
    guint64 value = 0;
    bool is_number = g_ascii_string_to_unsigned(text, 10, least, G_MAXUINT32, &value, NULL);
    *number = (uint32_t)value;
    return is_number;
}

static bool read_location(const struct reader *reader, const json_t *owner,
                          struct witness_location *location)
{
    const json_t *map = json_object_get(owner, "location");
    location->file = g_strdup(text_at(map, "file_name"));
    location->function = g_strdup(text_at(map, "function"));
    return (read_number(text_at(map, "line") ?: "", 1, &location->line) &&
            read_number(text_at(map, "column") ?: "0", 0, &location->column)) ||
           refuse(reader, "its location needs a line from 1, and a column must be a number");
}

static bool read_invariant(const struct reader *reader, const json_t *item)
{
    const json_t *map = json_object_get(item, "invariant") ?: json_object_get(item, "contract");
    if (!text_at(map, "type"))
        return refuse(reader, "expected an 'invariant' or a 'contract' with a 'type'");
    unsigned kind = index_of(text_at(map, "type"), invariant_types, INVARIANT_KIND_COUNT);
    if (kind == INVARIANT_KIND_COUNT)
        return pass_over(reader, "the invariant type", text_at(map, "type"));
    bool is_contract = kind == INVARIANT_CONTRACT;
    struct witness_invariant invariant = {
        .kind = kind,
        .value = g_strdup(is_contract ? text_at(map, "requires") ?: "1" : text_at(map, "value")),
        .ensures = is_contract ? g_strdup(text_at(map, "ensures") ?: "1") : NULL};
    bool is_read = read_location(reader, map, &invariant.location);
    g_array_append_val(reader->witness->invariants, invariant);
    return is_read && (invariant.value || refuse(reader, "it has no 'value'"));
}

static bool read_waypoint(const struct reader *reader, const json_t *map, bool ends_segment,
                          bool ends_all)
{
    unsigned kind = index_of(text_at(map, "type"), waypoint_types, WAYPOINT_KIND_COUNT);
    if (kind == WAYPOINT_KIND_COUNT)
        return refuse(reader, "expected a 'waypoint' of a known 'type'");
    if (has_text(map, "action", "cycle"))
        return pass_over(reader, "the action", "cycle");
    struct waypoint waypoint = {.kind = kind,
                                .is_avoided = !ends_segment,
                                .constraint =
                                    g_strdup(text_at(json_object_get(map, "constraint"), "value"))};
    bool is_read = read_location(reader, map, &waypoint.location);
    g_array_append_val(reader->witness->waypoints, waypoint);
    if (!is_read)
        return false;
    if (!has_text(map, "action", ends_segment ? "follow" : "avoid"))
        return refuse(reader,
                      "the last waypoint's action must be 'follow', and the others' 'avoid'");
    if ((kind == WAYPOINT_TARGET) != (ends_segment && ends_all))
        return refuse(reader, "the last segment, and no other, must end with the target");
    return waypoint.constraint || kind == WAYPOINT_ENTER || kind == WAYPOINT_TARGET ||
           refuse(reader, "a waypoint has no constraint");
}

static bool read_segment(const struct reader *reader, const json_t *segment, bool is_last)
{
    size_t count = json_array_size(segment);
    for (size_t index = 0; index < count; index++)
        if (!read_waypoint(reader, json_object_get(json_array_get(segment, index), "waypoint"),
                           index + 1 == count, is_last))
            return false;
    return count || refuse(reader, "it has no waypoint");
}

static void read_metadata(struct witness *witness, const json_t *metadata)
{
    const json_t *producer = json_object_get(metadata, "producer");
    const json_t *task = json_object_get(metadata, "task");
    const char *file = json_string_value(json_array_get(json_object_get(task, "input_files"), 0));
    const char *description = text_at(producer, "description") ?: "";
    witness->producer =
        g_strjoin(" ", text_at(producer, "name") ?: "", text_at(producer, "version"), NULL);
    witness->program_file = g_strdup(file);
    witness->program_hash =
        g_strdup(text_at(json_object_get(task, "input_file_hashes"), file ?: ""));
    if (text_at(task, "specification"))
        g_ptr_array_add(witness->specifications, g_strdup(text_at(task, "specification")));
    if (text_at(task, "data_model"))
        witness->pointer_bits = has_text(task, "data_model", "ILP32") ? 32 : 64;
    if (g_str_has_prefix(description, INITIAL_VALUES_PREFIX))
        witness->initial_values = g_strdup(description + strlen(INITIAL_VALUES_PREFIX));
}

static bool read_entry(struct reader *reader, const json_t *entry)
{
    const char *type = text_at(entry, "entry_type");
    const json_t *content = json_object_get(entry, "content");
    if (!type)
        return refuse(reader, "an entry has no 'entry_type'");
    if (!reader->witness->producer)
        read_metadata(reader->witness, json_object_get(entry, "metadata"));
    bool is_sequence = g_str_equal(type, "violation_sequence");
    if (!is_sequence && !g_str_equal(type, "invariant_set"))
        return pass_over(reader, "the entry type", type);
    if (is_sequence && reader->sequences++)
        return pass_over(reader, "a second", type);
    reader->invariant_sets += !is_sequence;
    size_t count = json_array_size(content);
    if (is_sequence ? !count : !json_is_array(content) && !has_text(entry, "content", ""))
        return refuse(reader, "an entry has no list as its 'content'");
    for (size_t index = 0; index < count; index++) {
        const json_t *item = json_array_get(content, index);
        if (is_sequence ? read_segment(reader, json_object_get(item, "segment"), index + 1 == count)
                        : read_invariant(reader, item))
            continue;
        g_prefix_error(reader->error, "%s %zu: ", is_sequence ? "segment" : "invariant", index + 1);
        return false;
    }
    return true;
}

static bool read_entries(struct reader *reader, const json_t *entries)
{
    if (!json_array_size(entries))
        return refuse(reader, "it is neither GraphML nor a YAML list of entries");
    for (size_t index = 0; index < json_array_size(entries); index++)
        if (!read_entry(reader, json_array_get(entries, index)))
            return false;
    reader->witness->is_violation = reader->sequences;
    return !reader->sequences || !reader->invariant_sets ||
           refuse(reader, "it holds both a violation and invariants");
}

struct witness *yaml_parse(const char *text, size_t length, GError **error)
{
    json_t *entries = yaml_tree_parse(text, length, error);
    struct reader reader = {.witness = witness_new(), .error = error};
    if (!entries || !read_entries(&reader, entries))
        g_clear_pointer(&reader.witness, witness_free);
    json_decref(entries);
    return reader.witness;
}
