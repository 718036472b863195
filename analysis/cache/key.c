#include "analysis/cache/key.h"

#include <string.h>
#include <sys/stat.h>

#include "analysis/system/process.h"
#include "analysis/version.h"

void key_add_number(GChecksum *key, uint64_t number)
{
    g_checksum_update(key, (const guchar *)&number, sizeof number);
}

void key_add_bytes(GChecksum *key, const void *bytes, size_t size)
{
    key_add_number(key, size);
    if (size)
        g_checksum_update(key, bytes, (gssize)size);
}

void key_add_text(GChecksum *key, const char *text)
{
    key_add_bytes(key, text, text ? strlen(text) + 1 : 0);
}

void key_add_contents(GChecksum *key, const char *path)
{
    g_autofree char *contents = NULL;
    gsize size = 0;
    bool is_read = g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                   g_file_get_contents(path, &contents, &size, NULL);
    key_add_bytes(key, contents, is_read ? size + 1 : 0);
}

void key_add_stamp(GChecksum *key, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        status = (struct stat){0};
    const uint64_t stamp[] = {status.st_ino,         status.st_size,
                              status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                              status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    key_add_bytes(key, stamp, sizeof stamp);
}

/* Reading these files would cost more than many a compile. */
static void add_build(GChecksum *key, const char *installation)
{
    static const char *const names[] = {"vouch", "vouch.so", "vouch-gcc.so",
                                        "vouch-library-ilp32.unit", "vouch-library-lp64.unit"};
    key_add_text(key, VOUCH_VERSION);
    for (size_t index = 0; index < G_N_ELEMENTS(names); index++) {
        g_autofree char *path = g_build_filename(installation, names[index], NULL);
        key_add_stamp(key, path);
    }
}

static void add_options(GChecksum *key, const struct options *options)
{
    const uint32_t numbers[] = {
        options->properties,       options->engine,           options->effort,
        options->timeout_seconds,  options->memory_mebibytes, options->svcomp,
        options->wants_invariants, options->whole_program,    options->properties_chosen,
        options->witness_formats,  options->witnesses_chosen, options->keeps_outline};
    key_add_bytes(key, numbers, sizeof numbers);
    key_add_number(key, options->report == REPORT_UNPROVED); /* which adds notes */
    key_add_number(key, options->coverage);                  /* likewise */
    key_add_text(key, options->error_function);
    key_add_text(key, options->error_label);
    for (char **entry = options->entries; entry && *entry; entry++)
        key_add_text(key, *entry);
    key_add_text(key, NULL);
}

GChecksum *key_new(const char *kind, const char *installation, const struct options *options)
{
    GChecksum *key = g_checksum_new(G_CHECKSUM_SHA256);
    key_add_text(key, kind);
    add_build(key, installation);
    add_options(key, options);
    return key;
}

char *key_of_view(const char *installation, const struct options *options, const char *trace)
{
    g_autoptr(GChecksum) key = key_new("view", installation, options);
    key_add_number(key, address_space_limit());
    key_add_text(key, trace);
    return g_strdup(g_checksum_get_string(key));
}
