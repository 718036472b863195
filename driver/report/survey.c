#include "driver/report/survey.h"

#include <glib/gstdio.h>
#include <string.h>

#include "analysis/system/paths.h"

enum {
    /* An object is finished a little after its record. */
    SECONDS_TO_ASSEMBLE = 60
};

struct survey {
    struct project *project;
    GHashTable *hashes;
    GHashTable *seen, *gaps; /* keep each record and gap from being added twice */
    char *common;            /* the folder that holds every main file */
};

static void add_gap(struct survey *survey, enum gap_kind kind, const char *path, const char *reason)
{
    if (!g_hash_table_add(survey->gaps, g_strdup_printf("%u %s", kind, path)))
        return;
    struct gap gap = {kind, g_strdup(path), g_strdup(reason)};
    g_array_append_val(survey->project->gaps, gap);
}

static void widen_common(struct survey *survey, const char *source)
{
    if (!survey->common)
        survey->common = g_path_get_dirname(source);
    while (!path_is_inside(source, survey->common)) {
        g_autofree char *child = survey->common;
        survey->common = g_path_get_dirname(child);
    }
}

/* Results that never met the source come from a worker that failed, or was not started. */
static void note_shortfall(struct survey *survey, const char *source, const struct results *results)
{
    if (results->source && results->incomplete)
        add_gap(survey, GAP_INCOMPLETE, source, results->incomplete);
    else if (!results->source && results->remarks->len)
        add_gap(survey, GAP_UNVERIFIED, source,
                results->incomplete ?: g_array_index(results->remarks, struct remark, 0).text ?: "");
    else if (!results->source && results->incomplete)
        add_gap(survey, GAP_UNVERIFIED, source, results->incomplete);
    else if (!results->source)
        add_gap(survey, GAP_SKIPPED, source, "the option 'skip' was set");
}

static void add_record(struct survey *survey, const char *path)
{
    g_autoptr(GError) problem = NULL;
    if (!g_hash_table_add(survey->seen, g_strdup(path)))
        return;
    struct record *record = record_read(path, &problem);
    if (!record) {
        add_gap(survey, GAP_UNREADABLE, path, problem->message);
        return;
    }
    g_autofree char *source = path_resolve(record->source, record->folder);
    g_autofree char *staleness = record_staleness(record, survey->hashes);
    widen_common(survey, source);
    if (!staleness) {
        note_shortfall(survey, source, record->results);
        g_ptr_array_add(survey->project->records, record);
        return;
    }
    if (g_file_test(source, G_FILE_TEST_EXISTS))
        add_gap(survey, GAP_STALE, source, staleness);
    else
        add_gap(survey, GAP_LEFT_OVER, path, "its source no longer exists");
    record_free(record);
}

static void look_at_object(struct survey *survey, const char *path, time_t made)
{
    g_autofree char *record =
        g_strdup_printf("%.*s" RECORD_SUFFIX, (int)(strlen(path) - strlen(".o")), path);
    GStatBuf status;
    if (g_stat(record, &status) != 0)
        add_gap(survey, GAP_NO_RESULTS, path, "not C, or built without the plugin or by ccache");
    else if (made > status.st_mtime + SECONDS_TO_ASSEMBLE)
        add_gap(survey, GAP_NO_RESULTS, path, "it is newer than the results, which are still used");
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Links to folders are not followed, so the walk ends. */
static void walk(struct survey *survey, const char *folder)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &problem);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!listing)
        add_gap(survey, GAP_UNREADABLE, folder, problem->message);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!g_str_equal(name, ".git"))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_names);
    for (unsigned index = 0; index < paths->len; index++) {
        const char *path = paths->pdata[index];
        GStatBuf status;
        if (g_lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            walk(survey, path);
        else if (g_str_has_suffix(path, RECORD_SUFFIX))
            add_record(survey, path);
        else if (g_str_has_suffix(path, ".o"))
            look_at_object(survey, path, status.st_mtime);
    }
}

/* The current folder if the sources are below it, else their repository, else their own folder. */
static char *choose_root(const char *common)
{
    g_autofree char *folder = path_resolve(".", NULL);
    if (!common || (path_is_inside(common, folder) && !g_str_equal(folder, "/")))
        return g_steal_pointer(&folder);
    g_free(folder);
    folder = g_strdup(common);
    while (!g_str_equal(folder, "/")) {
        g_autofree char *repository = g_build_filename(folder, ".git", NULL);
        if (g_file_test(repository, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
    }
    return g_strdup(common);
}

static bool add_path(struct survey *survey, const char *given, GError **error)
{
    g_autofree char *path = path_resolve(given, NULL);
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    bool is_record = g_str_has_suffix(path, RECORD_SUFFIX) && g_file_test(path, G_FILE_TEST_EXISTS);
    if (is_folder)
        walk(survey, path);
    else if (is_record)
        add_record(survey, path);
    else
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOTDIR, "'%s' is not a build folder%s", given,
                    g_regex_match_simple("\\.(html|sarif|json)$", given, G_REGEX_RAW, 0)
                        ? "; --output names the file to write"
                        : "");
    return is_folder || is_record;
}

bool survey_build(struct project *project, const GPtrArray *paths, GError **error)
{
    g_autoptr(GHashTable) hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) gaps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct survey survey = {project, hashes, seen, gaps, NULL};
    bool is_valid = true;
    for (unsigned index = 0; is_valid && index < paths->len; index++)
        is_valid = add_path(&survey, paths->pdata[index], error);
    project->root = choose_root(survey.common);
    g_free(survey.common);
    if (is_valid && !g_hash_table_size(seen))
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    "there are no results (*" RECORD_SUFFIX ") in '%s'; build with -fplugin=vouch "
                    "first, and without ccache's hits",
                    (const char *)paths->pdata[0]);
    return is_valid && g_hash_table_size(seen);
}
