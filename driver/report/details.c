#include "driver/report/details.h"

#include <glib/gstdio.h>
#include <string.h>

#include "analysis/results/stored.h"
#include "analysis/system/process.h"
#include "driver/installation.h"
#include "driver/report/picture.h"
#include "driver/shadow.h"

struct gatherer {
    struct project *project;
    GHashTable *details;
    double deadline; /* of cpu_seconds_used() */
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

static struct unit *compile_again(const struct gatherer *gatherer, const struct record *record,
                                  GError **error)
{
    struct options options = options_default(SCOPE_COMPILE);
    options.timeout_seconds = (uint32_t)seconds_left(gatherer) + 1;
    g_auto(GStrv) flags = flags_of(record);
    g_auto(GStrv) compiler = compiler_command_for(&options, flags, record->source);
    g_autofree char *home = g_get_current_dir();
    if (g_chdir(record->folder) != 0) {
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "the compile's folder is gone");
        return NULL;
    }
    struct unit *unit = shadow_unit(&options, compiler, error);
    g_chdir(home);
    return unit;
}

static void add_pictures(const struct gatherer *gatherer, const struct project_file *file)
{
    g_autoptr(GError) problem = NULL;
    struct unit *unit = compile_again(gatherer, file->record, &problem);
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

/* Files with violations, then the small ones, of which more fit in the time. */
static int compare_urgency(const void *left_item, const void *right_item)
{
    const struct tally *left = &(*(struct project_file *const *)left_item)->tally;
    const struct tally *right = &(*(struct project_file *const *)right_item)->tally;
    return !left->verdicts[VERDICT_VIOLATED] - !right->verdicts[VERDICT_VIOLATED]
               ?: (left->total > right->total) - (left->total < right->total);
}

GHashTable *details_gather(struct project *project, uint32_t seconds)
{
    struct gatherer gatherer = {project,
                                g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref),
                                cpu_seconds_used() + seconds};
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (unsigned index = 0; index < project->files->len; index++) {
        struct project_file *file = project->files->pdata[index];
        if (file->record && file->record->results->source)
            g_ptr_array_add(files, file);
    }
    g_ptr_array_sort(files, compare_urgency);
    for (unsigned index = 0; index < files->len && seconds_left(&gatherer) > 0; index++)
        add_pictures(&gatherer, files->pdata[index]);
    return gatherer.details;
}
