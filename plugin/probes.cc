#include "plugin/probes.h"

#include <glib.h>

static bool matches(const char *pattern, const char *path)
{
    return path && g_regex_match_simple(pattern, path, G_REGEX_RAW, (GRegexMatchFlags)0);
}

/* A configure script keeps confdefs.h in its folder while it runs, and then removes it. */
static bool is_autoconf_probe(const char *source)
{
    g_autofree char *definitions = NULL;
    return g_str_equal(source, "conftest.c") &&
           g_file_get_contents("confdefs.h", &definitions, NULL, NULL) &&
           g_str_has_prefix(definitions, "/* confdefs.h");
}

static bool is_cmake_identification(const char *source)
{
    if (!g_str_equal(source, "CMakeCCompilerId.c"))
        return false;
    g_autofree char *folder = g_get_current_dir();
    return matches("/CMakeFiles/[^/]+/CompilerIdC$", folder);
}

/* try_compile makes up a target, and builds it in a scratch folder. */
static bool is_cmake_trial(const char *output_stem)
{
    return output_stem && g_str_has_prefix(output_stem, "CMakeFiles/cmTC_") &&
           matches("^CMakeFiles/cmTC_[0-9a-f]{5}\\.dir/", output_stem);
}

bool is_configure_probe(const char *source, const char *output_stem)
{
    return is_autoconf_probe(source) || is_cmake_identification(source) ||
           is_cmake_trial(output_stem);
}
