/* The strength of specifications in a build. */
#ifndef VOUCH_DRIVER_COVERAGE_H
#define VOUCH_DRIVER_COVERAGE_H

#include <jansson.h>

#include "driver/job.h"

/* Under the option `coverage`, adds a note for each contract. False if that may not repeat. */
bool coverage_add_notes(const struct job *job, GBytes *stored_unit, struct results *results);

/* For an editor or a page: the `functions` of docs/coverage.md that have a contract and a strength,
   with advice. NULL with a JOB_ERROR. */
json_t *coverage_of_contracts(const struct job *job, GBytes *stored_unit,
                              const struct results *results, GError **error);

#endif
