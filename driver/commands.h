/* The subcommands of `vouch`. */
#ifndef VOUCH_DRIVER_COMMANDS_H
#define VOUCH_DRIVER_COMMANDS_H

#include "driver/arguments.h"

enum exit_status command_annotate(struct arguments *arguments);
enum exit_status command_extract(struct arguments *arguments);
enum exit_status command_check(struct arguments *arguments);
enum exit_status command_replay(struct arguments *arguments);
enum exit_status command_validate(struct arguments *arguments);

/* What the plugin runs: the file is the source, the flags are the compiler's command line, and the
   results go to standard output as JSON. */
enum exit_status command_worker(struct arguments *arguments);

#endif
