#ifndef VOUCH_REPORT_SUMMING_H
#define VOUCH_REPORT_SUMMING_H

#include "driver/report/project.h"

/* Merges the records' checks and warnings, and fills the files, tallies and frequencies. */
void project_sum_up(struct project *project);

#endif
