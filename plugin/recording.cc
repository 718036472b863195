#include "plugin/recording.h"

#include "analysis/results/wording.h"

#include "gcc-plugin.h"
#include "diagnostic.h"
#include "options.h"

/* The system's own headers are many, and change only with the system. */
static void add_headers(struct record *record, const invocation &compile)
{
    for (unsigned index = 0; index < LINEMAPS_ORDINARY_USED(line_table); index++) {
        const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, (int)index);
        const char *file = ORDINARY_MAP_FILE_NAME(map);
        bool is_system = ORDINARY_MAP_IN_SYSTEM_HEADER_P(map) && g_str_has_prefix(file, "/usr/");
        if (map->reason == LC_ENTER && !is_system && !g_str_equal(file, compile.input))
            record_add_file(record, file);
    }
}

struct record *recording_start(const invocation &compile, const struct options *options)
{
    if (!aux_base_name || !invocation_has_output())
        return NULL;
    g_autofree char *path = g_strconcat(aux_base_name, RECORD_SUFFIX, NULL);
    unlink(path);
    if (options->no_record || seen_error() || werrorcount ||
        !g_file_test(invocation_source(compile), G_FILE_TEST_IS_REGULAR))
        return NULL;
    struct record *record = record_new(path, invocation_source(compile), compile.command, options);
    if (!options->skip)
        add_headers(record, compile);
    return record;
}

void recording_finish(struct record *record, struct results *results)
{
    if (!record)
        return;
    g_autoptr(GError) problem = NULL;
    if (!record_write(record, results, &problem))
        results_add_note(results, "vouch-record", "cannot keep the results for 'vouch report': %s",
                         problem->message);
    record_free(record);
}
