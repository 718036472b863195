#include "analysis/system/text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool file_is_within(const char *path, unsigned mebibytes, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it is not a regular file");
    else if (status.st_size > (off_t)mebibytes << 20)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it is larger than %u MiB", mebibytes);
    else
        return true;
    return false;
}

char *text_file_read(const char *path, unsigned mebibytes, GError **error)
{
    static const char mark[] = "\xEF\xBB\xBF";
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!file_is_within(path, mebibytes, error) || !g_file_get_contents(path, &text, &size, error))
        return NULL;
    if (strlen(text) != size) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                            "it holds zero bytes, as UTF-16 does; save it as UTF-8");
        return NULL;
    }
    if (g_str_has_prefix(text, mark))
        memmove(text, text + strlen(mark), size - strlen(mark) + 1);
    return g_steal_pointer(&text);
}
