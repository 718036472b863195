/* The page is fixed markup, style and script, and the project as JSON. The script builds every
   element from that, as text nodes, so no source or name is ever read as markup. */
#include <string.h>

#include "analysis/results/stored.h"
#include "analysis/system/resource.h"
#include "driver/report/details.h"
#include "driver/report/formats.h"

EMBED(page_style, "driver/report/page/style.css");
EMBED(page_elements, "driver/report/page/elements.js");
EMBED(page_summary, "driver/report/page/summary.js");
EMBED(page_coverage, "driver/report/page/coverage.js");
EMBED(page_panel, "driver/report/page/panel.js");
EMBED(page_source, "driver/report/page/source.js");
EMBED(page_layout, "driver/report/page/layout.js");
EMBED(page_picture, "driver/report/page/picture.js");
EMBED(page_main, "driver/report/page/main.js");

enum {
    /* Once the page is this large, files keep their counts and warnings but lose their source. */
    LARGEST_PAGE = 64 << 20
};

/* In JSON, '<' stands only inside strings, where an escape means the same. */
static void append_data(GString *page, const char *name, const json_t *data)
{
    g_autofree char *text = json_dumps(data, JSON_COMPACT);
    g_string_append_printf(page, "<script type=\"application/json\" id=\"%s\">", name);
    for (const char *rest = text; *rest;) {
        size_t length = strcspn(rest, "<");
        g_string_append_len(page, rest, (gssize)length);
        rest += length;
        if (*rest) {
            g_string_append(page, "\\u003c");
            rest++;
        }
    }
    g_string_append(page, "</script>\n");
}

/* A line that is not UTF-8 is most likely Latin-1. */
static json_t *lines_json(const struct listing *listing)
{
    json_t *lines = json_array();
    FOR_EACH(struct listed_line, line, listing->lines) {
        g_autofree char *converted =
            g_utf8_validate(line->text, -1, NULL)
                ? NULL
                : g_convert(line->text, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
        json_array_append_new(lines, readable_json(converted ?: line->text));
    }
    return lines;
}

static json_t *contracts_json(const struct project_file *file)
{
    json_t *clauses = json_array();
    if (file->record)
        FOR_EACH(struct inferred_clause, clause, file->record->results->contracts) {
            g_autofree char *text = g_strdup_printf("%s %s;", clause->keyword, clause->text);
            json_array_append_new(clauses,
                                  json_pack("{soso}", "function", readable_json(clause->function),
                                            "text", readable_json(text)));
        }
    return clauses;
}

/* Each file is data of its own, which the browser parses only when it is opened. */
static void append_file(GString *page, const struct project *project, unsigned index,
                        GHashTable *details)
{
    const struct project_file *file = project->files->pdata[index];
    json_auto_t *data = file_json(project, file);
    json_object_set_new(data, "lines", lines_json(listings_get(project->listings, file->path)));
    json_object_set_new(data, "contracts", contracts_json(file));
    json_object_update(data, g_hash_table_lookup(details, file));
    g_autofree char *name = g_strdup_printf("file-%u", index);
    append_data(page, name, data);
}

static void append_files(GString *page, const struct project *project, GHashTable *details)
{
    for (int has_violations = 1; has_violations >= 0; has_violations--)
        for (unsigned index = 0; index < project->files->len; index++) {
            const struct project_file *file = project->files->pdata[index];
            if ((file->tally.verdicts[VERDICT_VIOLATED] > 0) == has_violations &&
                page->len < LARGEST_PAGE)
                append_file(page, project, index, details);
        }
}

/* A counterexample may pass through a file that has no check. */
static void add_files_on_paths(struct project *project)
{
    FOR_EACH(struct project_warning, item, project->warnings) {
        const struct finding *finding = item->warning->finding;
        project_file_of(project, item->record, item->warning->place.file);
        if (finding && finding->events)
            FOR_EACH(struct event, event, finding->events)
                project_file_of(project, item->record, event->place.file);
    }
}

static void add_strengths(json_t *summary, const struct project *project, GHashTable *details)
{
    json_t *strengths = json_array();
    unsigned unmeasured = 0;
    for (unsigned index = 0; index < project->files->len; index++) {
        const struct project_file *file = project->files->pdata[index];
        const json_t *coverage = json_object_get(g_hash_table_lookup(details, file), "coverage");
        unmeasured += !coverage && file_is_specified(project, file);
        for (size_t number = 0; number < json_array_size(coverage); number++) {
            const json_t *function = json_array_get(coverage, number);
            json_array_append_new(strengths,
                                  json_pack("{so sO sO sO}", "file", readable_json(file->name),
                                            "name", json_object_get(function, "name"), "line",
                                            json_object_get(function, "line"), "strength",
                                            json_object_get(function, "strength")));
        }
    }
    json_object_set_new(summary, "strengths", strengths);
    json_object_set_new(summary, "unmeasured", json_integer(unmeasured));
}

static void append_summary(GString *page, const struct project *project, GHashTable *details)
{
    json_auto_t *summary = summary_json(project);
    json_t *files = json_array();
    for (unsigned index = 0; index < project->files->len; index++) {
        const struct project_file *file = project->files->pdata[index];
        json_array_append_new(files, json_pack("{so so}", "name", readable_json(file->name),
                                               "counts", tally_json(&file->tally)));
    }
    json_object_set_new(summary, "files", files);
    g_autofree char *title = g_path_get_basename(project->root);
    json_object_set_new(summary, "title", readable_json(title));
    json_object_del(summary, "root");
    add_strengths(summary, project, details);
    append_data(page, "project", summary);
}

char *report_html(struct project *project, const struct options *options)
{
    add_files_on_paths(project);
    g_autoptr(GHashTable) details = details_gather(project, options->detail_seconds);
    GString *page = g_string_new(NULL);
    g_string_printf(page,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                    "<link rel=\"icon\" href=\"data:,\">\n<title>Vouch report</title>\n"
                    "<style>\n%s</style>\n</head>\n<body>\n"
                    "<noscript>This report needs JavaScript. 'vouch report' prints it as text."
                    "</noscript>\n",
                    page_style);
    append_summary(page, project, details);
    append_files(page, project, details);
    g_string_append_printf(page, "<script>\n\"use strict\";\n%s%s%s%s%s%s%s%s</script>\n",
                           page_elements, page_summary, page_coverage, page_panel, page_source,
                           page_layout, page_picture, page_main);
    g_string_append(page, "</body>\n</html>\n");
    return g_string_free(page, FALSE);
}
