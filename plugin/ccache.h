/* ccache repeats a compile's warnings when the preprocessed source is unchanged. Verdicts also
   depend on comments, settings and Vouch's version, so those are added to the text that it hashes.
   It never compiles that text, and no other preprocessing is touched. */
#ifndef VOUCH_PLUGIN_CCACHE_H
#define VOUCH_PLUGIN_CCACHE_H

#include "analysis/options/options.h"
#include "plugin/invocation.h"

struct plugin_name_args;

/* For a run that only preprocesses. The arguments must outlive it. */
void ccache_inform(const plugin_name_args *plugin, const invocation *compile,
                   const struct options *options);

#endif
