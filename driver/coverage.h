/* The strength of specifications in a build. */
#ifndef VOUCH_DRIVER_COVERAGE_H
#define VOUCH_DRIVER_COVERAGE_H

#include "driver/job.h"

/* Under the option `coverage`, adds a note for each contract. False if that may not repeat. */
bool coverage_add_notes(const struct job *job, GBytes *stored_unit, struct results *results);

#endif
