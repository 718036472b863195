/* A subcommand's words: options and files in any order, then "--" and flags for the compiler. */
#ifndef VOUCH_DRIVER_ARGUMENTS_H
#define VOUCH_DRIVER_ARGUMENTS_H

#include "analysis/options/options.h"

enum exit_status {
    STATUS_YES,
    STATUS_NO,
    STATUS_WRONG_CALL,
    STATUS_UNKNOWN
};

/* The strings belong to the command line. */
struct arguments {
    struct options options;
    GPtrArray *files;
    const char *build_folder; /* after "-p", or NULL */
    char **flags;             /* ends with NULL */
};

/* The options are those for the first file, settings included; options_for_source gives another's.
   Clear `arguments` afterwards, even on failure. */
bool arguments_parse(struct arguments *arguments, enum option_scope scope, char **words,
                     GError **error);
void arguments_clear(struct arguments *arguments);

/* Whether `path` is a regular file that can be read. */
bool require_readable(const char *path, GError **error);

/* Prints the message as an error and returns STATUS_WRONG_CALL. */
G_GNUC_PRINTF(1, 2) enum exit_status refuse_call(const char *format, ...);

#endif
