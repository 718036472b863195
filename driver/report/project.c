#include "driver/report/project.h"

#include <string.h>

#include "analysis/options/settings.h"
#include "analysis/system/paths.h"
#include "analysis/triage/baseline.h"
#include "driver/report/summing.h"
#include "driver/report/survey.h"

const enum verdict shown_verdicts[VERDICT_COUNT] = {
    VERDICT_PROVED, VERDICT_CONDITIONAL, VERDICT_UNKNOWN, VERDICT_VIOLATED, VERDICT_NOT_ANALYSED};

const char *gap_name(enum gap_kind kind)
{
    static const char *const names[GAP_KIND_COUNT] = {[GAP_STALE] = "stale",
                                                      [GAP_UNREADABLE] = "unreadable",
                                                      [GAP_UNVERIFIED] = "not verified",
                                                      [GAP_INCOMPLETE] = "incomplete",
                                                      [GAP_SKIPPED] = "skipped",
                                                      [GAP_LEFT_OVER] = "left over",
                                                      [GAP_NO_RESULTS] = "no results"};
    return names[kind];
}

const char *waiver_name(const struct waiver *waiver)
{
    if (waiver->suppression)
        return "suppressed";
    return waiver->is_known ? "known" : "new";
}

bool project_is_in_doubt(const struct project *project)
{
    FOR_EACH(struct gap, gap, project->gaps)
        if (gap->kind < GAP_INCOMPLETE)
            return true;
    return project->records->len == 0;
}

char *project_name_of(const struct project *project, const char *path)
{
    return path_is_inside(path, project->root) ? path_relative(path, project->root)
                                               : g_strdup(path);
}

struct project_file *project_find_file(const struct project *project, const struct record *record,
                                       const char *file)
{
    g_autofree char *path = path_resolve(file ?: record->source, record->folder);
    return g_hash_table_lookup(project->files_by_path, path);
}

struct project_file *project_file_of(struct project *project, const struct record *record,
                                     const char *file)
{
    struct project_file *found = project_find_file(project, record, file);
    if (found)
        return found;
    found = g_new0(struct project_file, 1);
    found->path = path_resolve(file ?: record->source, record->folder);
    found->name = project_name_of(project, found->path);
    found->checks = g_array_new(FALSE, TRUE, sizeof(struct project_check));
    found->functions = g_array_new(FALSE, TRUE, sizeof(struct function_summary));
    g_hash_table_insert(project->files_by_path, found->path, found);
    g_ptr_array_add(project->files, found);
    return found;
}

static void free_file(void *element)
{
    struct project_file *file = element;
    g_free(file->path);
    g_free(file->name);
    g_array_unref(file->checks);
    g_array_unref(file->functions);
    g_free(file);
}

static void clear_gap(void *element)
{
    struct gap *gap = element;
    g_free(gap->path);
    g_free(gap->reason);
}

static struct project *project_new(void)
{
    struct project *project = g_new0(struct project, 1);
    project->records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
    project->files = g_ptr_array_new_with_free_func(free_file);
    project->warnings = g_array_new(FALSE, TRUE, sizeof(struct project_warning));
    project->gaps = g_array_new(FALSE, TRUE, sizeof(struct gap));
    g_array_set_clear_func(project->gaps, clear_gap);
    project->warning_arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    project->files_by_path = g_hash_table_new(g_str_hash, g_str_equal);
    project->listings = listings_new(NULL);
    return project;
}

void project_free(struct project *project)
{
    g_free(project->root);
    g_free(project->baseline_file);
    g_ptr_array_unref(project->records);
    g_ptr_array_unref(project->files);
    g_array_unref(project->warnings);
    g_array_unref(project->gaps);
    g_clear_pointer(&project->reasons, g_array_unref);
    g_clear_pointer(&project->assumptions, g_array_unref);
    g_ptr_array_unref(project->warning_arrays);
    g_hash_table_unref(project->files_by_path);
    listings_free(project->listings);
    g_free(project);
}

/* `baselines` keeps those that were read, by path. */
static bool apply_baseline(struct project *project, GHashTable *baselines,
                           const struct options *options, GArray *warnings, GError **error)
{
    const char *path = options->baseline_file;
    if (!project->baseline_file)
        project->baseline_file = g_strdup(path);
    project->has_several_baselines |= !g_str_equal(path, project->baseline_file);
    if (options->update_baseline)
        return true;
    struct baseline *baseline = g_hash_table_lookup(baselines, path);
    if (!baseline && (baseline = baseline_read(path, error)))
        g_hash_table_insert(baselines, g_strdup(path), baseline);
    if (baseline)
        baseline_mark(baseline, warnings);
    else if (!g_file_test(path, G_FILE_TEST_EXISTS))
        g_prefix_error(error, "'vouch report --update-baseline' has yet to be run: ");
    return baseline != NULL;
}

static bool add_warnings(struct project *project, GHashTable *baselines, struct record *record,
                         const struct options *options, GError **error)
{
    struct listings *listings = listings_new(record->folder);
    GArray *warnings = warnings_of(record->results, options->report, listings);
    listings_free(listings);
    g_ptr_array_add(project->warning_arrays, warnings);
    if (options->baseline_file && !apply_baseline(project, baselines, options, warnings, error))
        return false;
    bool is_strict = (options->error || options->baseline_file) && !options->no_error;
    FOR_EACH(struct warning, warning, warnings) {
        struct project_warning item = {warning, record};
        g_array_append_val(project->warnings, item);
        project->fails_on_new |= is_strict && !waiver_applies(warning->waiver);
    }
    return true;
}

static bool triage(struct project *project, const struct options *given, GError **error)
{
    g_autoptr(GHashTable) baselines =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)baseline_free);
    bool is_valid = true;
    for (unsigned index = 0; is_valid && index < project->records->len; index++) {
        struct record *record = project->records->pdata[index];
        g_autofree char *source = g_canonicalize_filename(record->source, record->folder);
        struct options options;
        is_valid = options_for_source(&options, given, source, error) &&
                   add_warnings(project, baselines, record, &options, error);
        options_clear(&options);
    }
    return is_valid;
}

struct project *project_load(const GPtrArray *paths, const struct options *options, GError **error)
{
    struct project *project = project_new();
    if (!survey_build(project, paths, error) || !triage(project, options, error)) {
        project_free(project);
        return NULL;
    }
    project_sum_up(project);
    return project;
}
