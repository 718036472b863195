#include "analysis/results/record.h"

#include "analysis/options/settings.h"
#include "analysis/results/json.h"
#include "analysis/results/stored.h"
#include "analysis/system/paths.h"
#include "analysis/system/side_file.h"
#include "analysis/version.h"

#define RECORD_FORMAT "vouch-record"

enum {
    RECORD_VERSION = 1
};

static char *hash_of(const char *path)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, &size, NULL))
        return NULL;
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, size);
}

/* Only what can change a verdict: a new baseline, say, leaves the results as good as they were. */
static char *settings_for(const char *source)
{
    struct options options = options_default(SCOPE_COMPILE);
    options_configure(&options, source, NULL);
    g_autofree char *entries = options.entries ? g_strjoinv(",", options.entries) : NULL;
    char *settings = g_strdup_printf("%u %u %u %u %u %s", options.properties, options.engine,
                                     options.effort, options.svcomp, options.skip, entries ?: "-");
    options_clear(&options);
    return settings;
}

static struct record *blank_record(const char *path)
{
    struct record *record = g_new0(struct record, 1);
    record->path = g_strdup(path);
    record->files = g_ptr_array_new_with_free_func(g_free);
    record->compiler = g_ptr_array_new_with_free_func(g_free);
    record->options = g_ptr_array_new_with_free_func(g_free);
    return record;
}

struct record *record_new(const char *path, const char *source, const GPtrArray *compiler,
                          const struct options *options)
{
    struct record *record = blank_record(path);
    record->folder = path_resolve(".", NULL);
    record->source = g_strdup(source);
    record->settings = options->ignores_settings ? NULL : settings_for(source);
    for (unsigned index = 0; index < compiler->len; index++)
        g_ptr_array_add(record->compiler, g_strdup(compiler->pdata[index]));
    for (unsigned index = 0; options->given && index < options->given->len; index += 2)
        g_ptr_array_add(record->options, g_strjoin("=", options->given->pdata[index],
                                                   options->given->pdata[index + 1], NULL));
    record_add_file(record, source);
    return record;
}

void record_add_file(struct record *record, const char *file)
{
    for (unsigned index = 0; index < record->files->len; index += 2)
        if (g_str_equal(record->files->pdata[index], file))
            return;
    char *hash = hash_of(file);
    if (!hash)
        return;
    g_ptr_array_add(record->files, g_strdup(file));
    g_ptr_array_add(record->files, hash);
}

void record_free(struct record *record)
{
    if (!record)
        return;
    g_free(record->path);
    g_free(record->folder);
    g_free(record->source);
    g_free(record->settings);
    g_ptr_array_unref(record->files);
    g_ptr_array_unref(record->compiler);
    g_ptr_array_unref(record->options);
    results_free(record->results);
    g_free(record);
}

static char *folder_holding(const struct record *record)
{
    g_autofree char *folder = g_path_get_dirname(record->path);
    return path_resolve(folder, NULL);
}

bool record_write(const struct record *record, const struct results *results, GError **error)
{
    /* Relative, so that a copy of the tree is compared with its own sources. */
    g_autofree char *home = folder_holding(record);
    g_autofree char *folder = path_relative(record->folder, home);
    json_auto_t *head = json_pack(
        "{sssissso sosososo so*}", "format", RECORD_FORMAT, "version", RECORD_VERSION, "vouch",
        VOUCH_VERSION, "folder", stored_from_text(folder), "source",
        stored_from_text(record->source), "files", stored_from_texts(record->files), "compiler",
        stored_from_texts(record->compiler), "options", stored_from_texts(record->options),
        "settings", record->settings ? stored_from_text(record->settings) : NULL);
    g_autofree char *members = json_dumps(head, JSON_COMPACT | JSON_EMBED);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{%s,\n\"results\":", members);
    results_to_json(text, results);
    g_string_append(text, "}\n");
    return side_file_write(record->path, text->str, text->len, error);
}

static bool read_head(struct record *record, const json_t *root)
{
    g_autofree char *home = folder_holding(record);
    g_autofree char *folder = stored_text(json_object_get(root, "folder"));
    record->folder = folder ? path_resolve(folder, home) : NULL;
    record->source = stored_text(json_object_get(root, "source"));
    record->settings = stored_text(json_object_get(root, "settings"));
    return record->folder && record->source &&
           stored_texts(json_object_get(root, "files"), record->files) && record->files->len &&
           record->files->len % 2 == 0 &&
           stored_texts(json_object_get(root, "compiler"), record->compiler) &&
           stored_texts(json_object_get(root, "options"), record->options);
}

struct record *record_read(const char *path, GError **error)
{
    json_auto_t *root = stored_read(path, RECORD_FORMAT, RECORD_VERSION, error);
    if (!root)
        return NULL;
    struct record *record = blank_record(path);
    if (read_head(record, root))
        record->results = results_from_json(json_object_get(root, "results"));
    if (!record->results) {
        g_set_error(error, STORED_ERROR, 0, "it is malformed");
        g_clear_pointer(&record, record_free);
    }
    return record;
}

char *record_staleness(const struct record *record, GHashTable *hashes)
{
    for (unsigned index = 0; index < record->files->len; index += 2) {
        const char *file = record->files->pdata[index];
        g_autofree char *path = path_resolve(file, record->folder);
        if (!g_hash_table_contains(hashes, path))
            g_hash_table_insert(hashes, g_strdup(path), hash_of(path));
        const char *hash = g_hash_table_lookup(hashes, path);
        if (g_strcmp0(hash, record->files->pdata[index + 1]) != 0)
            return g_strdup_printf("'%s' %s", file, hash ? "has changed" : "cannot be read");
    }
    g_autofree char *source = g_canonicalize_filename(record->source, record->folder);
    g_autofree char *settings = record->settings ? settings_for(source) : NULL;
    if (g_strcmp0(settings, record->settings) != 0)
        return g_strdup(SETTINGS_NAME " now asks for another analysis");
    return NULL;
}
