/* Verifies the program that several files make together. */
#ifndef VOUCH_DRIVER_WHOLE_H
#define VOUCH_DRIVER_WHOLE_H

#include "driver/verdict.h"

/* Joins the units of an array of struct binary, verifies them until cpu_seconds_used() reaches
   `deadline`, and shows the results under that title. */
enum exit_status verify_whole(const GPtrArray *binaries, const char *title,
                              const struct options *options, double deadline);

/* `vouch check -p`. It prints no verdict. */
enum exit_status check_build(const struct arguments *arguments);

#endif
