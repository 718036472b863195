/* Explanations are made in a child process, so that neither a fault nor a limit costs a verdict. */
#ifndef VOUCH_DRIVER_INQUIRY_H
#define VOUCH_DRIVER_INQUIRY_H

#include "analysis/explain/explain.h"
#include "driver/job.h"

/* The stored unit as a program for analysis/sequent, or NULL. */
struct program *outlined_program(const struct options *options, GBytes *stored_unit,
                                 GError **error);

/* What `ask` gives for that program, or NULL with a JOB_ERROR. It may change the program. */
typedef json_t *(*program_question)(const struct program *program, const void *data);
json_t *ask_in_child(const struct job *job, GBytes *stored_unit, program_question ask,
                     const void *data, GError **error);

/* What explain_checks gives for the unit that the results came from, or NULL with a JOB_ERROR. */
json_t *inquire(const struct job *job, GBytes *stored_unit, const struct results *results,
                const struct inquiry *inquiry, GError **error);

/* Gives the short form to each finding that is printed with it. False if that may not repeat. */
bool inquire_for_notes(const struct job *job, GBytes *stored_unit, struct results *results);

#endif
