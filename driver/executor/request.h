/* What a worker is asked and what it answers: the bodies of two frames. */
#ifndef VOUCH_EXECUTOR_REQUEST_H
#define VOUCH_EXECUTOR_REQUEST_H

#include "analysis/sharing/share.h"
#include "driver/job.h"

/* A request holds the unit, the library models for its target, and the options that concern the
   analyses. `ticket` comes back in the answer. Of the share, only the first members are read. */
GBytes *request_pack(const char *ticket, const struct options *options, GBytes *unit,
                     GBytes *library, const struct share *share);

/* Analyses it, and gives the answer. It is for a process that exits straight afterwards. */
GBytes *request_serve(GBytes *request, GError **error);

/* False unless it is an answer with that ticket. Sets `dossier`, or else `problem` to the JOB_ERROR
   with which the analysis ended. */
bool answer_unpack(GBytes *answer, const char *ticket, GBytes **dossier, GError **problem);

#endif
