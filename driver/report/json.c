#include "analysis/results/stored.h"
#include "analysis/results/wording.h"
#include "analysis/system/paths.h"
#include "analysis/version.h"
#include "driver/report/formats.h"

enum {
    REPORT_VERSION = 1
};

json_t *tally_json(const struct tally *tally)
{
    json_t *counts = json_object();
    for (size_t index = 0; index < VERDICT_COUNT; index++)
        json_object_set_new(counts, verdict_name(shown_verdicts[index]),
                            json_integer(tally->verdicts[shown_verdicts[index]]));
    return counts;
}

static json_t *name_json(const struct project *project, const char *path)
{
    g_autofree char *name = project_name_of(project, path);
    return readable_json(name);
}

static json_t *events_json(const struct project *project, const struct record *record,
                           const struct finding *finding)
{
    if (!finding->events)
        return NULL;
    json_t *events = json_array();
    const struct place *place = &finding->place;
    FOR_EACH(struct event, event, finding->events) {
        if (event->place.line)
            place = &event->place;
        g_autofree char *path = path_resolve(place->file ?: record->source, record->folder);
        json_array_append_new(
            events, json_pack("{so sIsI so* sI so*}", "file", name_json(project, path), "line",
                              (json_int_t)place->line, "column", (json_int_t)place->column,
                              "function", readable_json(event->function), "depth",
                              (json_int_t)event->depth, "text", readable_json(event->text)));
    }
    return events;
}

static json_t *check_json(const struct project *project, const struct project_check *check)
{
    const struct finding *finding = check->finding;
    const struct waiver *waiver = &finding->waiver;
    return json_pack("{sIsI so* ss ss so* so* so* ss* so* so* so*}", "line",
                     (json_int_t)finding->place.line, "column", (json_int_t)finding->place.column,
                     "function", readable_json(finding->function), "tag", check_tag(finding->kind),
                     "verdict", verdict_name(finding->verdict), "message",
                     readable_json(finding->message), "engine", readable_json(finding->engine),
                     "invariant", readable_json(finding->invariant), "state",
                     waiver_applies(waiver) ? waiver_name(waiver) : NULL, "reason",
                     readable_json(waiver->suppression), "entry", readable_json(finding->entry),
                     "events", events_json(project, check->record, finding));
}

/* Those of other files hold only for the calls that this unit makes, so they are left out. */
static json_t *invariants_json(const struct project_file *file)
{
    json_t *invariants = json_array();
    if (!file->record)
        return invariants;
    FOR_EACH(struct loop_invariant, invariant, file->record->results->invariants)
        if (g_strcmp0(invariant->place.file, file->record->source) == 0)
            json_array_append_new(
                invariants, json_pack("{sI so* so*}", "line", (json_int_t)invariant->place.line,
                                      "function", readable_json(invariant->function), "expression",
                                      readable_json(invariant->expression)));
    return invariants;
}

json_t *file_json(const struct project *project, const struct project_file *file)
{
    json_t *functions = json_array();
    FOR_EACH(struct function_summary, function, file->functions)
        json_array_append_new(functions,
                              json_pack("{so sI so}", "name", readable_json(function->name), "line",
                                        (json_int_t)function->line, "counts",
                                        tally_json(&function->tally)));
    json_t *checks = json_array();
    FOR_EACH(struct project_check, check, file->checks)
        json_array_append_new(checks, check_json(project, check));
    return json_pack("{so so so so so}", "name", readable_json(file->name), "counts",
                     tally_json(&file->tally), "functions", functions, "invariants",
                     invariants_json(file), "checks", checks);
}

static json_t *warnings_json(const struct project *project)
{
    json_t *warnings = json_array();
    FOR_EACH(struct project_warning, item, project->warnings) {
        const struct warning *warning = item->warning;
        json_array_append_new(
            warnings,
            json_pack(
                "{so sIsI so* so ss* so* ss so* ss}", "file", name_json(project, warning->path),
                "line", (json_int_t)warning->place.line, "column",
                (json_int_t)warning->place.column, "function", readable_json(warning->function),
                "tag", readable_json(warning->tag), "verdict",
                warning->finding ? verdict_name(warning->finding->verdict) : NULL, "message",
                readable_json(warning->message), "state", waiver_name(warning->waiver), "reason",
                readable_json(warning->waiver->suppression), "fingerprint", warning->fingerprint));
    }
    return warnings;
}

static json_t *frequencies_json(const GArray *frequencies)
{
    json_t *array = json_array();
    FOR_EACH(struct frequency, frequency, frequencies)
        json_array_append_new(array, json_pack("{so sI}", "text", readable_json(frequency->text),
                                               "count", (json_int_t)frequency->count));
    return array;
}

static json_t *gaps_json(const struct project *project)
{
    json_t *gaps = json_array();
    FOR_EACH(struct gap, gap, project->gaps)
        json_array_append_new(gaps, json_pack("{ss so so}", "kind", gap_name(gap->kind), "file",
                                              name_json(project, gap->path), "reason",
                                              readable_json(gap->reason)));
    return gaps;
}

json_t *summary_json(const struct project *project)
{
    return json_pack("{ss si ss so so so so so so}", "format", "vouch-report", "version",
                     REPORT_VERSION, "vouch", VOUCH_VERSION, "root", readable_json(project->root),
                     "counts", tally_json(&project->tally), "warnings", warnings_json(project),
                     "reasons", frequencies_json(project->reasons), "assumptions",
                     frequencies_json(project->assumptions), "gaps", gaps_json(project));
}

json_t *report_json(const struct project *project)
{
    json_t *files = json_array();
    for (unsigned index = 0; index < project->files->len; index++)
        json_array_append_new(files, file_json(project, project->files->pdata[index]));
    json_t *report = summary_json(project);
    json_object_set_new(report, "files", files);
    return report;
}
