#include "driver/report/details.h"

#include <glib/gstdio.h>
#include <string.h>

#include "analysis/results/stored.h"
#include "analysis/system/process.h"
#include "driver/installation.h"
#include "driver/report/picture.h"
#include "driver/shadow.h"

enum {
    LEAST_SECONDS = 2, /* with less, a command would only start and stop */
    MOST_LINES_EXPLAINED = 5
};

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

/* The build's options that say what is checked, and from where. */
static void add_options(GStrvBuilder *command, const struct record *record)
{
    static const char *const kept[] = {"property", "svcomp", "no-ini", "cache", "memory", NULL};
    for (unsigned index = 0; index < record->options->len; index++) {
        const char *option = record->options->pdata[index];
        g_autofree char *key = g_strndup(option, strcspn(option, "="));
        g_autofree char *word = g_strconcat("--", option, NULL);
        if (g_strv_contains(kept, key))
            g_strv_builder_add(command, word);
    }
    g_strv_builder_add(command, "--effort=build");
}

static char **command_for(const struct record *record, const char *name, const char *target,
                          uint32_t seconds)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *vouch = installed_path("vouch");
    g_autofree char *timeout = g_strdup_printf("--timeout=%u", seconds);
    g_auto(GStrv) flags = flags_of(record);
    g_strv_builder_add_many(command, vouch, name, target, "--json", timeout, NULL);
    add_options(command, record);
    g_strv_builder_add(command, "--");
    g_strv_builder_addv(command, (const char **)flags);
    return g_strv_builder_end(command);
}

/* What `vouch NAME TARGET --json` prints. It gets at most half of the time that is left, so that
   one hard file does not take all. */
static json_t *ask(const struct gatherer *gatherer, const struct project_file *file,
                   const char *name, const char *target)
{
    if (seconds_left(gatherer) < LEAST_SECONDS)
        return NULL;
    uint32_t seconds = (uint32_t)MAX(seconds_left(gatherer) / 2, LEAST_SECONDS);
    g_auto(GStrv) command = command_for(file->record, name, target, seconds);
    struct process process = {
        .command = command, .folder = file->record->folder, .cpu_seconds = seconds + 1};
    g_autoptr(GError) problem = NULL;
    if (!process_run(&process, &problem)) {
        note_missing(gatherer, file, name, problem->message);
        return NULL;
    }
    json_t *answer = json_loads(process.output, 0, NULL);
    if (!answer) {
        const char *cause = g_strrstr(g_strchomp(process.errors), "error: ");
        note_missing(gatherer, file, name, cause ? cause + strlen("error: ") : "it did not finish");
    }
    process_clear(&process);
    return answer;
}

static bool is_explained(const json_t *explained, json_int_t line)
{
    for (size_t index = 0; index < json_array_size(explained); index++)
        if (json_integer_value(json_object_get(json_array_get(explained, index), "line")) == line)
            return true;
    return false;
}

/* A line that has its conditions keeps them: alone, it had a budget of its own. */
static void explain(const struct gatherer *gatherer, const struct project_file *file,
                    const char *target)
{
    json_auto_t *answer = ask(gatherer, file, "explain", target);
    json_t *explained = json_object_get(details_of(gatherer, file), "explained");
    json_auto_t *earlier = json_copy(explained);
    const json_t *checks = json_object_get(answer, "checks");
    for (size_t index = 0; index < json_array_size(checks); index++) {
        json_t *check = json_array_get(checks, index);
        json_object_del(check, "message");
        if (!is_explained(earlier, json_integer_value(json_object_get(check, "line"))))
            json_array_append(explained, check);
    }
}

static void explain_violations(const struct gatherer *gatherer, const struct project_file *file)
{
    uint32_t previous = 0, count = 0;
    FOR_EACH(struct project_check, check, file->checks) {
        uint32_t line = check->finding->place.line;
        if (check->finding->verdict != VERDICT_VIOLATED || line == previous ||
            ++count > MOST_LINES_EXPLAINED)
            continue;
        g_autofree char *target = g_strdup_printf("%s:%u", file->record->source, line);
        explain(gatherer, file, target);
        previous = line;
    }
}

static void explain_file(const struct gatherer *gatherer, const struct project_file *file)
{
    if (file->checks->len)
        explain(gatherer, file, file->record->source);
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

static void add_coverage(const struct gatherer *gatherer, const struct project_file *file)
{
    json_auto_t *answer = file_is_specified(gatherer->project, file)
                              ? ask(gatherer, file, "coverage", file->record->source)
                              : NULL;
    if (!answer)
        return;
    json_t *measured = json_array(), *function = NULL;
    size_t index = 0;
    json_array_foreach(json_object_get(answer, "functions"), index, function)
        if (json_is_true(json_object_get(function, "has_contract")) &&
            json_is_integer(json_object_get(function, "strength")))
            json_array_append(measured, function);
    json_object_set_new(details_of(gatherer, file), "coverage", measured);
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
    struct gatherer gatherer = {
        project, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref),
        cpu_seconds_used() + seconds};
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (unsigned index = 0; index < project->files->len; index++) {
        struct project_file *file = project->files->pdata[index];
        if (file->record && file->record->results->source)
            g_ptr_array_add(files, file);
    }
    g_ptr_array_sort(files, compare_urgency);
    static void (*const passes[])(const struct gatherer *, const struct project_file *) = {
        add_pictures, explain_violations, add_coverage, explain_file};
    for (size_t pass = 0; pass < G_N_ELEMENTS(passes); pass++)
        for (unsigned index = 0; index < files->len && seconds_left(&gatherer) > 0; index++)
            passes[pass](&gatherer, files->pdata[index]);
    return gatherer.details;
}
