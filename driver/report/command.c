/* `vouch report`: reads what a build has left, and writes it in one of four forms. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "analysis/triage/baseline.h"
#include "driver/commands.h"
#include "driver/report/formats.h"

#define DEFAULT_PAGE "vouch-report.html"

/* Takes over the value. */
static char *json_text(json_t *json)
{
    g_autofree char *text = json_dumps(json, JSON_INDENT(1));
    json_decref(json);
    return g_strconcat(text, "\n", NULL);
}

static char *render(struct project *project, const struct options *options)
{
    switch (options->report_format) {
    case REPORT_AS_JSON:
        return json_text(report_json(project));
    case REPORT_AS_SARIF:
        return json_text(report_sarif(project));
    case REPORT_AS_HTML:
        return report_html(project, options);
    default:
        return report_text(project, options->by_function);
    }
}

static bool write_stream(FILE *stream, const char *text, GError **error)
{
    if (stream && fputs(text, stream) >= 0 && fclose(stream) == 0)
        return true;
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_IO, g_strerror(errno));
    return false;
}

/* A file is replaced in one step; a link or a device is written through. */
static bool deliver(const char *text, const struct options *options, GError **error)
{
    const char *path = options->output_file;
    if (!path && options->report_format == REPORT_AS_HTML && isatty(STDOUT_FILENO)) {
        path = DEFAULT_PAGE;
        puts("writing " DEFAULT_PAGE);
    }
    if (!path || g_str_equal(path, "-"))
        return write_stream(stdout, text, error);
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)))
        return write_stream(fopen(path, "w"), text, error);
    return g_file_set_contents(path, text, -1, error);
}

static void tell_doubt(const struct project *project)
{
    FOR_EACH(struct gap, gap, project->gaps) {
        if (gap->kind >= GAP_INCOMPLETE && project->records->len)
            continue;
        g_autofree char *name = project_name_of(project, gap->path);
        fprintf(stderr, "vouch: the report is incomplete; build again (%s: %s: %s)\n",
                gap_name(gap->kind), name, gap->reason);
        return;
    }
}

static enum exit_status update_baseline(const struct project *project)
{
    if (project_is_in_doubt(project)) {
        tell_doubt(project);
        return refuse_call("the baseline is left as it is, since warnings may be missing");
    }
    if (!project->baseline_file || project->has_several_baselines)
        return refuse_call("name one file with --baseline FILE, or in .vouch.ini");
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    FOR_EACH(struct project_warning, item, project->warnings)
        if (!item->warning->waiver->suppression)
            g_ptr_array_add(warnings, (void *)item->warning);
    g_autoptr(GError) error = NULL;
    if (!baseline_write(project->baseline_file, warnings, &error))
        return refuse_call("%s", error->message);
    printf("%s: %u warning%s\n", project->baseline_file, warnings->len,
           warnings->len == 1 ? "" : "s");
    return STATUS_YES;
}

static enum exit_status write_report(struct project *project, const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = render(project, options);
    if (!deliver(text, options, &error))
        return refuse_call("cannot write the report: %s", error->message);
    tell_doubt(project);
    if (project->fails_on_new)
        return STATUS_NO;
    return project_is_in_doubt(project) ? STATUS_UNKNOWN : STATUS_YES;
}

enum exit_status command_report(struct arguments *arguments)
{
    const struct options *options = &arguments->options;
    if (arguments->flags[0])
        return refuse_call("'vouch report' takes the compiler's flags from the build");
    if (!arguments->files->len)
        g_ptr_array_add(arguments->files, (char *)".");
    g_autoptr(GError) error = NULL;
    struct project *project = project_load(arguments->files, options, &error);
    if (!project)
        return refuse_call("%s", error->message);
    enum exit_status status =
        options->update_baseline ? update_baseline(project) : write_report(project, options);
    project_free(project);
    return status;
}
