#include "witness/files.h"

#include <glib/gstdio.h>
#include <string.h>

char *source_stem(const char *source)
{
    char *stem = g_path_get_basename(source);
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    return stem;
}

char *witness_path(const char *folder, const char *source, unsigned number, const char *extension)
{
    g_autofree char *stem = source_stem(source);
    g_autofree char *name = number ? g_strdup_printf("%s.vouch-%u.%s", stem, number, extension)
                                   : g_strdup_printf("%s.vouch.%s", stem, extension);
    return g_build_filename(folder, name, NULL);
}

void witness_remove_files(const char *folder, const char *source)
{
    g_autofree char *stem = source_stem(source);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    const char *name = NULL;
    while (listing && (name = g_dir_read_name(listing))) {
        if (g_str_has_prefix(name, stem) &&
            g_regex_match_simple("^\\.vouch(-[0-9]+)?\\.(graphml|yml)$", name + strlen(stem),
                                 G_REGEX_RAW, 0)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            g_unlink(path);
        }
    }
}
