#include "analysis/triage/baseline.h"

#include <glib/gstdio.h>
#include <string.h>

#include "analysis/results/stored.h"
#include "analysis/system/paths.h"

#define BASELINE_FORMAT "vouch-baseline"

enum {
    BASELINE_VERSION = 1
};

struct baseline {
    char *folder;
    GHashTable *files; /* from a fingerprint to an array of absolute paths */
};

static char *folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return path_resolve(folder, NULL);
}

static bool add_entry(struct baseline *baseline, const json_t *entry)
{
    const char *fingerprint = json_string_value(json_object_get(entry, "fingerprint"));
    g_autofree char *file = stored_text(json_object_get(entry, "file"));
    if (!fingerprint || !file)
        return false;
    if (!g_hash_table_contains(baseline->files, fingerprint))
        g_hash_table_insert(baseline->files, g_strdup(fingerprint),
                            g_ptr_array_new_with_free_func(g_free));
    g_ptr_array_add(g_hash_table_lookup(baseline->files, fingerprint),
                    path_resolve(file, baseline->folder));
    return true;
}

struct baseline *baseline_read(const char *path, GError **error)
{
    json_auto_t *root = stored_read(path, BASELINE_FORMAT, BASELINE_VERSION, error);
    if (!root) {
        g_prefix_error(error, "cannot read the baseline '%s': ", path);
        return NULL;
    }
    struct baseline *baseline = g_new(struct baseline, 1);
    *baseline = (struct baseline){
        folder_of(path),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    const json_t *entries = json_object_get(root, "warnings");
    bool is_valid = json_is_array(entries);
    for (size_t index = 0; is_valid && index < json_array_size(entries); index++)
        is_valid = add_entry(baseline, json_array_get(entries, index));
    if (is_valid)
        return baseline;
    g_set_error(error, STORED_ERROR, 0,
                "cannot read the baseline '%s': each of its 'warnings' needs a 'file' and a "
                "'fingerprint'",
                path);
    baseline_free(baseline);
    return NULL;
}

void baseline_free(struct baseline *baseline)
{
    g_free(baseline->folder);
    g_hash_table_unref(baseline->files);
    g_free(baseline);
}

/* The fingerprint has only the file's last name. The folder must agree too, unless the file has
   moved, or the baseline is kept outside the tree and so cannot say where its files are. */
static bool is_listed(const struct baseline *baseline, const struct warning *warning)
{
    const GPtrArray *paths = g_hash_table_lookup(baseline->files, warning->fingerprint);
    for (unsigned index = 0; paths && index < paths->len; index++)
        if (g_str_equal(paths->pdata[index], warning->path) ||
            !g_file_test(paths->pdata[index], G_FILE_TEST_EXISTS) ||
            !path_is_inside(warning->path, baseline->folder))
            return true;
    return false;
}

void baseline_mark(const struct baseline *baseline, GArray *warnings)
{
    FOR_EACH(struct warning, warning, warnings)
        warning->waiver->is_known = is_listed(baseline, warning);
}

static bool may_replace(const char *path, GError **error)
{
    GStatBuf status;
    g_autofree char *text = NULL;
    if (g_stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0))
        return true;
    /* One that a merge has left in conflict is no JSON, but is what an update mends. */
    if (S_ISREG(status.st_mode) && g_file_get_contents(path, &text, NULL, NULL) &&
        strstr(text, "\"" BASELINE_FORMAT "\""))
        return true;
    g_set_error(error, STORED_ERROR, 0, "'%s' is not a baseline, so it is left as it is", path);
    return false;
}

/* A line for each warning, and no line numbers, keep the differences between versions small. */
bool baseline_write(const char *path, const GPtrArray *warnings, GError **error)
{
    g_autofree char *folder = folder_of(path);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{\"format\": \"" BASELINE_FORMAT "\", \"version\": %d, \"warnings\": [",
                    BASELINE_VERSION);
    for (unsigned index = 0; index < warnings->len; index++) {
        const struct warning *warning = warnings->pdata[index];
        g_autofree char *file = path_relative(warning->path, folder);
        json_auto_t *entry =
            json_pack("{sososssoss}", "file", stored_from_text(file), "function",
                      readable_json(warning->function ?: ""), "tag", warning->tag, "message",
                      readable_json(warning->message ?: ""), "fingerprint", warning->fingerprint);
        g_autofree char *line = json_dumps(entry, 0);
        g_string_append_printf(text, "%s\n%s", index ? "," : "", line);
    }
    g_string_append(text, "\n]}\n");
    return may_replace(path, error) && g_file_set_contents(path, text->str, -1, error);
}
