#include "plugin/ccache.h"

#include "analysis/options/settings.h"
#include "plugin/compiler/reader.h"

#include "gcc-plugin.h"
#include "tree.h"
#include "c-family/c-common.h"
#include "c-family/c-pragma.h"

static struct {
    const plugin_name_args *plugin;
    const invocation *compile;
    const struct options *given;
    GChecksum *digest;
} run;

static void on_comment(cpp_reader *reader, location_t location, const unsigned char *text,
                       size_t length)
{
    expanded_location place = expand_location(location);
    int numbers[] = {place.line, place.column, state_of(reader).skipping};
    g_checksum_update(run.digest, (const guchar *)numbers, sizeof numbers);
    g_checksum_update(run.digest, text, (gssize)length);
}

/* ccache takes a line marker for an included file, and watches that file from then on. */
static void add_dependency(FILE *output, const char *path)
{
    g_autofree char *contents = NULL;
    gsize length = 0;
    if (!path || !g_file_get_contents(path, &contents, &length, NULL))
        return;
    g_checksum_update(run.digest, (const guchar *)contents, (gssize)length);
    fprintf(output, "# 1 \"%s\"\n", path);
}

static void finish(void *, void *)
{
    FILE *output = fopen(run.compile->output, "a");
    if (!output)
        return;
    g_autofree char *settings = settings_find(run.compile->input);
    struct options options;
    options_for_source(&options, run.given, run.compile->input, NULL);
    add_dependency(output, run.plugin->full_name);
    add_dependency(output, settings);
    add_dependency(output, options.baseline_file);
    fprintf(output, "/* vouch %s */\n", g_checksum_get_string(run.digest));
    fclose(output);
    options_clear(&options);
}

/* It switches itself off for its children, and has its own name for the preprocessor's output. */
static bool is_run_by_ccache(const invocation *compile)
{
    return g_getenv("CCACHE_DISABLE") && compile->output &&
           strstr(lbasename(compile->output), "cpp_stdout");
}

void ccache_inform(const plugin_name_args *plugin, const invocation *compile,
                   const struct options *options)
{
    if (!is_run_by_ccache(compile))
        return;
    run = {plugin, compile, options, g_checksum_new(G_CHECKSUM_SHA256)};
    cpp_get_callbacks(parse_in)->comment = on_comment;
    register_callback(plugin->base_name, PLUGIN_FINISH, finish, NULL);
}
