#include "driver/report/summing.h"

#include <string.h>

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

static void add_checks(struct project *project, const struct record *record)
{
    struct project_file *file = project_file_of(project, record, record->source);
    const char *name = record->source;
    file->record = file->record ?: record;
    FOR_EACH(struct finding, finding, record->results->findings) {
        if (g_strcmp0(name, finding->place.file) != 0) {
            name = finding->place.file;
            file = project_file_of(project, record, name);
        }
        struct project_check check = {finding, record};
        g_array_append_val(file->checks, check);
    }
}

static int compare_checks(const void *left_check, const void *right_check)
{
    const struct finding *left = ((const struct project_check *)left_check)->finding;
    const struct finding *right = ((const struct project_check *)right_check)->finding;
    return ORDER(left->place.line, right->place.line)
               ?: ORDER(left->place.column, right->place.column)
               ?: ORDER(left->kind, right->kind) ?: g_strcmp0(left->function, right->function);
}

static bool is_worse(const struct project_check *left, const struct project_check *right)
{
    static const int ranks[VERDICT_COUNT] = {[VERDICT_NOT_ANALYSED] = 0,
                                             [VERDICT_PROVED] = 1,
                                             [VERDICT_CONDITIONAL] = 2,
                                             [VERDICT_UNKNOWN] = 3,
                                             [VERDICT_VIOLATED] = 4};
    return ranks[left->finding->verdict] > ranks[right->finding->verdict];
}

/* A macro may put several checks of a kind at one place. The Nth of each unit are the same. */
static void merge_checks(struct project_file *file)
{
    GArray *merged = g_array_new(FALSE, TRUE, sizeof(struct project_check));
    const struct project_check *previous = NULL;
    unsigned first = 0, slot = 0;
    g_array_sort(file->checks, compare_checks); /* stable, so a record's checks stay together */
    FOR_EACH(struct project_check, check, file->checks) {
        if (!previous || compare_checks(previous, check) != 0)
            slot = first = merged->len;
        else
            slot = previous->record == check->record ? slot + 1 : first;
        if (slot == merged->len)
            g_array_append_val(merged, *check);
        else if (is_worse(check, &g_array_index(merged, struct project_check, slot)))
            g_array_index(merged, struct project_check, slot) = *check;
        previous = check;
    }
    g_array_unref(file->checks);
    file->checks = merged;
}

static void count(struct tally *tally, enum verdict verdict)
{
    tally->verdicts[verdict]++;
    tally->total++;
}

static struct function_summary *function_of(struct project_file *file,
                                            const struct finding *finding)
{
    const char *name = finding->function ?: "";
    for (unsigned index = file->functions->len; index-- > 0;)
        if (g_str_equal(g_array_index(file->functions, struct function_summary, index).name, name))
            return &g_array_index(file->functions, struct function_summary, index);
    struct function_summary function = {.name = name, .line = finding->place.line};
    g_array_append_val(file->functions, function);
    return &g_array_index(file->functions, struct function_summary, file->functions->len - 1);
}

/* Takes over the text. */
static void note(GHashTable *counts, char *text)
{
    unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(counts, text));
    g_hash_table_insert(counts, text, GUINT_TO_POINTER(before + 1));
}

static int compare_frequencies(const void *left_item, const void *right_item)
{
    const struct frequency *left = left_item, *right = right_item;
    return ORDER(right->count, left->count) ?: strcmp(left->text, right->text);
}

static void clear_frequency(void *element)
{
    g_free(((struct frequency *)element)->text);
}

static GArray *commonest_first(GHashTable *counts)
{
    GArray *frequencies = g_array_new(FALSE, FALSE, sizeof(struct frequency));
    g_array_set_clear_func(frequencies, clear_frequency);
    GHashTableIter cursor;
    void *text = NULL, *number = NULL;
    for (g_hash_table_iter_init(&cursor, counts);
         g_hash_table_iter_next(&cursor, &text, &number);) {
        struct frequency frequency = {g_strdup(text), GPOINTER_TO_UINT(number)};
        g_array_append_val(frequencies, frequency);
    }
    g_array_sort(frequencies, compare_frequencies);
    return frequencies;
}

/* Reasons that differ only in a line or in quoted code are one. */
static char *general_reason(const GRegex *particulars, const char *message)
{
    return g_regex_replace_literal(particulars, message ?: "", -1, 0, "...", 0, NULL);
}

static void count_checks(struct project *project)
{
    g_autoptr(GHashTable) reasons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) particulars =
        g_regex_new("(?<=line )[0-9]+|(?<![a-z])'\\K.*?(?='( |,|$))", G_REGEX_RAW, 0, NULL);
    for (unsigned index = 0; index < project->files->len; index++) {
        struct project_file *file = project->files->pdata[index];
        merge_checks(file);
        FOR_EACH(struct project_check, check, file->checks) {
            const struct finding *finding = check->finding;
            count(&project->tally, finding->verdict);
            count(&file->tally, finding->verdict);
            count(&function_of(file, finding)->tally, finding->verdict);
            if (finding->verdict == VERDICT_UNKNOWN)
                note(reasons, general_reason(particulars, finding->message));
        }
    }
    project->reasons = commonest_first(reasons);
}

static void count_assumptions(struct project *project)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned index = 0; index < project->records->len; index++) {
        const struct record *record = project->records->pdata[index];
        for (unsigned item = 0; item < record->results->assumptions->len; item++)
            note(counts, g_strdup(record->results->assumptions->pdata[item]));
    }
    project->assumptions = commonest_first(counts);
}

static int compare_warnings(const void *left_item, const void *right_item)
{
    const struct warning *left = ((const struct project_warning *)left_item)->warning;
    const struct warning *right = ((const struct project_warning *)right_item)->warning;
    return strcmp(left->path, right->path)
               ?: ORDER(left->place.line, right->place.line)
               ?: ORDER(left->place.column, right->place.column)
               ?: strcmp(left->fingerprint, right->fingerprint);
}

/* Of equal warnings from several units, one that is not accepted stays. */
static void merge_warnings(struct project *project)
{
    GArray *warnings = project->warnings;
    struct project_warning *kept = NULL;
    unsigned length = 0;
    g_array_sort(warnings, compare_warnings);
    FOR_EACH(struct project_warning, item, warnings) {
        if (!kept || compare_warnings(kept, item) != 0)
            kept = &g_array_index(warnings, struct project_warning, length++);
        else if (waiver_applies(item->warning->waiver))
            continue;
        *kept = *item;
    }
    g_array_set_size(warnings, length);
    FOR_EACH(struct project_warning, item, warnings) {
        const struct waiver *waiver = item->warning->waiver;
        project->suppressed_warnings += waiver->suppression != NULL;
        project->known_warnings += waiver->is_known && !waiver->suppression;
        project->new_warnings += !waiver_applies(waiver);
    }
}

static int compare_files(const void *left, const void *right)
{
    return strcmp((*(struct project_file *const *)left)->name,
                  (*(struct project_file *const *)right)->name);
}

void project_sum_up(struct project *project)
{
    for (unsigned index = 0; index < project->records->len; index++)
        add_checks(project, project->records->pdata[index]);
    g_ptr_array_sort(project->files, compare_files);
    count_checks(project);
    count_assumptions(project);
    merge_warnings(project);
}
