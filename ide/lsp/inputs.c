#include "ide/lsp/inputs.h"

#include <string.h>
#include <sys/stat.h>

#include "analysis/cache/key.h"
#include "analysis/options/settings.h"
#include "analysis/results/stored.h"

char *inputs_list_path(const struct subject *subject)
{
    return g_build_filename(subject->document->folder, "inputs", NULL);
}

/* The file itself does not count: the verdicts speak of the editor's text. */
static void add_headers(GPtrArray *files, const struct subject *subject)
{
    g_autofree char *path = inputs_list_path(subject);
    g_autofree char *list = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &list, &size, NULL))
        return;
    for (const char *name = list; name < list + size; name += strlen(name) + 1)
        if (!g_str_equal(name, subject->path) && !g_str_has_prefix(name, subject->document->folder))
            g_ptr_array_add(files, g_path_is_absolute(name)
                                       ? g_strdup(name)
                                       : g_build_filename(subject->directory, name, NULL));
}

/* These need not exist. */
static void add_settings_above(GPtrArray *files, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_str_equal(folder, path))
        return;
    g_ptr_array_add(files, g_build_filename(folder, SETTINGS_NAME, NULL));
    g_ptr_array_add(files, g_build_filename(folder, "compile_commands.json", NULL));
    g_ptr_array_add(files, g_build_filename(folder, "build", "compile_commands.json", NULL));
    add_settings_above(files, folder);
}

/* A file server's clock may be ahead, so a time in the future says nothing. */
static bool was_written_since(const char *path, gint64 start)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    gint64 written = status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000;
    return start < written && written <= g_get_real_time();
}

static json_t *stamp_of(const GPtrArray *files)
{
    g_autoptr(GChecksum) stamp = g_checksum_new(G_CHECKSUM_SHA256);
    for (unsigned index = 0; index < files->len; index++)
        key_add_stamp(stamp, files->pdata[index]);
    return json_string(g_checksum_get_string(stamp));
}

json_t *inputs_of(const struct subject *subject)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    add_headers(files, subject);
    add_settings_above(files, subject->document->path);
    if (subject->database)
        g_ptr_array_add(files, g_strdup(subject->database));
    if (subject->options->baseline_file)
        g_ptr_array_add(files, g_canonicalize_filename(subject->options->baseline_file, NULL));
    json_t *inputs =
        json_pack("{soso}", "files", stored_from_texts(files), "stamp", stamp_of(files));
    for (unsigned index = 0; index < files->len; index++)
        if (was_written_since(files->pdata[index], subject->start))
            json_object_del(inputs, "stamp");
    return inputs;
}

bool inputs_have_changed(const json_t *inputs)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    if (!inputs || !stored_texts(member(inputs, "files"), files))
        return false;
    json_auto_t *stamp = stamp_of(files);
    return !json_equal(stamp, member(inputs, "stamp"));
}
