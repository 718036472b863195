#include "driver/report/details.h"

#include <glib/gstdio.h>
#include <string.h>

#include "analysis/cfa/storage.h"
#include "analysis/options/settings.h"
#include "analysis/results/stored.h"
#include "analysis/system/process.h"
#include "driver/coverage.h"
#include "driver/inquiry.h"
#include "driver/installation.h"
#include "driver/report/picture.h"
#include "driver/report/reasoning.h"
#include "driver/shadow.h"

enum {
    LEAST_SECONDS = 2 /* for a child that may be killed */
};

static const double least_share = 0.5; /* seconds, of which preparing the unit takes some */

struct gatherer {
    struct project *project;
    GHashTable *details;
    GHashTable *units;   /* stored ones, by record */
    double deadline;     /* of cpu_seconds_used() */
    unsigned files_left; /* in this pass, with the present one */
};

static double seconds_left(const struct gatherer *gatherer)
{
    return gatherer->deadline - cpu_seconds_used();
}

static json_t *details_of(const struct gatherer *gatherer, const struct project_file *file)
{
    if (!g_hash_table_contains(gatherer->details, file))
        g_hash_table_insert(gatherer->details, (void *)file,
                            json_pack("{s{} s[] s{}}", "pictures", "explained", "missing"));
    return g_hash_table_lookup(gatherer->details, file);
}

static void note_missing(const struct gatherer *gatherer, const struct project_file *file,
                         const char *what, const char *why)
{
    json_object_set_new(json_object_get(details_of(gatherer, file), "missing"), what,
                        readable_json(why));
}

/* The record has cc1's words. Those that gcc itself adds, it does not take. */
static char **flags_of(const struct record *record)
{
    static const char *const with_value[] = {"-imultiarch", "-imultilib", "-iprefix", NULL};
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (unsigned index = 1; index < record->compiler->len; index++) {
        const char *word = record->compiler->pdata[index];
        if (g_strv_contains(with_value, word))
            index++;
        else if (!g_str_equal(word, "-quiet") && !g_str_equal(word, record->source) &&
                 !g_str_has_prefix(word, "-iplugindir"))
            g_strv_builder_add(flags, word);
    }
    return g_strv_builder_end(flags);
}

/* Clear them afterwards. */
static struct options options_of(const struct gatherer *gatherer, const struct record *record)
{
    struct options options = options_default(SCOPE_COMPILE);
    for (unsigned index = 0; index < record->options->len; index++) {
        g_auto(GStrv) parts = g_strsplit(record->options->pdata[index], "=", 2);
        options_set(&options, SCOPE_COMPILE, parts[0], parts[0] ? parts[1] : NULL, NULL);
    }
    options_configure(&options, record->source, NULL);
    options.timeout_seconds = (uint32_t)seconds_left(gatherer) + 1;
    return options;
}

/* The stored unit, which later passes find again. */
static GBytes *compile_again(const struct gatherer *gatherer, const struct record *record,
                             GError **error)
{
    struct options options = options_of(gatherer, record);
    g_auto(GStrv) flags = flags_of(record);
    g_auto(GStrv) compiler = compiler_command_for(&options, flags, record->source);
    struct job job = {
        .options = &options, .compiler = compiler, .deadline = gatherer->deadline + 1};
    bool lost_asserts = false;
    GBytes *unit = shadow_compile(&job, &lost_asserts, error);
    options_clear(&options);
    if (unit)
        g_hash_table_insert(gatherer->units, (void *)record, unit);
    return unit;
}

static void add_pictures(const struct gatherer *gatherer, const struct project_file *file)
{
    g_autoptr(GError) problem = NULL;
    GBytes *stored = compile_again(gatherer, file->record, &problem);
    struct unit *unit = stored ? unit_deserialise(stored, &problem) : NULL;
    if (!unit) {
        note_missing(gatherer, file, "pictures", problem->message);
        return;
    }
    FOR_EACH_ID(function, unit->functions) {
        const struct function *record = unit_function(unit, function);
        const struct project_file *home =
            record->entry ? project_find_file(gatherer->project, file->record,
                                              unit_string(unit, record->position.file))
                          : NULL;
        g_autofree char *name = g_utf8_make_valid(unit_string(unit, record->name), -1);
        if (home)
            json_object_set_new(json_object_get(details_of(gatherer, home), "pictures"), name,
                                picture_of(unit, function));
    }
    unit_free(unit);
}

static void reason(const struct gatherer *gatherer, const struct project_file *file,
                   program_question question, double seconds)
{
    GBytes *unit = g_hash_table_lookup(gatherer->units, file->record);
    if (!unit)
        return;
    struct options options = options_of(gatherer, file->record);
    struct job job = {.options = &options,
                      .deadline = cpu_seconds_used() + seconds + LEAST_SECONDS};
    g_autoptr(GError) problem = NULL;
    json_auto_t *answer =
        ask_in_child(&job, unit, question, &(struct reasoning){file->record, seconds}, &problem);
    options_clear(&options);
    json_t *details = details_of(gatherer, file);
    json_array_extend(json_object_get(details, "explained"), json_object_get(answer, "explained"));
    json_object_update_missing(details, answer);
    if (problem && problem->code == JOB_FAULT)
        note_missing(gatherer, file, "explain", problem->message);
}

static void explain_violations(const struct gatherer *gatherer, const struct project_file *file)
{
    if (file->tally.verdicts[VERDICT_VIOLATED])
        reason(gatherer, file, reason_about_violations, seconds_left(gatherer) / 4);
}

/* What a small file does not use is left to the larger ones. */
static void explain_file(const struct gatherer *gatherer, const struct project_file *file)
{
    if (file->checks->len)
        reason(gatherer, file, reason_about_the_rest,
               MAX(seconds_left(gatherer) / gatherer->files_left, least_share));
}

bool file_is_specified(const struct project *project, const struct project_file *file)
{
    if (!file->record)
        return false;
    FOR_EACH(const struct finding, finding, file->record->results->findings)
        if (finding->kind == CHECK_CLAUSE || finding->kind == CHECK_FRAME)
            return true;
    FOR_EACH(struct listed_line, line, listings_get(project->listings, file->path)->lines)
        if (strstr(line->text, "/*@") || strstr(line->text, "//@"))
            return true;
    return false;
}

/* It gets at most half of the time that is left, so that one hard file does not take all. */
static void add_coverage(const struct gatherer *gatherer, const struct project_file *file)
{
    GBytes *unit = g_hash_table_lookup(gatherer->units, file->record);
    if (!unit || !file_is_specified(gatherer->project, file))
        return;
    struct options options = options_of(gatherer, file->record);
    options.timeout_seconds = (uint32_t)MAX(seconds_left(gatherer) / 2, LEAST_SECONDS);
    struct job job = {.options = &options,
                      .deadline = cpu_seconds_used() + options.timeout_seconds};
    g_autoptr(GError) problem = NULL;
    json_t *functions = coverage_of_contracts(&job, unit, file->record->results, &problem);
    options_clear(&options);
    if (functions)
        json_object_set_new(details_of(gatherer, file), "coverage", functions);
    else
        note_missing(gatherer, file, "coverage", problem->message);
}

/* Files with violations, then the small ones, of which more fit in the time. */
static int compare_urgency(const void *left_item, const void *right_item)
{
    const struct tally *left = &(*(struct project_file *const *)left_item)->tally;
    const struct tally *right = &(*(struct project_file *const *)right_item)->tally;
    return !left->verdicts[VERDICT_VIOLATED] - !right->verdicts[VERDICT_VIOLATED]
               ?: (left->total > right->total) - (left->total < right->total);
}

/* Each step runs in the folder where its file was compiled. */
static void run_pass(struct gatherer *gatherer, const GPtrArray *files,
                     void (*step)(const struct gatherer *gatherer, const struct project_file *file))
{
    g_autofree char *home = g_get_current_dir();
    for (unsigned index = 0; index < files->len && seconds_left(gatherer) > 0; index++) {
        const struct project_file *file = files->pdata[index];
        gatherer->files_left = files->len - index;
        if (g_chdir(file->record->folder) == 0)
            step(gatherer, file);
        else
            note_missing(gatherer, file, "pictures", "the compile's folder is gone");
    }
    g_chdir(home);
}

GHashTable *details_gather(struct project *project, uint32_t seconds)
{
    g_autoptr(GHashTable) units =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    struct gatherer gatherer = {
        project, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref), units,
        .deadline = cpu_seconds_used() + seconds};
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (unsigned index = 0; index < project->files->len; index++) {
        struct project_file *file = project->files->pdata[index];
        if (file->record && file->record->results->source)
            g_ptr_array_add(files, file);
    }
    g_ptr_array_sort(files, compare_urgency);
    run_pass(&gatherer, files, add_pictures);
    run_pass(&gatherer, files, explain_violations);
    run_pass(&gatherer, files, add_coverage);
    run_pass(&gatherer, files, explain_file);
    return gatherer.details;
}
