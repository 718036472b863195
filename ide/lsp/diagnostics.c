/* The diagnostics of a build, with each counterexample's path, and its values as inlay hints. */
#include <string.h>

#include "analysis/results/wording.h"
#include "analysis/triage/warnings.h"
#include "ide/lsp/view.h"

struct collection {
    const struct subject *subject;
    json_t *diagnostics;
};

static json_t *related(const struct subject *subject, const struct place *place, const char *text)
{
    return json_pack("{soso}", "location", subject_location(subject, place), "message",
                     json_line(text));
}

static json_t *path_of(const struct subject *subject, const GArray *events)
{
    json_t *path = json_array();
    FOR_EACH(struct event, event, events) {
        /* Editors may sort these by place. */
        g_autofree char *text =
            g_strdup_printf("(%zu) %s", json_array_size(path) + 1, event->text ?: "...");
        json_array_append_new(path, related(subject, &event->place, text));
    }
    return path;
}

/* A failure in a header is shown where its path last stands in this file. */
static json_t *range_of(const struct subject *subject, const struct message *message)
{
    json_t *range = subject_range(subject, &message->place);
    for (unsigned index = message->events ? message->events->len : 0; !range && index--;)
        range = subject_range(subject, &g_array_index(message->events, struct event, index).place);
    return range ?: range_new(position_new(0, 0), text_line_end(subject->text, 1));
}

/* The notes that explain a warning are further lines of its message. */
static void add_line(json_t *diagnostics, const char *line)
{
    json_t *last = json_array_get(diagnostics, json_array_size(diagnostics) - 1);
    json_object_set_new(last, "message",
                        json_sprintf("%s\n%s", member_text(last, "message"), line));
}

static void add_diagnostic(const struct message *message, void *context)
{
    static const int severities[] = {[SEVERITY_NOTE] = LSP_URGENCY_INFORMATION,
                                     [SEVERITY_WARNING] = LSP_URGENCY_WARNING,
                                     [SEVERITY_ERROR] = LSP_URGENCY_ERROR};
    const struct collection *collection = context;
    const struct subject *subject = collection->subject;
    const char *tag = g_strrstr(message->text, " [");
    g_autoptr(GString) text = g_string_new_len(message->text, tag - message->text);
    if (g_str_equal(tag, " [vouch-explain]")) {
        add_line(collection->diagnostics, text->str);
        return;
    }
    json_auto_t *own_range = subject_range(subject, &message->place);
    json_t *path = message->events ? path_of(subject, message->events) : NULL;
    if (!own_range && message->place.line) {
        g_autofree char *name = g_path_get_basename(message->place.file);
        g_autofree char *where = g_strdup_printf("in %s:%u: ", name, message->place.line);
        path = path ?: json_pack("[o]", related(subject, &message->place, text->str));
        g_string_prepend(text, where);
    }
    tag += strlen(" [");
    json_array_append_new(collection->diagnostics,
                          json_pack("{so si ss ss% so so*}", "range", range_of(subject, message),
                                    "severity", severities[message->severity], "source", "vouch",
                                    "code", tag, strcspn(tag, "]"), "message", json_line(text->str),
                                    "relatedInformation", path));
}

json_t *view_diagnostics(const struct subject *subject, const struct results *results)
{
    struct collection collection = {subject, json_array()};
    results_tell(results, subject->options, add_diagnostic, &collection);
    return collection.diagnostics;
}

/* The value that the event tells of, as briefly as it can be said; or NULL. */
static char *value_of(const struct event *event)
{
    static const char *const shapes[][2] = {
        {"'([^']+)' (?:is|is uninitialised and holds) (\\S+)$", "\\1 = \\2"},
        {"^'([^']+)' returns (\\S+)$", "\\1() = \\2"},
        {"^calling '([^']+)' with (.+)$", "\\1(\\2)"},
        {"^returning (\\S+) from ", "returns \\1"}};
    if (event->kind != EVENT_INPUT && event->kind != EVENT_CALL && event->kind != EVENT_RETURN)
        return NULL;
    g_autofree char *text = printable_line(event->text);
    for (size_t index = 0; index < G_N_ELEMENTS(shapes); index++) {
        g_autoptr(GRegex) regex = g_regex_new(shapes[index][0], 0, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(regex, text, 0, &match))
            return g_match_info_expand_references(match, shapes[index][1], NULL);
    }
    return event->kind == EVENT_INPUT ? g_steal_pointer(&text) : NULL;
}

/* The values that the path has on each line of this file, by the line's number. */
static json_t *values_by_line(const struct subject *subject, const GArray *events)
{
    json_t *lines = json_object();
    FOR_EACH(struct event, event, events) {
        uint32_t line = source_physical_line(subject->text->source, &event->place, NULL);
        g_autofree char *value = line ? value_of(event) : NULL;
        g_autofree char *key = g_strdup_printf("%u", line);
        if (value && !json_object_get(lines, key))
            json_object_set_new(lines, key, json_array());
        if (value)
            json_array_append_new(json_object_get(lines, key), json_string(value));
    }
    return lines;
}

/* A loop may pass a line very often. The last values are those that lead to the failure. */
static void append_values(GString *label, const json_t *values)
{
    const size_t most = 6;
    size_t first = json_array_size(values) > most ? json_array_size(values) - most : 0;
    g_string_append(label, first ? "..." : "");
    for (size_t index = first; index < json_array_size(values); index++)
        g_string_append_printf(label, "%s%s", index ? ", " : "",
                               json_string_value(json_array_get(values, index)));
}

static void add_hints(json_t *hints, const struct subject *subject, const struct finding *finding,
                      bool is_alone)
{
    json_auto_t *lines = values_by_line(subject, finding->events);
    const char *line = NULL;
    json_t *values = NULL;
    json_object_foreach(lines, line, values) {
        g_autoptr(GString) label = g_string_new(NULL);
        append_values(label, values);
        if (!is_alone)
            g_string_append_printf(label, " (for line %u)", finding->place.line);
        json_t *end = text_line_end(subject->text, (uint32_t)g_ascii_strtoull(line, NULL, 10));
        json_array_append_new(hints, json_pack("{sosssosb}", "position", end, "label", label->str,
                                               "tooltip", json_line(finding->message),
                                               "paddingLeft", true));
    }
}

static bool shows_path(const struct finding *finding)
{
    return finding->verdict == VERDICT_VIOLATED && finding->events &&
           !waiver_applies(&finding->waiver);
}

json_t *view_hints(const struct subject *subject, const struct results *results)
{
    json_t *hints = json_array();
    unsigned count = 0;
    FOR_EACH(struct finding, finding, results->findings)
        count += shows_path(finding);
    FOR_EACH(struct finding, finding, results->findings)
        if (shows_path(finding))
            add_hints(hints, subject, finding, count == 1);
    return hints;
}
