#include "driver/check/whole.h"

#include <stdio.h>
#include <unistd.h>

#include "analysis/cfa/storage.h"
#include "analysis/linking/join.h"
#include "analysis/linking/seal.h"
#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "driver/binaries.h"
#include "driver/check/rivals.h"
#include "driver/commands.h"
#include "driver/executor/batch.h"
#include "driver/terminal.h"
#include "driver/verify.h"

enum {
    MOST_NAMES = 8,
    CHECKS_PER_SHARE = 100,
    ENOUGH_TASKS = 4,
    MOST_WAITING_BYTES = 1 << 30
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

static char *missing_bodies(const struct unit *unit)
{
    GString *names = g_string_new(NULL);
    unsigned count = 0;
    FOR_EACH(const struct function, function, unit->functions) {
        const char *name = unit_string(unit, function->name);
        if (function->linkage & LINKAGE_DECLARES && !(function->flags & FUNCTION_SYSTEM) &&
            !g_str_has_prefix(name, "__") && ++count <= MOST_NAMES)
            g_string_append_printf(names, "%s'%s'", count > 1 ? ", " : "", name);
    }
    if (count > MOST_NAMES)
        g_string_append_printf(names, " and %u more", count - MOST_NAMES);
    return g_string_free(names, !count);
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

/* A program whose units are joined. */
struct joined {
    const struct whole *whole;
    GBytes *unit;
    uint32_t check_count;
    char *missing; /* the functions without a body, or NULL */
};

static bool join(struct joined *joined, const struct whole *whole, const struct options *options,
                 GError **error)
{
    struct unit *unit = join_binaries(whole->binaries, error);
    if (!unit)
        return false;
    if (!options->entries)
        seal_program(unit);
    unit->header.source = unit_add_string(unit, whole->title);
    *joined = (struct joined){whole, unit_serialise(unit), unit->checks->len, missing_bodies(unit)};
    unit_free(unit);
    return true;
}

static void clear_joined(void *element)
{
    struct joined *joined = element;
    g_bytes_unref(joined->unit);
    g_free(joined->missing);
}

/* Takes over the results. */
static enum exit_status show(const struct joined *joined, struct results *results,
                             const struct options *options, const GError *refusal)
{
    if (!results)
        return refuse_call("%s", refusal->message);
    note_outside_binaries(results, joined->whole->binaries);
    if (joined->missing)
        results_add_note(results, "vouch-link", "no unit defines %s", joined->missing);
    drop_repeated_findings(results, joined->whole->binaries);
    if (options->witness_folder || (options->witnesses_chosen && options->witness_formats))
        results_add_note(results, "vouch-witness", "a program of several files gets no witnesses");
    terminal_show(joined->whole->title, results, options);
    enum exit_status status = status_of(results);
    results_free(results);
    return status;
}

/* The programs that are left share the time that is left. */
static enum exit_status verify_alone(const struct whole *whole, guint left,
                                     const struct options *options)
{
    g_autoptr(GError) error = NULL;
    double used = cpu_seconds_used();
    struct job job = {.options = options,
                      .deadline = used + (options->timeout_seconds - used) / left,
                      .shows_progress = isatty(STDERR_FILENO)};
    struct joined joined = {0};
    struct results *results =
        join(&joined, whole, options, &error) ? verify_stored(&job, joined.unit, &error) : NULL;
    enum exit_status status = show(&joined, results, options, error);
    clear_joined(&joined);
    return status;
}

struct together {
    const struct options *options;
    guint total;      /* of programs */
    GArray *programs; /* of struct joined: those that wait */
    enum exit_status worst;
};

static void show_item(void *data, guint index, struct results *results, const GError *error)
{
    struct together *together = data;
    const struct joined *joined = &g_array_index(together->programs, struct joined, index);
    together->worst =
        worse_status(together->worst, show(joined, results, together->options, error));
}

/* Every share repeats the first look, so a program is cut only while tasks are too few. The number
   of jobs has no part in this, since verdicts must not depend on it. */
static uint32_t usual_shares(const struct together *together, const struct joined *joined)
{
    return MAX(MIN(joined->check_count / CHECKS_PER_SHARE, ENOUGH_TASKS / together->total), 1);
}

static void verify_waiting(struct together *together)
{
    struct execution execution = execution_of(together->options);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    FOR_EACH(const struct joined, joined, together->programs) {
        struct batch_item item = {
            {.options = together->options,
             .shows_progress = isatty(STDERR_FILENO),
             .share_count = execution.shares ?: usual_shares(together, joined)},
            joined->unit};
        g_array_append_val(items, item);
    }
    batch_verify(&execution, items, show_item, together);
    g_array_set_size(together->programs, 0);
}

static enum exit_status verify_together(const struct whole *wholes, guint count,
                                        const struct options *options)
{
    g_autoptr(GArray) programs = g_array_new(FALSE, FALSE, sizeof(struct joined));
    g_array_set_clear_func(programs, clear_joined);
    struct together together = {options, count, programs, STATUS_YES};
    size_t bytes = 0;
    for (guint index = 0; index < count; index++) {
        g_autoptr(GError) error = NULL;
        struct joined joined;
        if (join(&joined, &wholes[index], options, &error)) {
            g_array_append_val(programs, joined);
            bytes += g_bytes_get_size(joined.unit);
        } else {
            together.worst = refuse_call("%s", error->message);
        }
        if (bytes > MOST_WAITING_BYTES || index + 1 == count) {
            verify_waiting(&together);
            bytes = 0;
        }
    }
    return together.worst;
}

enum exit_status verify_wholes(const struct whole *wholes, guint count,
                               const struct options *options)
{
    if (execution_of(options).is_chosen)
        return verify_together(wholes, count, options);
    enum exit_status worst = STATUS_YES;
    for (guint index = 0; index < count; index++)
        worst = worse_status(worst, verify_alone(&wholes[index], count - index, options));
    return worst;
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
    if (!require_no_rivals(binaries, taken, &error))
        return refuse_call("%s", error->message);
    g_autofree char *title = files->len == 1 ? g_strdup(files->pdata[0]) : g_strdup("program");
    return print_verdict(verify_wholes(&(struct whole){taken, title}, 1, &arguments->options));
}
