/* `vouch check -p`. A compilation database does not say what is linked with what. So each file
   with `main` makes a program with the files that it needs, and with the rest that fit beside
   them. Without any `main`, all files make one library. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "analysis/cfa/storage.h"
#include "analysis/linking/join.h"
#include "analysis/system/process.h"
#include "driver/binaries.h"
#include "driver/compilations.h"
#include "driver/embedded.h"
#include "driver/executor/batch.h"
#include "driver/executor/chores.h"
#include "driver/installation.h"
#include "driver/shadow.h"
#include "driver/check/whole.h"

/* A cross compiler decides the target. Only a GCC can load the plugin. */
static char **command_for(const struct compilation *compilation, const struct arguments *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)compilation->flags);
    g_strv_builder_addv(builder, (const char **)arguments->flags);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    char **command = compiler_command_for(&arguments->options, flags, compilation->file);
    g_autofree char *name = g_path_get_basename(compilation->compiler);
    if (!g_getenv("VOUCH_CC") && (strstr(name, "gcc") || g_str_has_suffix(name, "-cc"))) {
        g_free(command[0]);
        command[0] = g_strdup(compilation->compiler);
    }
    return command;
}

/* For a child process, which it may leave in another folder. */
static struct unit *compile(const struct compilation *compilation,
                            const struct arguments *arguments, GError **error)
{
    if (!require_readable(compilation->file, error))
        return NULL;
    int here = open(".", O_PATH | O_CLOEXEC);
    if (here < 0 || chdir(compilation->directory) != 0) {
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "cannot enter the folder '%s'",
                    compilation->directory);
        return NULL;
    }
    g_auto(GStrv) command = command_for(compilation, arguments);
    struct unit *unit = shadow_unit(&arguments->options, command, error);
    if (unit && fchdir(here) == 0)
        relocate_sources(unit, compilation->directory);
    return unit;
}

struct compiles {
    const GPtrArray *chosen; /* of struct compilation */
    const struct arguments *arguments;
    GPtrArray *sources; /* a struct binary for each */
    guint first_failure;
    GError *failure;
};

static GBytes *compile_in_child(void *data, guint index, GError **error)
{
    const struct compiles *compiles = data;
    const struct unit *unit = compile(compiles->chosen->pdata[index], compiles->arguments, error);
    return unit ? unit_serialise(unit) : NULL;
}

/* Of several failures, the first in the database is told, however many run at once. */
static bool add_source(void *data, guint index, GBytes *stored, const GError *error)
{
    struct compiles *compiles = data;
    g_autoptr(GError) problem = error ? g_error_copy(error) : NULL;
    struct unit *unit = stored ? unit_deserialise(stored, &problem) : NULL;
    if (unit) {
        struct binary *source = binary_new(unit_string(unit, unit->header.source));
        source->is_member = true;
        g_ptr_array_add(source->units, unit);
        list_symbols(unit, source->needs, source->defines, false);
        compiles->sources->pdata[index] = source;
    } else if (index < compiles->first_failure) {
        const struct compilation *compilation = compiles->chosen->pdata[index];
        compiles->first_failure = index;
        g_clear_error(&compiles->failure);
        g_propagate_prefixed_error(&compiles->failure, g_steal_pointer(&problem),
                                   "%s: ", compilation->file);
    }
    for (guint earlier = 0; compiles->failure && earlier < compiles->first_failure; earlier++)
        if (!compiles->sources->pdata[earlier])
            return true;
    return !compiles->failure;
}

/* Those of the named files, or else of all. A file that is compiled twice counts once. */
static GPtrArray *chosen_compilations(const GPtrArray *all, const GPtrArray *files, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint index = 0; index < (files->len ?: all->len); index++) {
        const char *file =
            files->len ? files->pdata[index] : ((struct compilation *)all->pdata[index])->file;
        const struct compilation *compilation = compilations_find(all, file);
        if (!compilation) {
            g_set_error(error, JOB_ERROR, JOB_REFUSED, "the build does not compile '%s'", file);
            return NULL;
        }
        if (!g_ptr_array_find(chosen, compilation, NULL))
            g_ptr_array_add(chosen, (void *)compilation);
    }
    if (chosen->len)
        return g_steal_pointer(&chosen);
    g_set_error(error, JOB_ERROR, JOB_REFUSED, "the build compiles no C file");
    return NULL;
}

static GPtrArray *compile_all(const struct arguments *arguments, GError **error)
{
    g_autoptr(GPtrArray) all = compilations_read(arguments->build_folder, error);
    g_autoptr(GPtrArray) chosen = all ? chosen_compilations(all, arguments->files, error) : NULL;
    if (!chosen)
        return NULL;
    g_autoptr(GPtrArray) slots = g_ptr_array_new();
    g_ptr_array_set_size(slots, (gint)chosen->len);
    struct compiles compiles = {chosen, arguments, slots, chosen->len, NULL};
    struct execution execution = execution_of(&arguments->options);
    chores_run(&(struct chores){chosen->len, local_width(&execution), &compiles, compile_in_child,
                                add_source, NULL});
    g_autoptr(GPtrArray) sources = binaries_new();
    for (guint index = 0; index < slots->len; index++)
        if (slots->pdata[index])
            g_ptr_array_add(sources, slots->pdata[index]);
    if (compiles.failure)
        g_propagate_error(error, compiles.failure);
    return compiles.failure ? NULL : g_steal_pointer(&sources);
}

static bool has_main(const struct binary *source)
{
    return g_hash_table_contains(source->defines, "main");
}

static gboolean is_in_set(void *name, G_GNUC_UNUSED void *value, void *set)
{
    return g_hash_table_contains(set, name);
}

/* Whether the source defines, other than weakly, a name that is in the set. If not, its names are
   added. */
static bool clashes(const struct binary *source, GHashTable *defined)
{
    g_autoptr(GHashTable) own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    list_symbols(source->units->pdata[0], NULL, own, true);
    if (g_hash_table_find(own, is_in_set, defined))
        return true;
    list_symbols(source->units->pdata[0], NULL, defined, true);
    return false;
}

/* What the file with `main` defines has no rival: a test often includes the source that it tests.
 */
static bool is_needed_from(const struct binary *source, const GPtrArray *program)
{
    const struct binary *start = program->pdata[0];
    GHashTableIter names;
    g_hash_table_iter_init(&names, source->defines);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        for (guint index = 0; index < program->len; index++)
            if (g_hash_table_contains(((struct binary *)program->pdata[index])->needs, name) &&
                !g_hash_table_contains(start->defines, name))
                return true;
    return false;
}

/* A rival for a name that the program needs is taken too. Joining then refuses the two, since
   choosing one would be a guess. */
static GPtrArray *program_of(struct binary *start, const GPtrArray *sources)
{
    g_autoptr(GPtrArray) offered = g_ptr_array_new();
    g_ptr_array_add(offered, start);
    for (guint index = 0; index < sources->len; index++)
        if (!has_main(sources->pdata[index]))
            g_ptr_array_add(offered, sources->pdata[index]);
    GPtrArray *program = binaries_select(offered);
    g_autoptr(GPtrArray) needed = g_ptr_array_copy(program, NULL, NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint index = 0; index < needed->len; index++)
        clashes(needed->pdata[index], defined);
    for (guint index = 0; index < offered->len; index++) {
        struct binary *source = offered->pdata[index];
        if (!g_ptr_array_find(needed, source, NULL) &&
            (!clashes(source, defined) || is_needed_from(source, needed)))
            g_ptr_array_add(program, source);
    }
    return program;
}

enum exit_status check_build(const struct arguments *arguments)
{
    const struct options *options = &arguments->options;
    g_autoptr(GError) error = NULL;
    if (options->dump_cfa)
        return refuse_call("'--dump-cfa' prints single files, and does not go with '-p'");
    g_autoptr(GPtrArray) sources = compile_all(arguments, &error);
    if (!sources) {
        bool gave_up = error->domain == JOB_ERROR && error->code != JOB_REFUSED;
        refuse_call("%s", error->message);
        return gave_up ? STATUS_UNKNOWN : STATUS_WRONG_CALL;
    }
    g_autoptr(GPtrArray) starts = g_ptr_array_new();
    for (guint index = 0; index < sources->len; index++)
        if (has_main(sources->pdata[index]))
            g_ptr_array_add(starts, sources->pdata[index]);
    if (!starts->len)
        return verify_wholes(&(struct whole){sources, "library"}, 1, options);
    g_autofree struct whole *programs = g_new(struct whole, starts->len);
    for (guint index = 0; index < starts->len; index++) {
        struct binary *start = starts->pdata[index];
        programs[index] = (struct whole){program_of(start, sources),
                                         g_strconcat("program of ", start->name, NULL)};
    }
    enum exit_status worst = verify_wholes(programs, starts->len, options);
    for (guint index = 0; index < starts->len; index++) {
        g_ptr_array_unref(programs[index].binaries);
        g_free(programs[index].title);
    }
    return worst;
}
