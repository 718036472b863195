#include "plugin/shortcut.h"

#include <string.h>
#include <sys/stat.h>

#include "analysis/cache/key.h"
#include "analysis/cache/store.h"
#include "analysis/system/process.h"
#include "plugin/compiler/trace.h"

/* The coarsest file times in use. */
static const time_t seconds_per_stamp = 2;

struct shortcut {
    const struct options *options;
    GPtrArray *files;
    time_t start;
    char *state; /* of the files */
    char *view, *key;
};

/* A file that was written a moment ago could be written again without a new stamp. */
static char *state_of_files(const shortcut *self)
{
    g_autoptr(GChecksum) state = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint index = 0; index < self->files->len; index++) {
        const char *file = (const char *)self->files->pdata[index];
        struct stat status;
        key_add_stamp(state, file);
        if (stat(file, &status) == 0 && status.st_ctime + seconds_per_stamp >= self->start)
            key_add_contents(state, file);
    }
    return g_strdup(g_checksum_get_string(state));
}

static char *key_of(const shortcut *self, const invocation &compile, bool wants_witnesses)
{
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    key_add_text(key, self->view);
    key_add_number(key, wants_witnesses);
    key_add_stamp(key, (const char *)compile.command->pdata[0]);
    for (guint index = 0; index < compile.command->len; index++)
        key_add_text(key, (const char *)compile.command->pdata[index]);
    key_add_text(key, NULL);
    for (guint index = 0; index < self->files->len; index++) {
        key_add_text(key, (const char *)self->files->pdata[index]);
        key_add_contents(key, (const char *)self->files->pdata[index]);
    }
    return g_strdup(g_checksum_get_string(key));
}

shortcut *shortcut_new(const invocation &compile, const char *installation,
                       const struct options *options, bool wants_witnesses)
{
    if (!store_is_on(options) || names_standard_input(compile.input) ||
        !g_file_test(compile.input, G_FILE_TEST_IS_REGULAR))
        return NULL;
    shortcut *self = g_new0(shortcut, 1);
    self->options = options;
    self->files = trace_files();
    const char *const sources[] = {compile.input, invocation_source(compile)};
    for (const char *file : sources)
        if (!g_ptr_array_find(self->files, g_intern_string(file), NULL))
            g_ptr_array_add(self->files, (void *)g_intern_string(file));
    self->start = time(NULL);
    self->state = state_of_files(self);
    self->view = key_of_view(installation, options, trace_finish());
    self->key = key_of(self, compile, wants_witnesses);
    return self;
}

void shortcut_free(shortcut *self)
{
    g_ptr_array_unref(self->files);
    g_free(self->state);
    g_free(self->view);
    g_free(self->key);
    g_free(self);
}

GBytes *shortcut_follow(const shortcut *self)
{
    g_autoptr(GBytes) target = store_read(self->options, self->key);
    if (!target)
        return NULL;
    g_autofree char *parcel_key =
        g_strndup((const char *)g_bytes_get_data(target, NULL), g_bytes_get_size(target));
    return store_read(self->options, parcel_key);
}

void shortcut_record(const shortcut *self, const char *shadow_view, const char *parcel_key)
{
    if (!*parcel_key || !g_str_equal(shadow_view, self->view))
        return;
    g_autofree char *state = state_of_files(self);
    g_autoptr(GBytes) target = g_bytes_new(parcel_key, strlen(parcel_key));
    if (g_str_equal(state, self->state))
        store_write(self->options, self->key, target);
}
