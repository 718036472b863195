#include "plugin/embed.h"

#include "analysis/system/process.h"

#include "gcc-plugin.h"
#include "diagnostic.h"
#include "file-prefix-map.h"
#include "output.h"

void embed_unit(char **worker, int input)
{
    if (!asm_out_file)
        return;
    /* The folder is recorded as debug information would have it, to keep builds reproducible. */
    g_autofree char *here = g_get_current_dir();
    g_autofree char *folder = g_strconcat(remap_debug_filename(here), "/.", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, worker[0], "embedder", NULL);
    for (char **word = worker + 2; *word; word++) {
        if (folder && g_str_equal(*word, "--")) {
            g_strv_builder_add(words, folder);
            g_clear_pointer(&folder, g_free);
        }
        g_strv_builder_add(words, *word);
    }
    g_auto(GStrv) command = g_strv_builder_end(words);
    struct process embedder = {};
    embedder.command = command;
    embedder.input = input;
    g_autoptr(GError) problem = NULL;
    if (process_run(&embedder, &problem) && process_succeeded(&embedder))
        fputs(embedder.output, asm_out_file);
    else
        inform(UNKNOWN_LOCATION, "this object gets no unit: %s [vouch-embed]",
               problem ? problem->message : g_strchomp(embedder.errors));
    process_clear(&embedder);
}
