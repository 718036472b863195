#include "driver/whole.h"

#include <stdio.h>
#include <unistd.h>

#include "analysis/cfa/storage.h"
#include "analysis/linking/join.h"
#include "analysis/linking/seal.h"
#include "analysis/results/wording.h"
#include "driver/binaries.h"
#include "driver/commands.h"
#include "driver/terminal.h"
#include "driver/verify.h"

enum {
    MOST_NAMES = 8
};

static bool have_one_machine(const GPtrArray *binaries, GError **error)
{
    const struct binary *first = binaries->pdata[0];
    for (guint index = 1; index < binaries->len; index++) {
        const struct binary *other = binaries->pdata[index];
        if (other->machine != first->machine) {
            g_set_error(
                error, JOIN_ERROR, 0,
                "'%s' and '%s' were compiled for different targets: their processors differ",
                first->name, other->name);
            return false;
        }
    }
    return true;
}

static void add_definition(void *name, void *definition, void *outside)
{
    if (GPOINTER_TO_UINT(definition) > GPOINTER_TO_UINT(g_hash_table_lookup(outside, name)))
        g_hash_table_insert(outside, name, definition);
}

/* NULL when some code without a unit does not say what it defines. */
static GHashTable *outside_definitions(const GPtrArray *binaries)
{
    g_autoptr(GHashTable) outside = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < binaries->len; index++) {
        const struct binary *binary = binaries->pdata[index];
        if (binary->units->len && !binary->is_merged)
            continue;
        if (binary->is_stripped || binary->is_for_lto)
            return NULL;
        g_hash_table_foreach(binary->defines, add_definition, outside);
    }
    return g_steal_pointer(&outside);
}

static struct unit *join_binaries(const GPtrArray *binaries, GError **error)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    for (guint index = 0; index < binaries->len; index++) {
        const struct binary *binary = binaries->pdata[index];
        for (guint number = 0; number < binary->units->len; number++) {
            const struct unit *unit = binary->units->pdata[number];
            struct part part = {unit, binary->units->len == 1
                                          ? binary->name
                                          : unit_string(unit, unit->header.source)};
            g_array_append_val(parts, part);
        }
    }
    if (!parts->len) {
        g_set_error(error, JOIN_ERROR, 0,
                    "no input holds a unit; compile with -fplugin-arg-vouch-embed, and under -flto "
                    "name the objects and archives, since such a link drops their units");
        return NULL;
    }
    g_autoptr(GHashTable) outside = outside_definitions(binaries);
    return have_one_machine(binaries, error) ? join_units(parts, outside, error) : NULL;
}

static void note_outside_binaries(struct results *results, const GPtrArray *binaries)
{
    for (guint index = 0; index < binaries->len; index++) {
        const struct binary *binary = binaries->pdata[index];
        if (!binary->units->len)
            results_add_note(results, "vouch-link", "'%s' has no unit, so it is outside code",
                             binary->name);
    }
}

static void note_missing_bodies(struct results *results, const struct unit *unit)
{
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned count = 0;
    FOR_EACH(const struct function, function, unit->functions) {
        const char *name = unit_string(unit, function->name);
        if (function->linkage & LINKAGE_DECLARES && !(function->flags & FUNCTION_SYSTEM) &&
            !g_str_has_prefix(name, "__") && ++count <= MOST_NAMES)
            g_string_append_printf(names, "%s'%s'", count > 1 ? ", " : "", name);
    }
    if (count > MOST_NAMES)
        g_string_append_printf(names, " and %u more", count - MOST_NAMES);
    if (count)
        results_add_note(results, "vouch-link", "no unit defines %s", names->str);
}

static GHashTable *main_files(const GPtrArray *binaries)
{
    GHashTable *files = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < binaries->len; index++) {
        const GPtrArray *units = ((const struct binary *)binaries->pdata[index])->units;
        for (guint number = 0; number < units->len; number++) {
            const struct unit *unit = units->pdata[number];
            g_hash_table_add(files, (void *)unit_string(unit, unit->header.source));
        }
    }
    return files;
}

static char *spot_of(const struct finding *finding)
{
    return g_strdup_printf("%u %u %u %s", finding->kind, finding->place.line, finding->place.column,
                           finding->place.file);
}

/* Each file has its own copy of a header's inline functions. Copies that say the same are shown
   once, and an unused copy gives way to a used one. */
static void drop_repeated_findings(struct results *results, const GPtrArray *binaries)
{
    g_autoptr(GHashTable) sources = main_files(binaries);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH(const struct finding, finding, results->findings)
        if (finding->verdict != VERDICT_NOT_ANALYSED)
            g_hash_table_add(seen, spot_of(finding));
    for (guint index = results->findings->len; index-- > 0;) {
        const struct finding *finding = &g_array_index(results->findings, struct finding, index);
        if (!finding->place.file || g_hash_table_contains(sources, finding->place.file))
            continue;
        g_autofree char *spot = spot_of(finding);
        if ((finding->verdict == VERDICT_NOT_ANALYSED && g_hash_table_contains(seen, spot)) ||
            !g_hash_table_add(
                seen, g_strdup_printf("%s\n%u %s", spot, finding->verdict, finding->message)))
            g_array_remove_index(results->findings, index);
    }
}

enum exit_status verify_whole(const GPtrArray *binaries, const char *title,
                              const struct options *options, double deadline)
{
    g_autoptr(GError) error = NULL;
    struct unit *unit = join_binaries(binaries, &error);
    if (!unit)
        return refuse_call("%s", error->message);
    if (!options->entries)
        seal_program(unit);
    unit->header.source = unit_add_string(unit, title);
    g_autoptr(GBytes) stored = unit_serialise(unit);
    struct job job = {
        .options = options, .deadline = deadline, .shows_progress = isatty(STDERR_FILENO)};
    struct results *results = verify_stored(&job, stored, &error);
    if (results) {
        note_outside_binaries(results, binaries);
        note_missing_bodies(results, unit);
    }
    unit_free(unit);
    if (!results)
        return refuse_call("%s", error->message);
    drop_repeated_findings(results, binaries);
    if (options->witness_folder || (options->witnesses_chosen && options->witness_formats))
        results_add_note(results, "vouch-witness", "a program of several files gets no witnesses");
    terminal_show(title, results, options);
    enum exit_status status = status_of(results);
    results_free(results);
    return status;
}

enum exit_status command_link(struct arguments *arguments)
{
    const GPtrArray *files = arguments->files;
    if (!files->len)
        return refuse_call("'vouch link' needs an object, an archive or a program");
    if (arguments->flags[0] || arguments->build_folder || arguments->options.data_model ||
        arguments->options.dump_cfa)
        return refuse_call("'vouch link' compiles nothing, so it takes no compiler flags, '-p', "
                           "'--data-model' or '--dump-cfa'");
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) binaries = binaries_new();
    for (guint index = 0; index < files->len; index++)
        if (!binaries_read(binaries, files->pdata[index], &error))
            return refuse_call("%s", error->message);
    g_autoptr(GPtrArray) taken = binaries_select(binaries);
    g_autofree char *title = files->len == 1 ? g_strdup(files->pdata[0]) : g_strdup("program");
    return print_verdict(
        verify_whole(taken, title, &arguments->options, arguments->options.timeout_seconds));
}
