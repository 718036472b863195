/* The fields follow each other without names. A number takes seven bits to a byte, lowest first. A
   text is spelt out once, and later given by its number. */
#include "analysis/results/packing.h"

#include <string.h>

#include "analysis/results/fields.h"

enum {
    TEXT_ABSENT,
    TEXT_NEW,
    TEXT_FIRST_KNOWN
};

enum {
    DIGIT_BITS = 7,
    MORE_DIGITS = 1 << DIGIT_BITS
};

struct packer {
    GString *bytes;
    GHashTable *texts; /* to their numbers */
};

struct unpacker {
    const char *next, *end;
    GPtrArray *texts;
    bool has_failed;
};

static void pack_number(struct packer *packer, uint64_t number)
{
    for (; number >= MORE_DIGITS; number >>= DIGIT_BITS)
        g_string_append_c(packer->bytes, (char)(number | MORE_DIGITS));
    g_string_append_c(packer->bytes, (char)number);
}

static void pack_text(struct packer *packer, char *text)
{
    guint known = text ? GPOINTER_TO_UINT(g_hash_table_lookup(packer->texts, text)) : TEXT_ABSENT;
    if (known || !text) {
        pack_number(packer, known);
        return;
    }
    guint number = TEXT_FIRST_KNOWN + g_hash_table_size(packer->texts);
    g_hash_table_insert(packer->texts, text, GUINT_TO_POINTER(number));
    pack_number(packer, TEXT_NEW);
    g_string_append_len(packer->bytes, text, (gssize)strlen(text) + 1);
}

static void pack_record(struct packer *packer, const struct field *fields, const void *record);

/* The count is 0 for an absent array, and otherwise 1 more than its length. */
static void pack_records(struct packer *packer, const struct field *fields, GArray *records)
{
    pack_number(packer, records ? records->len + 1 : 0);
    for (guint index = 0; records && index < records->len; index++)
        pack_record(packer, fields, element_of(records, index));
}

static void pack_texts(struct packer *packer, const GPtrArray *texts)
{
    pack_number(packer, texts ? texts->len + 1 : 0);
    for (guint index = 0; texts && index < texts->len; index++)
        pack_text(packer, texts->pdata[index]);
}

static void pack_field(struct packer *packer, const struct field *field, const void *value)
{
    uint64_t bits = 0;
    switch (field->type) {
    case FIELD_TEXT:
        pack_text(packer, *(char *const *)value);
        break;
    case FIELD_FLAG:
        pack_number(packer, *(const bool *)value);
        break;
    case FIELD_NUMBER:
        pack_number(packer, *(const uint32_t *)value);
        break;
    case FIELD_LONG:
    case FIELD_REAL:
        memcpy(&bits, value, sizeof bits);
        pack_number(packer, bits);
        break;
    case FIELD_RECORD:
        pack_record(packer, field->members, value);
        break;
    case FIELD_RECORDS:
        pack_records(packer, field->members, *(GArray *const *)value);
        break;
    case FIELD_TEXTS:
        pack_texts(packer, *(GPtrArray *const *)value);
        break;
    }
}

static void pack_record(struct packer *packer, const struct field *fields, const void *record)
{
    for (const struct field *field = fields; field->name; field++)
        pack_field(packer, field, (const char *)record + field->offset);
}

GBytes *results_pack(const struct results *results)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    struct packer packer = {g_string_new(NULL), texts};
    pack_record(&packer, results_fields, results);
    return g_string_free_to_bytes(packer.bytes);
}

/* Gives 0 once anything has failed. */
static uint64_t unpack_number(struct unpacker *unpacker, uint64_t largest)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && unpacker->next < unpacker->end; shift += DIGIT_BITS) {
        uint8_t digit = (uint8_t)*unpacker->next++;
        number |= (uint64_t)(digit % MORE_DIGITS) << shift;
        if (digit >= MORE_DIGITS)
            continue;
        if (number <= largest && !unpacker->has_failed)
            return number;
        break;
    }
    unpacker->has_failed = true;
    return 0;
}

static char *unpack_text(struct unpacker *unpacker)
{
    uint64_t number = unpack_number(unpacker, TEXT_NEW + unpacker->texts->len);
    if (number != TEXT_NEW)
        return number ? g_strdup(unpacker->texts->pdata[number - TEXT_FIRST_KNOWN]) : NULL;
    const char *text = unpacker->next;
    const char *last = memchr(text, '\0', (size_t)(unpacker->end - text));
    unpacker->has_failed |= !last;
    if (!last)
        return NULL;
    unpacker->next = last + 1;
    g_ptr_array_add(unpacker->texts, (void *)text);
    return g_strdup(text);
}

/* Each element takes at least a byte. */
static guint unpack_count(struct unpacker *unpacker)
{
    return (guint)unpack_number(unpacker, (uint64_t)(unpacker->end - unpacker->next));
}

static void unpack_record(struct unpacker *unpacker, const struct field *fields, void *record);

static void unpack_records(struct unpacker *unpacker, const struct field *field, GArray **records)
{
    guint count = unpack_count(unpacker);
    if (!count)
        return;
    if (!*records)
        *records = field->new_array();
    g_array_set_size(*records, count - 1);
    for (guint index = 0; index < count - 1; index++)
        unpack_record(unpacker, field->members, element_of(*records, index));
}

static void unpack_texts(struct unpacker *unpacker, GPtrArray **texts)
{
    guint count = unpack_count(unpacker);
    if (count && !*texts)
        *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint index = 1; index < count; index++)
        g_ptr_array_add(*texts, unpack_text(unpacker));
}

static void unpack_field(struct unpacker *unpacker, const struct field *field, void *value)
{
    uint64_t bits = 0;
    switch (field->type) {
    case FIELD_TEXT:
        *(char **)value = unpack_text(unpacker);
        break;
    case FIELD_FLAG:
        *(bool *)value = unpack_number(unpacker, true);
        break;
    case FIELD_NUMBER:
        *(uint32_t *)value =
            (uint32_t)unpack_number(unpacker, field->count ? field->count - 1 : UINT32_MAX);
        break;
    case FIELD_LONG:
    case FIELD_REAL:
        bits = unpack_number(unpacker, UINT64_MAX);
        memcpy(value, &bits, sizeof bits);
        break;
    case FIELD_RECORD:
        unpack_record(unpacker, field->members, value);
        break;
    case FIELD_RECORDS:
        unpack_records(unpacker, field, value);
        break;
    case FIELD_TEXTS:
        unpack_texts(unpacker, value);
        break;
    }
}

static void unpack_record(struct unpacker *unpacker, const struct field *fields, void *record)
{
    for (const struct field *field = fields; field->name; field++)
        unpack_field(unpacker, field, (char *)record + field->offset);
}

struct results *results_unpack(GBytes *bytes)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (!size)
        return NULL;
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    struct unpacker unpacker = {data, data + size, texts, false};
    struct results *results = results_new();
    unpack_record(&unpacker, results_fields, results);
    if (unpacker.has_failed || unpacker.next != unpacker.end)
        g_clear_pointer(&results, results_free);
    return results;
}
