#include <string.h>

#include "analysis/results/wording.h"
#include "driver/report/formats.h"

enum {
    MOST_REASONS = 8,
    MOST_GAPS_OF_A_KIND = 10,
    NUMBER_WIDTH = 6
};

static void append_line(GString *out, const char *text)
{
    g_autofree char *line = printable_line(text);
    g_string_append_printf(out, "%s\n", line);
}

static int width_of(enum verdict verdict)
{
    return MAX((int)strlen(verdict_name(verdict)), NUMBER_WIDTH);
}

static void append_row(GString *out, const struct tally *tally, int indent, const char *name)
{
    for (size_t index = 0; index < VERDICT_COUNT; index++) {
        enum verdict verdict = shown_verdicts[index];
        g_string_append_printf(out, "%*u  ", width_of(verdict), tally->verdicts[verdict]);
    }
    g_string_append_printf(out, "%*s", indent, "");
    append_line(out, name);
}

static void append_table(GString *out, const struct project *project, bool by_function)
{
    for (size_t index = 0; index < VERDICT_COUNT; index++)
        g_string_append_printf(out, "%*s  ", NUMBER_WIDTH, verdict_name(shown_verdicts[index]));
    append_line(out, by_function ? "file, function" : "file");
    for (unsigned index = 0; index < project->files->len; index++) {
        const struct project_file *file = project->files->pdata[index];
        append_row(out, &file->tally, 0, file->name);
        if (by_function)
            FOR_EACH(struct function_summary, function, file->functions)
                append_row(out, &function->tally, 4, function->name);
    }
}

static void append_frequencies(GString *out, const char *heading, const GArray *frequencies,
                               unsigned most)
{
    if (frequencies->len)
        g_string_append_printf(out, "\n%s\n", heading);
    unsigned rest = 0;
    for (unsigned index = 0; index < frequencies->len; index++) {
        const struct frequency *frequency = &g_array_index(frequencies, struct frequency, index);
        if (index >= most) {
            rest += frequency->count;
            continue;
        }
        g_string_append_printf(out, "%*u  ", NUMBER_WIDTH, frequency->count);
        append_line(out, frequency->text);
    }
    if (rest)
        g_string_append_printf(out, "%*u  other reasons\n", NUMBER_WIDTH, rest);
}

static void append_warning(GString *out, const struct project *project,
                           const struct warning *warning)
{
    g_autofree char *name = project_name_of(project, warning->path);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s:%u:%u: ", name, warning->place.line, warning->place.column);
    if (waiver_applies(warning->waiver))
        g_string_append(line, warning->waiver->suppression ? "note: suppressed: "
                                                           : "note: in the baseline: ");
    else
        g_string_append(line, "warning: ");
    if (warning->finding && warning->finding->verdict != VERDICT_VIOLATED)
        g_string_append_printf(line, "%s: ", verdict_name(warning->finding->verdict));
    g_string_append(line, warning->message ?: "");
    if (warning->waiver->suppression)
        g_string_append_printf(line, " (%s)", warning->waiver->suppression);
    g_string_append_printf(line, " [%s]", warning->tag);
    append_line(out, line->str);
}

/* The new ones come last, where they are seen. */
static void append_warnings(GString *out, const struct project *project)
{
    if (project->warnings->len)
        g_string_append_c(out, '\n');
    for (int accepted = 1; accepted >= 0; accepted--)
        FOR_EACH(struct project_warning, item, project->warnings)
            if (waiver_applies(item->warning->waiver) == accepted)
                append_warning(out, project, item->warning);
}

static void append_gaps(GString *out, const struct project *project)
{
    if (project->gaps->len)
        g_string_append(out, "\nNot covered:\n");
    for (enum gap_kind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        unsigned count = 0;
        FOR_EACH(struct gap, gap, project->gaps) {
            if (gap->kind != kind || ++count > MOST_GAPS_OF_A_KIND)
                continue;
            g_autofree char *name = project_name_of(project, gap->path);
            g_autofree char *line =
                g_strdup_printf("  %s: %s: %s", gap_name(kind), name, gap->reason);
            append_line(out, line);
        }
        if (count > MOST_GAPS_OF_A_KIND)
            g_string_append_printf(out, "  %s: %u more, which --json lists\n", gap_name(kind),
                                   count - MOST_GAPS_OF_A_KIND);
    }
}

static void append_totals(GString *out, const struct project *project)
{
    const struct tally *tally = &project->tally;
    g_string_append_printf(out, "\n%u check%s in %u file%s", tally->total,
                           tally->total == 1 ? "" : "s", project->files->len,
                           project->files->len == 1 ? "" : "s");
    const char *separator = ":";
    for (size_t index = 0; index < VERDICT_COUNT; index++) {
        unsigned count = tally->verdicts[shown_verdicts[index]];
        if (!count)
            continue;
        g_string_append_printf(out, "%s %u %s", separator, count,
                               verdict_name(shown_verdicts[index]));
        /* Rounded down, so that 100% means all. */
        unsigned share = (unsigned)(100ULL * count / tally->total);
        if (share)
            g_string_append_printf(out, " (%u%%)", share);
        separator = ",";
    }
    g_string_append_printf(out, "\nwarnings: %u new, %u in the baseline, %u suppressed\n",
                           project->new_warnings, project->known_warnings,
                           project->suppressed_warnings);
}

char *report_text(const struct project *project, bool by_function)
{
    GString *out = g_string_new(NULL);
    append_table(out, project, by_function);
    append_frequencies(out, "Checks that are unknown, by reason:", project->reasons, MOST_REASONS);
    append_frequencies(out, "Compiles whose proofs assume:", project->assumptions, G_MAXUINT);
    append_gaps(out, project);
    append_warnings(out, project);
    append_totals(out, project);
    return g_string_free(out, FALSE);
}
