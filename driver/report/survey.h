/* Finds a build's records, and sorts out those that cannot be used. */
#ifndef VOUCH_REPORT_SURVEY_H
#define VOUCH_REPORT_SURVEY_H

#include "driver/report/project.h"

/* Fills the project's records, gaps and root. */
bool survey_build(struct project *project, const GPtrArray *paths, GError **error);

#endif
