/* The warnings as one run. Proofs are not results; their counts are the run's properties. */
#include <string.h>

#include "analysis/results/stored.h"
#include "analysis/results/wording.h"
#include "analysis/system/paths.h"
#include "analysis/version.h"
#include "driver/report/formats.h"

#define ROOT_NAME "%SRCROOT%"

static const struct {
    const char *tag, *text;
} descriptions[] = {
    {"vouch-acsl", "An ACSL clause does not hold"},
    {"vouch-array-length", "A variable-length array has no positive length"},
    {"vouch-assert", "An assertion fails"},
    {"vouch-bounds", "An access is outside its array"},
    {"vouch-cleanup", "Memory is still allocated at the end"},
    {"vouch-deref", "A null, dangling or out-of-bounds pointer is dereferenced"},
    {"vouch-div-by-zero", "An integer is divided by zero"},
    {"vouch-float-conversion", "A floating-point value does not fit its integer type"},
    {"vouch-free", "Memory is freed twice, or was never allocated"},
    {"vouch-leak", "Allocated memory becomes unreachable"},
    {"vouch-nonnull", "A null pointer is passed where none is allowed"},
    {"vouch-overflow", "Signed arithmetic overflows"},
    {"vouch-overlap", "The source and the destination of a copy overlap"},
    {"vouch-pointer-compare", "Pointers into different objects are ordered or subtracted"},
    {"vouch-shift", "A shift is undefined"},
    {"vouch-uninitialised", "A value is read before it is written"},
    {"vouch-unreach-call", "The error function is called"},
    {"vouch-unreach-label", "The error label is reached"},
    {"vouch-unreachable", "Code that is declared unreachable is reached"},
    {"vouch-vacuous", "A proof rests on contradictory assumptions"},
};

/* SARIF reads "[text](target)" as a link, and braces as placeholders only beside arguments. */
static json_t *message_of(const char *text)
{
    g_autoptr(GString) plain = g_string_new(text ?: "");
    g_string_replace(plain, "](", "] (", 0);
    return json_pack("{so}", "text", readable_json(plain->str));
}

static size_t rule_index(json_t *rules, const char *tag)
{
    size_t index = 0;
    for (; index < json_array_size(rules); index++)
        if (g_strcmp0(json_string_value(json_object_get(json_array_get(rules, index), "id")),
                      tag) == 0)
            return index;
    const char *description = "Vouch has a remark on the source";
    for (size_t row = 0; row < G_N_ELEMENTS(descriptions); row++)
        if (g_str_equal(descriptions[row].tag, tag))
            description = descriptions[row].text;
    json_array_append_new(
        rules, json_pack("{ss so}", "id", tag, "shortDescription", message_of(description)));
    return index;
}

static json_t *artifact_of(const struct project *project, const char *path)
{
    bool is_inside = path_is_inside(path, project->root);
    g_autofree char *name = project_name_of(project, path);
    g_autofree char *escaped = g_uri_escape_string(name, "/", FALSE);
    g_autofree char *uri = g_strconcat(is_inside ? "" : "file://", escaped, NULL);
    return json_pack("{ss ss*}", "uri", uri, "uriBaseId", is_inside ? ROOT_NAME : NULL);
}

static json_t *region_of(const struct project *project, const char *path, const struct place *place)
{
    if (!place->line)
        return NULL;
    const char *text = listing_line(listings_get(project->listings, path), place->line).text;
    size_t bytes = MIN(MAX(place->column, 1) - 1, strlen(text));
    g_autofree char *before = g_utf8_make_valid(text, (gssize)bytes);
    return json_pack("{sI sI}", "startLine", (json_int_t)place->line, "startColumn",
                     (json_int_t)g_utf8_strlen(before, -1) + 1);
}

static json_t *location_of(const struct project *project, const struct record *record,
                           const struct place *place, const char *function)
{
    g_autofree char *path = path_resolve(place->file ?: record->source, record->folder);
    json_t *logical = function && *function ? json_pack("[{so ss}]", "name",
                                                        readable_json(function), "kind", "function")
                                            : NULL;
    return json_pack("{s{so so*} so*}", "physicalLocation", "artifactLocation",
                     artifact_of(project, path), "region", region_of(project, path, place),
                     "logicalLocations", logical);
}

static json_t *kinds_of(enum event_kind kind)
{
    static const char *const kinds[EVENT_KIND_COUNT] = {
        [EVENT_ENTRY] = "enter",   [EVENT_INPUT] = "value",   [EVENT_BRANCH] = "branch",
        [EVENT_CALL] = "call",     [EVENT_RETURN] = "return", [EVENT_MEMORY] = "memory",
        [EVENT_FAILURE] = "danger"};
    return kinds[kind] ? json_pack("[s]", kinds[kind]) : NULL;
}

static json_t *code_flows_of(const struct project *project, const struct project_warning *item)
{
    const struct finding *finding = item->warning->finding;
    if (!finding || finding->verdict != VERDICT_VIOLATED || !finding->events ||
        !finding->events->len)
        return NULL;
    json_t *steps = json_array();
    const struct place *place = &finding->place;
    FOR_EACH(struct event, event, finding->events) {
        if (event->place.line)
            place = &event->place;
        json_t *location = location_of(project, item->record, place, event->function);
        json_object_set_new(location, "message", message_of(event->text));
        json_array_append_new(steps, json_pack("{so so* sI sI}", "location", location, "kinds",
                                               kinds_of(event->kind), "nestingLevel",
                                               (json_int_t)event->depth, "executionOrder",
                                               (json_int_t)json_array_size(steps) + 1));
    }
    return json_pack("[{s[{so}]}]", "threadFlows", "locations", steps);
}

static json_t *suppressions_of(const struct waiver *waiver)
{
    return waiver->suppression ? json_pack("[{ss so}]", "kind", "inSource", "justification",
                                           readable_json(waiver->suppression))
                               : json_array();
}

static json_t *result_of(const struct project *project, const struct project_warning *item,
                         json_t *rules)
{
    const struct warning *warning = item->warning;
    bool is_unproved = warning->finding && warning->finding->verdict != VERDICT_VIOLATED;
    g_autofree char *text = is_unproved ? g_strconcat(verdict_name(warning->finding->verdict), ": ",
                                                      warning->message, NULL)
                                        : g_strdup(warning->message);
    const char *state = warning->waiver->is_known ? "unchanged" : "new";
    return json_pack("{ss sI ss so s[o] s{ss} so* so ss*}", "ruleId", warning->tag, "ruleIndex",
                     (json_int_t)rule_index(rules, warning->tag), "level",
                     is_unproved ? "note" : "warning", "message", message_of(text), "locations",
                     location_of(project, item->record, &warning->place, warning->function),
                     "partialFingerprints", "vouch/v1", warning->fingerprint, "codeFlows",
                     code_flows_of(project, item), "suppressions", suppressions_of(warning->waiver),
                     "baselineState", project->baseline_file ? state : NULL);
}

static json_t *invocation_of(const struct project *project)
{
    json_t *notifications = json_array();
    FOR_EACH(struct gap, gap, project->gaps) {
        g_autofree char *text = g_strconcat(gap_name(gap->kind), ": ", gap->reason, NULL);
        json_array_append_new(notifications,
                              json_pack("{ss so s[{s{so}}]}", "level",
                                        gap->kind < GAP_INCOMPLETE ? "error" : "note", "message",
                                        message_of(text), "locations", "physicalLocation",
                                        "artifactLocation", artifact_of(project, gap->path)));
    }
    return json_pack("{sb so}", "executionSuccessful", !project_is_in_doubt(project),
                     "toolExecutionNotifications", notifications);
}

json_t *report_sarif(const struct project *project)
{
    json_t *rules = json_array();
    json_t *results = json_array();
    FOR_EACH(struct project_warning, item, project->warnings)
        json_array_append_new(results, result_of(project, item, rules));
    g_autofree char *escaped = g_uri_escape_string(project->root, "/", FALSE);
    g_autofree char *root = g_strconcat("file://", escaped, escaped[1] ? "/" : "", NULL);
    json_t *run =
        json_pack("{s{s{ss ss so}} s[o] s{s{ss}} ss so s{so}}", "tool", "driver", "name", "Vouch",
                  "version", VOUCH_VERSION, "rules", rules, "invocations", invocation_of(project),
                  "originalUriBaseIds", ROOT_NAME, "uri", root, "columnKind", "unicodeCodePoints",
                  "results", results, "properties", "checks", tally_json(&project->tally));
    return json_pack("{ss ss s[o]}", "$schema",
                     "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                     "sarif-schema-2.1.0.json",
                     "version", "2.1.0", "runs", run);
}
