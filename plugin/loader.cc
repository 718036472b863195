/* vouch.so, the file that GCC loads. The plugin proper, vouch-gcc.so, uses symbols that only the C
   compiler of one release has, and anywhere else it would fail with the name of one of them. This
   file uses only what every GCC has, so it can say what is wrong. That rules out any function
   that takes a location_t, whose width varies. */
#include <dlfcn.h>

#include "gcc-plugin.h"
#include "plugin-version.h"
#include "tree.h"
#include "diagnostic-core.h"
#include "langhooks.h"

#include "analysis/version.h"

#pragma GCC visibility push(default)
int plugin_is_GPL_compatible;
#pragma GCC visibility pop

static const char *target_of(const plugin_gcc_version *compiler)
{
    const char *argument = strstr(compiler->configuration_arguments, "--target=");
    if (!argument)
        return "this machine";
    const char *target = argument + strlen("--target=");
    return xstrndup(target, strcspn(target, " "));
}

/* GCC's own test compares all configure arguments, which differ between copies of one build. */
static const char *describe(const plugin_gcc_version *compiler)
{
    return concat("GCC ", compiler->basever, " (", compiler->datestamp, ") for ",
                  target_of(compiler), NULL);
}

static void *open_plugin_proper(const char *own_path)
{
    const char *real_path = lrealpath(own_path);
    const char *folder = xstrndup(real_path, lbasename(real_path) - real_path);
    return dlopen(concat(folder, "vouch-gcc.so", NULL), RTLD_NOW);
}

__attribute__((visibility("default"))) int plugin_init(plugin_name_args *plugin,
                                                       plugin_gcc_version *running)
{
    static plugin_info description = {VOUCH_VERSION,
                                      "Verifies C; 'vouch --help' lists the options"};
    register_callback(plugin->base_name, PLUGIN_INFO, NULL, &description);
    if (!lang_GNU_C())
        return 0;
    if (strcmp(describe(running), describe(&gcc_version)) != 0) {
        error("vouch: built for %s, but this is %s; build it for this compiler with %qs",
              describe(&gcc_version), describe(running), "make TARGET_CC=COMPILER");
        return 1;
    }

    void *proper = open_plugin_proper(plugin->full_name);
    void *start = proper ? dlsym(proper, "vouch_start") : NULL;
    if (start)
        ((void (*)(const plugin_name_args *))start)(plugin);
    else
        fprintf(stderr, "vouch: note: this file is not verified: %s [vouch-worker]\n", dlerror());
    return 0;
}
