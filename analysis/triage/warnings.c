#include "analysis/triage/warnings.h"

#include <string.h>

#include "analysis/results/wording.h"
#include "analysis/triage/baseline.h"
#include "analysis/triage/suppression.h"

struct collector {
    struct listings *listings;
    GArray *warnings;
    GHashTable *occurrences; /* from what a fingerprint hashes, to a count */
};

static void clear_warning(void *element)
{
    g_free(((struct warning *)element)->path);
}

/* Stored baselines depend on every byte of this. */
static void take_fingerprint(struct collector *collector, struct warning *warning, const char *code)
{
    bool is_unproved = warning->finding && warning->finding->verdict != VERDICT_VIOLATED;
    g_autofree char *name = g_path_get_basename(warning->place.file ?: "");
    char *key = g_strjoin("\n", warning->tag, is_unproved ? "unproved" : "violated", name,
                          warning->function ?: "", code, NULL);
    unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(collector->occurrences, key));
    g_autofree char *counted = g_strdup_printf("%s\n%u", key, before);
    g_hash_table_insert(collector->occurrences, key, GUINT_TO_POINTER(before + 1));
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, counted, -1);
    g_strlcpy(warning->fingerprint, hash, sizeof warning->fingerprint);
}

/* A suppression at the first line of a statement covers all of it. */
static char *find_suppression(const struct listing *listing, struct warning *warning)
{
    char *reason =
        suppression_reason(listing, warning->place.line, warning->tag, &warning->reasonless_line);
    const struct finding *finding = warning->finding;
    if (reason || !finding || g_strcmp0(finding->statement.file, finding->place.file) != 0)
        return reason;
    return suppression_reason(listing, finding->statement.line, warning->tag,
                              &warning->reasonless_line);
}

static void collect(struct collector *collector, struct warning warning)
{
    const struct listing *listing = listings_get(collector->listings, warning.place.file);
    warning.path = listings_path(collector->listings, warning.place.file);
    g_free(warning.waiver->suppression);
    *warning.waiver = (struct waiver){.suppression = find_suppression(listing, &warning)};
    take_fingerprint(collector, &warning, listing_line(listing, warning.place.line).code);
    g_array_append_val(collector->warnings, warning);
}

GArray *warnings_of(struct results *results, enum report report, struct listings *listings)
{
    g_autoptr(GHashTable) occurrences =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct collector collector = {listings, g_array_new(FALSE, FALSE, sizeof(struct warning)),
                                  occurrences};
    g_array_set_clear_func(collector.warnings, clear_warning);
    FOR_EACH(struct finding, finding, results->findings)
        if (finding->verdict == VERDICT_VIOLATED ||
            (report == REPORT_UNPROVED && finding->verdict != VERDICT_PROVED))
            collect(&collector, (struct warning){.finding = finding,
                                                 .waiver = &finding->waiver,
                                                 .place = finding->place,
                                                 .tag = check_tag(finding->kind),
                                                 .function = finding->function,
                                                 .message = finding->message});
    FOR_EACH(struct remark, remark, results->remarks)
        if (remark->is_warning)
            collect(&collector, (struct warning){.waiver = &remark->waiver,
                                                 .place = remark->place,
                                                 .tag = remark->tag ?: "vouch-unit",
                                                 .message = remark->text});
    return collector.warnings;
}

static void note_missing_reason(struct results *results, const struct warning *warning)
{
    struct remark remark = {
        .place = {g_strdup(warning->place.file), warning->reasonless_line, 1},
        .tag = g_strdup("vouch-suppression"),
        .text = g_strdup_printf("a suppression needs a reason, as in '" SUPPRESSION_MARK
                                " %s: the caller rules it out'",
                                warning->tag + strcspn(warning->tag, "-") + 1)};
    g_array_append_val(results->remarks, remark);
}

void results_waive(struct results *results, const struct options *options,
                   struct listings *listings)
{
    struct listings *own = listings ? NULL : listings_new(NULL);
    g_autoptr(GArray) warnings = warnings_of(results, options->report, listings ?: own);
    g_clear_pointer(&own, listings_free);
    g_autoptr(GError) problem = NULL;
    struct baseline *baseline = warnings->len && options->baseline_file
                                    ? baseline_read(options->baseline_file, &problem)
                                    : NULL;
    if (baseline)
        baseline_mark(baseline, warnings);
    g_clear_pointer(&baseline, baseline_free);

    /* A new remark moves the others, so those that warnings point to are dealt with first. */
    FOR_EACH(struct warning, warning, warnings)
        if (waiver_applies(warning->waiver))
            warning->reasonless_line = 0;
    FOR_EACH(struct warning, warning, warnings)
        if (warning->reasonless_line)
            note_missing_reason(results, warning);
    if (problem)
        results_add_note(results, "vouch-baseline", "every warning counts as new: %s",
                         problem->message);
}
