/* The nearest .vouch.ini: options for the files that its sections' patterns match.
   docs/options.md describes the file. */
#ifndef VOUCH_OPTIONS_SETTINGS_H
#define VOUCH_OPTIONS_SETTINGS_H

#include "analysis/options/options.h"

G_BEGIN_DECLS

#define SETTINGS_NAME ".vouch.ini"

/* The settings file in the folder of `source`, or the nearest above; or NULL. `source` need not
   exist, and may be a folder. The caller frees the path. */
char *settings_find(const char *source);

/* Sets `options` to those for `source`: the defaults, then the settings file, then whatever
   options_set has set in `given`. Members of `given` that were assigned directly are not carried
   over. Clear `options` afterwards, even on failure. */
bool options_for_source(struct options *options, const struct options *given, const char *source,
                        GError **error);

/* The same in place. On failure, `options` stays as it was. */
bool options_configure(struct options *options, const char *source, GError **error);

/* Whether options_set has set that key. What a settings file says does not count. */
bool options_were_given(const struct options *options, const char *key);

G_END_DECLS

#endif
