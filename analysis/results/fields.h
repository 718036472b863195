/* One description of the results' records, which every stored form of them walks. */
#ifndef VOUCH_RESULTS_FIELDS_H
#define VOUCH_RESULTS_FIELDS_H

#include "analysis/results/results.h"

enum field_type {
    FIELD_TEXT,
    FIELD_FLAG,
    FIELD_NUMBER, /* 32 bits, or an enumeration with `count` values */
    FIELD_LONG,
    FIELD_REAL,
    FIELD_RECORD,
    FIELD_RECORDS,
    FIELD_TEXTS,
};

struct field {
    const char *name;
    size_t offset;
    enum field_type type;
    uint32_t count;
    const struct field *members; /* ends with a field without a name */
    GArray *(*new_array)(void);  /* for an array that may be absent */
};

extern const struct field results_fields[];

static inline void *element_of(GArray *array, size_t index)
{
    return array->data + index * g_array_get_element_size(array);
}

#endif
