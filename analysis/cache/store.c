/* An entry is the file K/KEY.vouch, where K is the key's first digit. It holds a checksum and the
   value, and appears in one step. Each of the sixteen folders keeps to its share of the size. */
#include "analysis/cache/store.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/cfa/identifiers.h"
#include "analysis/system/side_file.h"

#define SUFFIX ".vouch"

enum {
    KEY_LENGTH = 64,
    SEAL_LENGTH = 32,
    SHARD_COUNT = 16,
    BLOCK_BYTES = 4096,
    DEFAULT_MEBIBYTES = 512,
    TRIMS_PER_FILLING = 32
};

struct stored_file {
    char *path;
    int64_t last_use;
    uint64_t size;
};

/* A validation's programs are made for the occasion. */
bool store_is_on(const struct options *options)
{
    return g_strcmp0(options->cache_folder, "off") != 0 && !options->monitoring;
}

static char *path_of(const struct options *options, const char *key)
{
    if (options->cache_folder)
        return g_strdup_printf("%s/%c/%s" SUFFIX, options->cache_folder, *key, key);
    return g_strdup_printf("%s/vouch/%c/%s" SUFFIX, g_get_user_cache_dir(), *key, key);
}

/* It guards against accidents only. */
static char *seal_of(const char *key, GBytes *value)
{
    g_autoptr(GChecksum) seal = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(seal, (const guchar *)key, -1);
    g_checksum_update(seal, g_bytes_get_data(value, NULL), (gssize)g_bytes_get_size(value));
    return g_strdup(g_checksum_get_string(seal));
}

GBytes *store_read(const struct options *options, const char *key)
{
    if (!store_is_on(options))
        return NULL;
    g_autofree char *path = path_of(options, key);
    char *contents = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &contents, &size, NULL))
        return NULL;
    g_autoptr(GBytes) entry = g_bytes_new_take(contents, size);
    if (size < SEAL_LENGTH)
        return NULL;
    g_autoptr(GBytes) value = g_bytes_new_from_bytes(entry, SEAL_LENGTH, size - SEAL_LENGTH);
    g_autofree char *seal = seal_of(key, value);
    if (memcmp(contents, seal, SEAL_LENGTH) != 0)
        return NULL;
    utimensat(AT_FDCWD, path, NULL, 0);
    return g_steal_pointer(&value);
}

static uint64_t size_on_disk(uint64_t size)
{
    return (size / BLOCK_BYTES + 1) * BLOCK_BYTES;
}

/* An entry, or what a killed writer left of one. The folder may hold the user's files too. */
static bool is_ours(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_LENGTH &&
           g_str_has_prefix(name + KEY_LENGTH, SUFFIX);
}

static gint latest_first(gconstpointer left, gconstpointer right)
{
    const struct stored_file *first = left, *second = right;
    return (first->last_use < second->last_use) - (first->last_use > second->last_use);
}

static GArray *list_files(const char *shard)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct stored_file));
    g_autoptr(GDir) listing = g_dir_open(shard, 0, NULL);
    const char *name = NULL;
    while (listing && (name = g_dir_read_name(listing))) {
        g_autofree char *path = g_build_filename(shard, name, NULL);
        struct stat status;
        if (!is_ours(name) || lstat(path, &status) != 0)
            continue;
        struct stored_file file = {g_steal_pointer(&path),
                                   status.st_mtim.tv_sec * G_USEC_PER_SEC +
                                       status.st_mtim.tv_nsec / 1000,
                                   size_on_disk(status.st_size)};
        g_array_append_val(files, file);
    }
    return files;
}

static void trim(const char *shard, uint64_t room)
{
    g_autoptr(GArray) files = list_files(shard);
    g_array_sort(files, latest_first);
    uint64_t total = 0;
    FOR_EACH(struct stored_file, file, files) {
        total += file->size;
        if (total > room)
            g_unlink(file->path);
        g_free(file->path);
    }
}

/* Listing a folder is slow, so writers take turns by lot, in proportion to what they add. */
static bool is_time_to_trim(uint64_t size, uint64_t room)
{
    return g_random_double() * (double)room < (double)(size * TRIMS_PER_FILLING);
}

void store_remove(const struct options *options, const char *key)
{
    g_autofree char *path = path_of(options, key);
    if (store_is_on(options))
        g_unlink(path);
}

void store_write(const struct options *options, const char *key, GBytes *value)
{
    uint64_t room = ((uint64_t)(options->cache_mebibytes ?: DEFAULT_MEBIBYTES) << 20) / SHARD_COUNT;
    uint64_t size = size_on_disk(SEAL_LENGTH + g_bytes_get_size(value));
    if (!store_is_on(options) || size > room)
        return;
    g_autofree char *path = path_of(options, key);
    g_autofree char *shard = g_path_get_dirname(path);
    if (g_mkdir_with_parents(shard, options->cache_folder ? 0777 : 0700) != 0)
        return;
    g_autofree char *seal = seal_of(key, value);
    g_autoptr(GString) entry = g_string_new(seal);
    g_string_append_len(entry, g_bytes_get_data(value, NULL), (gssize)g_bytes_get_size(value));
    side_file_write(path, entry->str, entry->len, NULL);
    if (is_time_to_trim(size, room))
        trim(shard, room - 4 * room / TRIMS_PER_FILLING);
}
