/* The forms of the report. The caller frees what each returns. */
#ifndef VOUCH_REPORT_FORMATS_H
#define VOUCH_REPORT_FORMATS_H

#include <jansson.h>

#include "driver/report/project.h"

char *report_text(const struct project *project, bool by_function);

/* docs/formats.md describes it. */
json_t *report_json(const struct project *project);
/* Its parts: all but the files, one file, and the counts by verdict. */
json_t *summary_json(const struct project *project);
json_t *file_json(const struct project *project, const struct project_file *file);
json_t *tally_json(const struct tally *tally);

/* SARIF 2.1.0. */
json_t *report_sarif(const struct project *project);

/* One page that needs no other file. The details that take analysis get `options->detail_seconds`
   in all. */
char *report_html(struct project *project, const struct options *options);

#endif
