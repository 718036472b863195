#include "analysis/cfa/storage.h"

#include <string.h>

#define FORMAT_NAME "vouch-unit"
#define ENVELOPE_TYPE "(suv)"
#define HEADER_TYPE "(uuuuuuuu)"
#define TYPE_TYPE "(tuuuuuuuu)"
#define MEMBER_TYPE "(tuuuu)"
#define VARIABLE_TYPE "(ttuuuuuuuuuu)"
#define OBJECT_TYPE "(tuuuuuuuuuuuuuuuu)"
#define RELOCATION_TYPE "(tuu)"
#define FUNCTION_TYPE "(uuuuuuuuuuuuuu)"
#define OPERATION_TYPE "(uuuuuuuuuuuuuu)"
#define CHECK_TYPE "(uuuuuuuuuu)"
#define ANNOTATION_TYPE "(uuuuuuuu)"
#define BINDING_TYPE "(uuuu)"
#define FIRST_PARTS                                                                                \
    "(a" HEADER_TYPE "ayaya" TYPE_TYPE "a" MEMBER_TYPE "a" VARIABLE_TYPE "a" OBJECT_TYPE           \
    "a" RELOCATION_TYPE "a" FUNCTION_TYPE "a" OPERATION_TYPE "a" CHECK_TYPE "au"
#define FIRST_BODY_TYPE FIRST_PARTS ")"
#define BODY_TYPE FIRST_PARTS "a" ANNOTATION_TYPE "a" BINDING_TYPE ")"

/* A record that changes size needs a new format version, and a reader for the old one. */
G_STATIC_ASSERT(sizeof(struct unit_header) == 32 && sizeof(struct type) == 40);
G_STATIC_ASSERT(sizeof(struct member) == 24 && sizeof(struct variable) == 56);
G_STATIC_ASSERT(sizeof(struct object) == 72 && sizeof(struct relocation) == 16);
G_STATIC_ASSERT(sizeof(struct function) == 56 && sizeof(struct operation) == 56);
G_STATIC_ASSERT(sizeof(struct check) == 40);
G_STATIC_ASSERT(sizeof(struct annotation) == 32 && sizeof(struct word_binding) == 16);

enum {
    FORMAT_VERSION = 2, /* the first has no annotations and no bindings */
    TABLE_COUNT = 11
};

enum part {
    PART_HEADER,
    PART_STRINGS,
    PART_BYTES,
    PART_FIRST_TABLE
};

struct table {
    GArray *records;
    const char *type;
};

static struct table nth_table(const struct unit *unit, size_t index)
{
    const struct table tables[TABLE_COUNT] = {{unit->types, TYPE_TYPE},
                                              {unit->members, MEMBER_TYPE},
                                              {unit->variables, VARIABLE_TYPE},
                                              {unit->objects, OBJECT_TYPE},
                                              {unit->relocations, RELOCATION_TYPE},
                                              {unit->functions, FUNCTION_TYPE},
                                              {unit->operations, OPERATION_TYPE},
                                              {unit->checks, CHECK_TYPE},
                                              {unit->lists, "u"},
                                              {unit->annotations, ANNOTATION_TYPE},
                                              {unit->bindings, BINDING_TYPE}};
    return tables[index];
}

static GVariant *pack(const char *type, const void *records, size_t count, size_t record_size)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE(type), records, count, record_size);
}

/* Source text need not be UTF-8, so the strings are bytes, each ended by a zero. */
static GVariant *pack_strings(const struct unit *unit)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    FOR_EACH_ID(index, unit->strings)
        g_string_append_c(g_string_append(joined, unit_string(unit, index)), '\0');
    return pack("y", joined->str, joined->len, 1);
}

GBytes *unit_serialise(const struct unit *unit)
{
    GVariant *parts[PART_FIRST_TABLE + TABLE_COUNT] = {
        [PART_HEADER] = pack(HEADER_TYPE, &unit->header, 1, sizeof unit->header),
        [PART_STRINGS] = pack_strings(unit),
        [PART_BYTES] = pack("y", unit->bytes->data, unit->bytes->len, 1)};
    for (size_t index = 0; index < TABLE_COUNT; index++) {
        struct table table = nth_table(unit, index);
        guint size = g_array_get_element_size(table.records);
        parts[PART_FIRST_TABLE + index] =
            pack(table.type, table.records->data + size, table.records->len - 1, size);
    }
    GVariant *body = g_variant_new_tuple(parts, G_N_ELEMENTS(parts));
    g_autoptr(GVariant) envelope =
        g_variant_ref_sink(g_variant_new(ENVELOPE_TYPE, FORMAT_NAME, FORMAT_VERSION, body));
    return g_variant_get_data_as_bytes(envelope);
}

/* The result lives as long as `body`. */
static const void *unpack(GVariant *body, size_t part, size_t record_size, gsize *count)
{
    g_autoptr(GVariant) array = g_variant_get_child_value(body, part);
    return g_variant_get_fixed_array(array, count, record_size);
}

static bool unpack_strings(struct unit *unit, GVariant *body)
{
    gsize size;
    const char *joined = unpack(body, PART_STRINGS, 1, &size);
    if (size && joined[size - 1])
        return false;
    for (gsize offset = 0; offset < size; offset += strlen(joined + offset) + 1) {
        string_id expected = unit->strings->len;
        if (unit_add_string(unit, joined + offset) != expected)
            return false;
    }
    return true;
}

static bool unpack_body(struct unit *unit, GVariant *body, uint32_t version)
{
    if (!g_variant_is_of_type(body, G_VARIANT_TYPE(version == 1 ? FIRST_BODY_TYPE : BODY_TYPE)))
        return false;
    gsize count;
    const struct unit_header *header = unpack(body, PART_HEADER, sizeof *header, &count);
    if (count != 1)
        return false;
    unit->header = *header;
    const uint8_t *bytes = unpack(body, PART_BYTES, 1, &count);
    unit_add_bytes(unit, bytes, (uint32_t)count);
    for (size_t index = 0; index < g_variant_n_children(body) - PART_FIRST_TABLE; index++) {
        GArray *table = nth_table(unit, index).records;
        const void *records =
            unpack(body, PART_FIRST_TABLE + index, g_array_get_element_size(table), &count);
        g_array_append_vals(table, records, (guint)count);
    }
    unit_index_constants(unit);
    return unpack_strings(unit, body);
}

struct unit *unit_deserialise(GBytes *bytes, GError **error)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size < sizeof FORMAT_NAME || memcmp(data, FORMAT_NAME, sizeof FORMAT_NAME) != 0) {
        g_set_error_literal(error, UNIT_ERROR, 0, "not a Vouch unit");
        return NULL;
    }
    g_autoptr(GVariant) envelope =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENVELOPE_TYPE), bytes, FALSE));
    g_autoptr(GVariant) body = NULL;
    guint32 version;
    g_variant_get(envelope, ENVELOPE_TYPE, NULL, &version, &body);

    struct unit *unit = unit_new();
    /* The body's type is stored after it, so a unit that is cut short has lost that. */
    bool is_intact = version && !g_variant_is_of_type(body, G_VARIANT_TYPE_UNIT);
    if (is_intact && version > FORMAT_VERSION)
        g_set_error(error, UNIT_ERROR, 0, "the unit has format version %u; this Vouch reads %d",
                    version, FORMAT_VERSION);
    else if (!is_intact || !unpack_body(unit, body, version))
        g_set_error_literal(error, UNIT_ERROR, 0, "the unit is cut short or damaged");
    else if (unit_validate(unit, error))
        return unit;
    unit_free(unit);
    return NULL;
}
