#include "analysis/system/side_file.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    SPARE_BYTES = 16 << 20
};

static bool leaves_room(const char *folder, size_t size)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || !disk.f_blocks)
        return true;
    uint64_t available = (uint64_t)(geteuid() ? disk.f_bavail : disk.f_bfree) * disk.f_frsize;
    return available >= size + MIN(SPARE_BYTES, (uint64_t)disk.f_blocks * disk.f_frsize / 4);
}

static const char *obstacle_to_writing(const char *folder, size_t size)
{
    struct rlimit limit;
    /* Beyond this limit a write would end the compiler with a signal. */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
        return "it is larger than 'ulimit -f' allows";
    return leaves_room(folder, size) ? NULL : "the disk is nearly full";
}

/* The file has no name until it is whole. GLib has no call for that. */
static bool write_then_name(const char *folder, const char *path, const char *contents, size_t size)
{
    int file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    g_autofree char *nameless = g_strdup_printf("/proc/self/fd/%d", file);
    bool written = write(file, contents, size) == (ssize_t)size &&
                   linkat(AT_FDCWD, nameless, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    close(file);
    return written;
}

bool side_file_write(const char *path, const char *contents, size_t size, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    unlink(path);
    const char *obstacle = obstacle_to_writing(folder, size);
    if (obstacle) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC, "'%s' is left out: %s", path,
                    obstacle);
        return false;
    }
    /* Some file systems, such as NFS, have no nameless files. There GLib renames a temporary one.
     */
    return write_then_name(folder, path, contents, size) ||
           g_file_set_contents_full(
               path, contents, (gssize)size,
               G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);
}
