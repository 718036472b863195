/* The executor `command:`: one worker for each request, started through the user's launcher. */
#ifndef VOUCH_EXECUTOR_LAUNCHER_H
#define VOUCH_EXECUTOR_LAUNCHER_H

#include "analysis/options/execution.h"

/* The body of the answer, or NULL with a JOB_ERROR. `cpu_seconds` is the analysis's limit. This is
   for a chore's process, which leaves its session so as to end all that the launcher starts. */
GBytes *launcher_ask(const struct execution *execution, GBytes *request, uint32_t cpu_seconds,
                     GError **error);

/* The last line that is not blank, as printable text of a modest length; or NULL. */
char *last_words(const char *errors);

#endif
