/* Where loader.cc hands over. One shared object plays two parts: in the user's compile it is the
   parent, which changes nothing and prints the results; in the second compile that the worker
   starts it is the shadow, which writes the unit. */
#include "analysis/system/process.h"
#include "plugin/parent.h"
#include "plugin/shadow/shadow.h"

#include "gcc-plugin.h"

static const plugin_argument *find_argument(const plugin_name_args *plugin, const char *key)
{
    for (int index = 0; index < plugin->argc; index++)
        if (strcmp(plugin->argv[index].key, key) == 0)
            return &plugin->argv[index];
    return NULL;
}

/* A command starts GCC's driver, which dies with it, but does not take its compiler along. `owner`
   is a path in /proc that exists while the command lives. */
static void die_with(const char *owner)
{
    process_die_with(getppid());
    if (access(owner, F_OK) != 0 && errno == ENOENT)
        raise(SIGKILL);
}

extern "C" __attribute__((visibility("default"))) void vouch_start(const plugin_name_args *plugin)
{
    const plugin_argument *shadow = find_argument(plugin, "shadow");
    const plugin_argument *list = find_argument(plugin, "shadow-files");
    if (!shadow || !shadow->value)
        return parent_start(plugin);
    const plugin_argument *owner = find_argument(plugin, "shadow-owner");
    if (owner && owner->value)
        die_with(owner->value);
    shadow_start(plugin->base_name, shadow->value, !find_argument(plugin, "shadow-plain"),
                 find_argument(plugin, "shadow-trace"), list ? list->value : NULL);
}
