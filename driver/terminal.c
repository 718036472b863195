#include "driver/terminal.h"

#include <stdio.h>
#include <string.h>

#include "analysis/results/wording.h"
#include "analysis/triage/warnings.h"

enum {
    MOST_REASONS = 3,
    LONGEST_QUOTED_LINE = 400
};

/* The file whose lines were quoted last is kept, since the next message is likely to be there. */
struct printer {
    const char *file;
    const char *quoted_file;
    char **lines;
};

static const char *source_line(struct printer *printer, const struct place *place)
{
    if (g_strcmp0(printer->quoted_file, place->file) != 0) {
        g_autofree char *text = NULL;
        if (g_file_test(place->file, G_FILE_TEST_IS_REGULAR))
            g_file_get_contents(place->file, &text, NULL, NULL);
        g_strfreev(printer->lines);
        printer->lines = g_strsplit(text ?: "", "\n", -1);
        printer->quoted_file = place->file;
    }
    return place->line <= g_strv_length(printer->lines) ? printer->lines[place->line - 1] : NULL;
}

static void quote(struct printer *printer, const struct place *place)
{
    const char *line = source_line(printer, place);
    if (!line || strlen(line) > LONGEST_QUOTED_LINE || !place->column ||
        place->column > strlen(line))
        return;
    g_autofree char *shown = printable_line(line);
    g_autofree char *before = g_utf8_make_valid(line, place->column - 1);
    fprintf(stderr, "%5u | %s\n      | %*s^\n", place->line, g_strchomp(shown),
            (int)g_utf8_strlen(before, -1), "");
}

static void print_events(const struct message *message)
{
    unsigned number = 0;
    FOR_EACH(struct event, event, message->events) {
        g_autofree char *text = printable_line(event->text);
        fprintf(stderr, "    %*s(%u) ", 2 * (int)MIN(event->depth, 10), "", ++number);
        if (event->place.line && g_strcmp0(event->place.file, message->place.file) != 0)
            fprintf(stderr, "%s, ", event->place.file);
        if (event->place.line)
            fprintf(stderr, "line %u: ", event->place.line);
        fprintf(stderr, "%s\n", text);
    }
}

static void print_message(const struct message *message, void *context)
{
    static const char *const severities[] = {
        [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
    struct printer *printer = context;
    const struct place *place = &message->place;
    bool is_placed = place->file && place->line;
    if (is_placed)
        fprintf(stderr, "%s:%u:%u", place->file, place->line, place->column);
    else
        fputs(printer->file, stderr);
    fprintf(stderr, ": %s: %s\n", severities[message->severity], message->text);
    if (is_placed && message->severity != SEVERITY_NOTE)
        quote(printer, place);
    if (message->events && message->events->len > 1)
        print_events(message);
}

static void print_counts(const char *file, const struct results *results)
{
    static const enum verdict order[] = {VERDICT_PROVED, VERDICT_VIOLATED, VERDICT_CONDITIONAL,
                                         VERDICT_UNKNOWN, VERDICT_NOT_ANALYSED};
    unsigned counts[VERDICT_COUNT] = {0};
    unsigned total = results->findings->len;
    unsigned suppressed = 0, known = 0;
    FOR_EACH(struct finding, finding, results->findings) {
        counts[finding->verdict]++;
        suppressed += finding->waiver.suppression != NULL;
        known += finding->waiver.is_known && !finding->waiver.suppression;
    }
    printf("%s: %u check%s", file, total, total == 1 ? "" : "s");
    const char *separator = ":";
    for (size_t index = 0; index < G_N_ELEMENTS(order); index++) {
        if (!counts[order[index]])
            continue;
        printf("%s %u %s", separator, counts[order[index]], verdict_name(order[index]));
        separator = ",";
    }
    if (suppressed)
        printf("; %u suppressed", suppressed);
    if (known)
        printf("; %u in the baseline", known);
    putchar('\n');
}

/* An unknown verdict is never left without a reason, even when its diagnostics are not shown. */
static void print_reasons(const char *file, const struct results *results)
{
    unsigned open = 0;
    FOR_EACH(struct finding, finding, results->findings) {
        if (finding->verdict != VERDICT_UNKNOWN && finding->verdict != VERDICT_CONDITIONAL)
            continue;
        if (++open > MOST_REASONS)
            continue;
        g_autofree char *reason = printable_line(finding->message);
        printf("  %s at line %u", verdict_name(finding->verdict), finding->place.line);
        if (finding->place.file && !g_str_equal(finding->place.file, file) &&
            *finding->place.file != '<')
            printf(" of %s", finding->place.file);
        printf(": %s\n", reason);
    }
    if (open > MOST_REASONS)
        printf("  and %u more, which --report unproved lists\n", open - MOST_REASONS);
}

static void print_summary(const char *file, const struct results *results,
                          const struct options *options)
{
    enum verdict verdict = results_verdict(results);
    print_counts(file, results);
    if (verdict == VERDICT_UNKNOWN && options->report == REPORT_VIOLATED)
        print_reasons(file, results);
    if (results->incomplete) {
        g_autofree char *reason = printable_line(results->incomplete);
        printf("  incomplete: %s\n", reason);
    }
    if (verdict == VERDICT_PROVED || options->report == REPORT_ALL)
        for (unsigned index = 0; index < results->assumptions->len; index++)
            printf("  assumed: %s\n", (const char *)results->assumptions->pdata[index]);
    fflush(stdout);
}

void terminal_show(const char *file, struct results *results, const struct options *options)
{
    results_waive(results, options, NULL);
    struct printer printer = {.file = file};
    results_tell(results, options, print_message, &printer);
    g_strfreev(printer.lines);
    print_summary(file, results, options);
}
