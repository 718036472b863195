/* Both directions walk one description of the records, so they cannot drift apart. */
#include "analysis/results/json.h"

#include <stddef.h>
#include <string.h>

#include "analysis/results/fields.h"
#include "analysis/results/stored.h"

#define FIELD(record, member, ...)                                                                 \
    {                                                                                              \
        .name = #member, .offset = offsetof(struct record, member), .type = __VA_ARGS__            \
    }

static const struct field place_fields[] = {
    FIELD(place, file, FIELD_TEXT),
    FIELD(place, line, FIELD_NUMBER),
    FIELD(place, column, FIELD_NUMBER),
    {0},
};

static const struct field event_fields[] = {
    FIELD(event, kind, FIELD_NUMBER, .count = EVENT_KIND_COUNT),
    FIELD(event, place, FIELD_RECORD, .members = place_fields),
    FIELD(event, function, FIELD_TEXT),
    FIELD(event, depth, FIELD_NUMBER),
    FIELD(event, text, FIELD_TEXT),
    {0},
};

static const struct field input_fields[] = {
    FIELD(input, source, FIELD_TEXT),
    FIELD(input, value, FIELD_TEXT),
    FIELD(input, is_memory, FIELD_FLAG),
    {0},
};

static const struct field clause_fields[] = {
    FIELD(inferred_clause, function, FIELD_TEXT),
    FIELD(inferred_clause, place, FIELD_RECORD, .members = place_fields),
    FIELD(inferred_clause, keyword, FIELD_TEXT),
    FIELD(inferred_clause, text, FIELD_TEXT),
    FIELD(inferred_clause, has_contract, FIELD_FLAG),
    {0},
};

static const struct field finding_fields[] = {
    FIELD(finding, kind, FIELD_NUMBER, .count = CHECK_KIND_COUNT),
    FIELD(finding, verdict, FIELD_NUMBER, .count = VERDICT_COUNT),
    FIELD(finding, place, FIELD_RECORD, .members = place_fields),
    FIELD(finding, statement, FIELD_RECORD, .members = place_fields),
    FIELD(finding, function, FIELD_TEXT),
    FIELD(finding, message, FIELD_TEXT),
    FIELD(finding, engine, FIELD_TEXT),
    FIELD(finding, invariant, FIELD_TEXT),
    FIELD(finding, notes, FIELD_TEXT),
    FIELD(finding, conditions, FIELD_RECORDS, .members = clause_fields,
          .new_array = results_new_clauses),
    FIELD(finding, entry, FIELD_TEXT),
    FIELD(finding, events, FIELD_RECORDS, .members = event_fields, .new_array = results_new_events),
    FIELD(finding, inputs, FIELD_RECORDS, .members = input_fields, .new_array = results_new_inputs),
    {0},
};

static const struct field invariant_fields[] = {
    FIELD(loop_invariant, place, FIELD_RECORD, .members = place_fields),
    FIELD(loop_invariant, function, FIELD_TEXT),
    FIELD(loop_invariant, expression, FIELD_TEXT),
    {0},
};

static const struct field remark_fields[] = {
    FIELD(remark, place, FIELD_RECORD, .members = place_fields),
    FIELD(remark, is_warning, FIELD_FLAG),
    FIELD(remark, tag, FIELD_TEXT),
    FIELD(remark, text, FIELD_TEXT),
    {0},
};

static const struct field cost_fields[] = {
    FIELD(stage_cost, name, FIELD_TEXT),
    FIELD(stage_cost, cpu_seconds, FIELD_REAL),
    FIELD(stage_cost, work, FIELD_LONG),
    FIELD(stage_cost, decided, FIELD_NUMBER),
    {0},
};

const struct field results_fields[] = {
    FIELD(results, source, FIELD_TEXT),
    FIELD(results, source_hash, FIELD_TEXT),
    FIELD(results, pointer_bits, FIELD_NUMBER),
    FIELD(results, entries, FIELD_TEXTS),
    FIELD(results, findings, FIELD_RECORDS, .members = finding_fields),
    FIELD(results, invariants, FIELD_RECORDS, .members = invariant_fields),
    FIELD(results, contracts, FIELD_RECORDS, .members = clause_fields),
    FIELD(results, remarks, FIELD_RECORDS, .members = remark_fields),
    FIELD(results, costs, FIELD_RECORDS, .members = cost_fields),
    FIELD(results, assumptions, FIELD_TEXTS),
    FIELD(results, incomplete, FIELD_TEXT),
    {0},
};

/* Every compile writes its results, so they go straight into text: a tree of Jansson's values
   would take several times as long. */
static void write_text(GString *out, const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (!*end) {
        g_string_append_c(g_string_append_len(g_string_append_c(out, '"'), text, end - text), '"');
        return;
    }
    json_auto_t *value = stored_from_text(text);
    g_autofree char *escaped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    g_string_append(out, escaped);
}

static void write_number(GString *out, uint64_t number)
{
    const unsigned base = 10;
    if (number >= base)
        write_number(out, number / base);
    g_string_append_c(out, (char)('0' + number % base));
}

static void write_record(GString *out, const struct field *fields, const void *record);

static void write_array(GString *out, const struct field *field, void *array)
{
    bool has_texts = field->type == FIELD_TEXTS;
    unsigned length = has_texts ? ((GPtrArray *)array)->len : ((GArray *)array)->len;
    g_string_append_c(out, '[');
    for (unsigned index = 0; index < length; index++) {
        if (index)
            g_string_append_c(out, ',');
        if (has_texts)
            write_text(out, ((GPtrArray *)array)->pdata[index]);
        else
            write_record(out, field->members, element_of(array, index));
    }
    g_string_append_c(out, ']');
}

static void write_field(GString *out, const struct field *field, const void *value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    switch (field->type) {
    case FIELD_TEXT:
        write_text(out, *(char *const *)value);
        break;
    case FIELD_FLAG:
        g_string_append(out, *(const bool *)value ? "true" : "false");
        break;
    case FIELD_NUMBER:
        write_number(out, *(const uint32_t *)value);
        break;
    case FIELD_LONG:
        write_number(out, MIN(*(const uint64_t *)value, INT64_MAX));
        break;
    case FIELD_REAL:
        g_string_append(out,
                        g_ascii_formatd(digits, sizeof digits, "%.6f", *(const double *)value));
        break;
    case FIELD_RECORD:
        write_record(out, field->members, value);
        break;
    case FIELD_RECORDS:
    case FIELD_TEXTS:
        write_array(out, field, *(void *const *)value);
        break;
    }
}

static void write_record(GString *out, const struct field *fields, const void *record)
{
    bool is_first = true;
    g_string_append_c(out, '{');
    for (const struct field *field = fields; field->name; field++) {
        const void *value = (const char *)record + field->offset;
        bool is_pointer =
            field->type == FIELD_TEXT || field->type == FIELD_RECORDS || field->type == FIELD_TEXTS;
        if (is_pointer && !*(void *const *)value)
            continue;
        if (!is_first)
            g_string_append_c(out, ',');
        g_string_append(g_string_append_c(out, '"'), field->name);
        g_string_append_c(g_string_append_c(out, '"'), ':');
        write_field(out, field, value);
        is_first = false;
    }
    g_string_append_c(out, '}');
}

void results_to_json(GString *out, const struct results *results)
{
    write_record(out, results_fields, results);
}

static bool read_record(const struct field *fields, const json_t *json, void *record);

static bool read_records(const struct field *field, const json_t *json, GArray **records)
{
    if (field->new_array)
        *records = field->new_array();
    g_array_set_size(*records, (guint)json_array_size(json));
    for (size_t index = 0; index < json_array_size(json); index++)
        if (!read_record(field->members, json_array_get(json, index), element_of(*records, index)))
            return false;
    return json_is_array(json);
}

static bool read_field(const struct field *field, const json_t *json, void *value)
{
    /* A record on disk may be older than a member. */
    if (!json)
        return field->members != finding_fields;
    json_int_t number = json_integer_value(json);
    switch (field->type) {
    case FIELD_TEXT:
        *(char **)value = stored_text(json);
        return *(char **)value;
    case FIELD_FLAG:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json);
    case FIELD_NUMBER:
        *(uint32_t *)value = (uint32_t)number;
        return json_is_integer(json) && number >= 0 &&
               number <= (field->count ? field->count - 1 : UINT32_MAX);
    case FIELD_LONG:
        *(uint64_t *)value = (uint64_t)number;
        return json_is_integer(json);
    case FIELD_REAL:
        *(double *)value = json_number_value(json);
        return json_is_number(json);
    case FIELD_RECORD:
        return read_record(field->members, json, value);
    case FIELD_RECORDS:
        return read_records(field, json, value);
    case FIELD_TEXTS:
        if (!*(GPtrArray **)value)
            *(GPtrArray **)value = g_ptr_array_new_with_free_func(g_free);
        return stored_texts(json, *(GPtrArray **)value);
    }
    return false;
}

static bool read_record(const struct field *fields, const json_t *json, void *record)
{
    for (const struct field *field = fields; field->name; field++)
        if (!read_field(field, json_object_get(json, field->name), (char *)record + field->offset))
            return false;
    return json_is_object(json);
}

struct results *results_from_json(const json_t *json)
{
    struct results *results = results_new();
    if (!read_record(results_fields, json, results))
        g_clear_pointer(&results, results_free);
    return results;
}
