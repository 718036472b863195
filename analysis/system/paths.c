#include "analysis/system/paths.h"

#include <stdlib.h>
#include <string.h>

char *path_resolve(const char *path, const char *folder)
{
    g_autofree char *joined =
        folder && !g_path_is_absolute(path) ? g_build_filename(folder, path, NULL) : g_strdup(path);
    return realpath(joined, NULL) ?: g_canonicalize_filename(joined, NULL);
}

bool path_is_inside(const char *path, const char *folder)
{
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

char *path_relative(const char *path, const char *folder)
{
    g_autoptr(GString) relative = g_string_new(NULL);
    g_autofree char *common = g_strdup(folder);
    while (!path_is_inside(path, common)) {
        g_autofree char *child = common;
        common = g_path_get_dirname(child);
        g_string_append(relative, "../");
    }
    const char *below = path + strlen(common);
    g_string_append(relative, below + (*below == '/'));
    return g_strdup(relative->len ? relative->str : ".");
}
