/* The plugin's entry point. One shared object plays two parts: in the user's compile it is the
   parent, which changes nothing and prints the results; in the second compile that the worker
   starts it is the shadow, which writes the unit. */
#include "plugin/parent.h"
#include "plugin/shadow/shadow.h"

#include "gcc-plugin.h"
#include "plugin-version.h"
#include "tree.h"
#include "diagnostic.h"
#include "langhooks.h"

#include "analysis/version.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int plugin_is_GPL_compatible;

static const plugin_argument *find_argument(const plugin_name_args *plugin, const char *key)
{
    for (int index = 0; index < plugin->argc; index++)
        if (strcmp(plugin->argv[index].key, key) == 0)
            return &plugin->argv[index];
    return NULL;
}

/* GCC's own test also compares configure arguments, which differ between builds of one release. */
static bool is_same_release(const plugin_gcc_version *running)
{
    return strcmp(running->basever, gcc_version.basever) == 0 &&
           strcmp(running->datestamp, gcc_version.datestamp) == 0;
}

EXPORTED int plugin_init(plugin_name_args *plugin, plugin_gcc_version *running)
{
    static plugin_info description = {VOUCH_VERSION,
                                      "Verifies C; 'vouch --help' lists the options"};
    if (!is_same_release(running)) {
        error("vouch: built for GCC %s, but this is GCC %s; rebuild it with this compiler",
              gcc_version.basever, running->basever);
        return 1;
    }
    register_callback(plugin->base_name, PLUGIN_INFO, NULL, &description);
    if (!lang_GNU_C())
        return 0;

    const plugin_argument *shadow = find_argument(plugin, "shadow");
    if (shadow && shadow->value)
        shadow_start(plugin->base_name, shadow->value, !find_argument(plugin, "shadow-plain"));
    else
        parent_start(plugin);
    return 0;
}
