/* Both directions walk one description of the records, so they cannot drift apart. */
#include "analysis/results/json.h"

#include <jansson.h>
#include <stddef.h>
#include <string.h>

#include "analysis/results/fields.h"

enum {
    RESULTS_VERSION = 1
};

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

static const struct field finding_fields[] = {
    FIELD(finding, kind, FIELD_NUMBER, .count = CHECK_KIND_COUNT),
    FIELD(finding, verdict, FIELD_NUMBER, .count = VERDICT_COUNT),
    FIELD(finding, place, FIELD_RECORD, .members = place_fields),
    FIELD(finding, statement, FIELD_RECORD, .members = place_fields),
    FIELD(finding, function, FIELD_TEXT),
    FIELD(finding, message, FIELD_TEXT),
    FIELD(finding, engine, FIELD_TEXT),
    FIELD(finding, invariant, FIELD_TEXT),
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
    FIELD(results, remarks, FIELD_RECORDS, .members = remark_fields),
    FIELD(results, costs, FIELD_RECORDS, .members = cost_fields),
    FIELD(results, assumptions, FIELD_TEXTS),
    FIELD(results, incomplete, FIELD_TEXT),
    {0},
};

/* JSON strings are Unicode, but paths and source text are bytes. */
static json_t *write_text(const char *text)
{
    if (g_utf8_validate(text, -1, NULL))
        return json_string(text);
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    return json_pack("{ss}", "base64", encoded);
}

static json_t *write_record(const struct field *fields, const void *record);

static json_t *write_records(const struct field *fields, GArray *records)
{
    json_t *array = json_array();
    for (unsigned index = 0; index < records->len; index++)
        json_array_append_new(array, write_record(fields, element_of(records, index)));
    return array;
}

static json_t *write_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (unsigned index = 0; index < texts->len; index++)
        json_array_append_new(array, write_text(texts->pdata[index]));
    return array;
}

/* NULL for a value that is absent. */
static json_t *write_field(const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
        return *(char *const *)value ? write_text(*(char *const *)value) : NULL;
    case FIELD_FLAG:
        return json_boolean(*(const bool *)value);
    case FIELD_NUMBER:
        return json_integer(*(const uint32_t *)value);
    case FIELD_LONG:
        return json_integer((json_int_t) * (const uint64_t *)value);
    case FIELD_REAL:
        return json_real(*(const double *)value);
    case FIELD_RECORD:
        return write_record(field->members, value);
    case FIELD_RECORDS:
        return *(GArray *const *)value ? write_records(field->members, *(GArray *const *)value)
                                       : NULL;
    case FIELD_TEXTS:
        return write_texts(*(GPtrArray *const *)value);
    }
    return NULL;
}

static json_t *write_record(const struct field *fields, const void *record)
{
    json_t *object = json_object();
    for (const struct field *field = fields; field->name; field++) {
        json_t *value = write_field(field, (const char *)record + field->offset);
        if (value)
            json_object_set_new(object, field->name, value);
    }
    return object;
}

char *results_to_json(const struct results *results)
{
    json_t *root = json_pack("{siso}", "version", RESULTS_VERSION, "results",
                             write_record(results_fields, results));
    char *text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return text;
}

static bool read_text(const json_t *json, char **text)
{
    const char *encoded = json_string_value(json_object_get(json, "base64"));
    if (encoded) {
        gsize length = 0;
        g_autofree guchar *bytes = g_base64_decode(encoded, &length);
        *text = g_strndup((const char *)bytes, length);
    } else {
        *text = g_strdup(json_string_value(json));
    }
    return *text != NULL;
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

static bool read_texts(const json_t *json, GPtrArray *texts)
{
    for (size_t index = 0; index < json_array_size(json); index++) {
        char *text = NULL;
        if (!read_text(json_array_get(json, index), &text))
            return false;
        g_ptr_array_add(texts, text);
    }
    return json_is_array(json);
}

static bool read_field(const struct field *field, const json_t *json, void *value)
{
    json_int_t number = json_integer_value(json);
    switch (field->type) {
    case FIELD_TEXT:
        return !json || read_text(json, value);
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
        return (!json && field->new_array) || read_records(field, json, value);
    case FIELD_TEXTS:
        return read_texts(json, *(GPtrArray **)value);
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

struct results *results_from_json(const char *text, GError **error)
{
    GQuark domain = g_quark_from_static_string("vouch-results");
    json_error_t problem;
    json_t *root = json_loads(text, 0, &problem);
    if (!root) {
        g_set_error(error, domain, 0, "the results are not JSON: %s", problem.text);
        return NULL;
    }
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    struct results *results = results_new();
    if (version != RESULTS_VERSION) {
        g_set_error(error, domain, 0, "the results have version %lld, not %d", version,
                    RESULTS_VERSION);
        g_clear_pointer(&results, results_free);
    } else if (!read_record(results_fields, json_object_get(root, "results"), results)) {
        g_set_error(error, domain, 0, "the results are malformed");
        g_clear_pointer(&results, results_free);
    }
    json_decref(root);
    return results;
}
