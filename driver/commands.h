/* The subcommands of `vouch`. */
#ifndef VOUCH_DRIVER_COMMANDS_H
#define VOUCH_DRIVER_COMMANDS_H

#include "driver/arguments.h"

enum exit_status command_annotate(struct arguments *arguments);
enum exit_status command_extract(struct arguments *arguments);
enum exit_status command_explain(struct arguments *arguments);
enum exit_status command_coverage(struct arguments *arguments);
enum exit_status command_check(struct arguments *arguments);
enum exit_status command_link(struct arguments *arguments);
enum exit_status command_report(struct arguments *arguments);
enum exit_status command_replay(struct arguments *arguments);
enum exit_status command_validate(struct arguments *arguments);

/* What the plugin runs: the file is the source, the flags are the compiler's command line, and the
   results go to standard output. Without either, it serves an executor. */
enum exit_status command_worker(struct arguments *arguments);
/* What it runs first under `embed`, with the folder to record as a second file. The unit goes
   out as assembly. */
enum exit_status command_embedder(struct arguments *arguments);

#endif
