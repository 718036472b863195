#include "driver/embedded.h"

#include <string.h>

#include "analysis/cfa/storage.h"

#define RECORD_NAME "vouch-embedded "

enum {
    RECORD_VERSION = 1,
    LONGEST_HEADING = 128,
    BYTES_PER_LINE = 64
};

static void append_bytes(GString *assembly, const char *bytes, size_t size)
{
    for (size_t start = 0; start < size; start += BYTES_PER_LINE) {
        g_string_append(assembly, "\t.ascii \"");
        for (size_t index = start; index < MIN(size, start + BYTES_PER_LINE); index++) {
            unsigned byte = (unsigned char)bytes[index];
            char escape[] = {'\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8),
                             (char)('0' + byte % 8)};
            g_string_append_len(assembly, escape, sizeof escape);
        }
        g_string_append(assembly, "\"\n");
    }
}

char *embedded_assembly(GBytes *stored_unit, const char *folder)
{
    g_autoptr(GString) payload = g_string_append_c(g_string_new(folder), '\0');
    g_string_append_len(payload, g_bytes_get_data(stored_unit, NULL),
                        (gssize)g_bytes_get_size(stored_unit));
    g_autofree char *sum =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, payload->str, (gssize)payload->len);
    g_autofree char *heading =
        g_strdup_printf(RECORD_NAME "%d %zu %s\n", RECORD_VERSION, payload->len, sum);
    GString *assembly = g_string_new("\t.pushsection " EMBEDDED_SECTION ",\"\",%progbits\n");
    append_bytes(assembly, heading, strlen(heading));
    append_bytes(assembly, payload->str, payload->len);
    return g_string_free(g_string_append(assembly, "\t.popsection\n"), FALSE);
}

static char *path_from_here(const char *name, const char *folder, const char *here)
{
    g_autofree char *joined =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    g_autofree char *path = realpath(joined, NULL);
    if (!path)
        return g_strdup(name);
    size_t length = strlen(here);
    bool is_below = g_str_has_prefix(path, here) && path[length] == '/';
    return g_strdup(is_below ? path + length + 1 : path);
}

struct renaming {
    struct unit *unit;
    const char *folder, *here;
    string_id *names; /* by old name; none until it is met */
};

static void rename_file(const struct renaming *renaming, string_id *file)
{
    if (*file && !renaming->names[*file]) {
        g_autofree char *path =
            path_from_here(unit_string(renaming->unit, *file), renaming->folder, renaming->here);
        renaming->names[*file] = unit_add_string(renaming->unit, path);
    }
    *file = renaming->names[*file];
}

void relocate_sources(struct unit *unit, const char *folder)
{
    g_autofree char *here = realpath(".", NULL);
    g_autofree string_id *names = g_new0(string_id, unit->strings->len);
    struct renaming renaming = {unit, folder, here ?: "/", names};
    rename_file(&renaming, &unit->header.source);
    FOR_EACH(struct variable, variable, unit->variables)
        rename_file(&renaming, &variable->position.file);
    FOR_EACH(struct object, object, unit->objects)
        rename_file(&renaming, &object->position.file);
    FOR_EACH(struct operation, operation, unit->operations)
        rename_file(&renaming, &operation->position.file);
    FOR_EACH(struct annotation, annotation, unit->annotations)
        rename_file(&renaming, &annotation->position.file);
    FOR_EACH(struct function, function, unit->functions) {
        rename_file(&renaming, &function->position.file);
        rename_file(&renaming, &function->end.file);
    }
    FOR_EACH(struct check, check, unit->checks) {
        rename_file(&renaming, &check->position.file);
        rename_file(&renaming, &check->statement.file);
    }
}

static size_t refuse_as_damaged(GError **error)
{
    g_set_error_literal(error, UNIT_ERROR, 0,
                        "its embedded unit is cut short or damaged; compile it again");
    return 0;
}

static bool read_payload(const char *payload, size_t size, GPtrArray *units, GError **error)
{
    size_t start = strnlen(payload, size) + 1;
    if (start > size)
        return refuse_as_damaged(error);
    g_autoptr(GBytes) aligned = g_bytes_new(payload + start, size - start);
    struct unit *unit = unit_deserialise(aligned, error);
    if (!unit)
        return false;
    relocate_sources(unit, payload);
    g_ptr_array_add(units, unit);
    return true;
}

/* Returns the record's length, or 0. */
static size_t read_record(const char *record, size_t available, GPtrArray *units, GError **error)
{
    const char *end = memchr(record, '\n', MIN(available, LONGEST_HEADING));
    g_autofree char *heading = g_strndup(record, end ? (size_t)(end - record) : 0);
    if (!end || !g_str_has_prefix(heading, RECORD_NAME))
        return refuse_as_damaged(error);
    g_auto(GStrv) words = g_strsplit(heading + strlen(RECORD_NAME), " ", -1);
    guint64 version = 0;
    if (words[0] && g_ascii_string_to_unsigned(words[0], 10, 1, G_MAXUINT, &version, NULL) &&
        version > RECORD_VERSION) {
        g_set_error(error, UNIT_ERROR, 0,
                    "its unit is embedded in format version %s; this Vouch reads %d", words[0],
                    RECORD_VERSION);
        return 0;
    }
    size_t start = (size_t)(end + 1 - record);
    guint64 size = 0;
    if (!version || g_strv_length(words) != 3 ||
        !g_ascii_string_to_unsigned(words[1], 10, 0, available - start, &size, NULL))
        return refuse_as_damaged(error);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, end + 1, (gssize)size);
    if (!g_str_equal(sum, words[2]))
        return refuse_as_damaged(error);
    return read_payload(end + 1, size, units, error) ? start + size : 0;
}

bool embedded_read(const char *contents, size_t size, GPtrArray *units, GError **error)
{
    for (size_t offset = 0; offset < size;) {
        bool is_padding = offset && !contents[offset];
        size_t length =
            is_padding ? 1 : read_record(contents + offset, size - offset, units, error);
        if (!length)
            return false;
        offset += length;
    }
    return true;
}
