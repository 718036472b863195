/* The shadow compile: a second run of cc1 whose only output is the unit. */
#ifndef VOUCH_SHADOW_SHADOW_H
#define VOUCH_SHADOW_SHADOW_H

/* Called from plugin_init, in the C compiler only. The compile then writes its unit to `unit_path`
   and exits with status 0 before any code is generated; on an error in the source it writes nothing
   and fails as usual. With `keep_asserts`, the asserts that NDEBUG removes are compiled all the
   same. A launcher retries without it when that fails. `list_path` is optional, and receives the
   names of the files that were read, each with its terminating zero. */
void shadow_start(const char *plugin_name, const char *unit_path, bool keep_asserts,
                  bool prints_trace, const char *list_path);

#endif
