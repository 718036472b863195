/* A trace says which way the preprocessor went: the files that it entered, and the lines that it
   did not skip. Two compiles with one command, equal files and equal traces see the same program,
   whatever their search paths and __has_include found. */
#ifndef VOUCH_PLUGIN_COMPILER_TRACE_H
#define VOUCH_PLUGIN_COMPILER_TRACE_H

#include <glib.h>

/* Just before parsing. */
void trace_start();

/* From here on, a macro that tells the time voids the trace. It also swallows -Wdate-time. */
void trace_watch_time();

/* The names that positions have, as interned strings. A #line may give one that is no file. */
GPtrArray *trace_files();

/* Once, after parsing. A digest, or "" for a void trace. */
const char *trace_finish();

#endif
