/* What the page shows beyond a build's results, and so has to work out: pictures, verification
   conditions and coverage. */
#ifndef VOUCH_REPORT_DETAILS_H
#define VOUCH_REPORT_DETAILS_H

#include <jansson.h>

#include "driver/report/project.h"

/* Gives each file's details as an object, in a table from struct project_file. Work stops after
   `seconds` of CPU time; cheap details and those of warnings come first. */
GHashTable *details_gather(struct project *project, uint32_t seconds);

/* Whether it was compiled, and has ACSL or checks of a header's contracts. */
bool file_is_specified(const struct project *project, const struct project_file *file);

#endif
