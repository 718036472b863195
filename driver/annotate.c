/* `vouch annotate`: runs the compiles and the proofs that the annotator needs. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "analysis/system/scratch.h"
#include "driver/commands.h"
#include "driver/installation.h"
#include "driver/shadow.h"
#include "driver/verify.h"
#include "witness/clauses/annotate.h"
#include "witness/clauses/conditions.h"
#include "witness/read.h"

struct bench {
    const struct arguments *arguments;
    const char *file;
    char *copy; /* a temporary file that stands for it */
    enum exit_status status;
    bool has_reported;   /* later rounds would only say the same of the copy */
    GHashTable *offered; /* the names of the functions that earlier rounds had conditions for */
};

/* A copy finds the headers beside the file that it stands for. */
static char **command_for(const struct bench *bench, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(bench->file);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    g_ptr_array_add(flags, "-iquote");
    g_ptr_array_add(flags, folder);
    for (char **flag = bench->arguments->flags; *flag; flag++)
        g_ptr_array_add(flags, *flag);
    g_ptr_array_add(flags, NULL);
    return compiler_command_for(&bench->arguments->options, (char **)flags->pdata, path);
}

static struct unit *read_unit(const struct bench *bench, const char *path, GError **error)
{
    g_auto(GStrv) command = command_for(bench, path);
    return shadow_unit(&bench->arguments->options, command, error);
}

static bool write_copy(const struct bench *bench, GBytes *text, GError **error)
{
    return g_file_set_contents_full(bench->copy, g_bytes_get_data(text, NULL) ?: "",
                                    (gssize)g_bytes_get_size(text), G_FILE_SET_CONTENTS_CONSISTENT,
                                    0600, error);
}

static struct results *analyse_source(const struct bench *bench, const struct options *options,
                                      const char *path, GError **error)
{
    g_auto(GStrv) command = command_for(bench, path);
    struct job job = {.options = options,
                      .source = path,
                      .compiler = command,
                      .deadline = cpu_seconds_used() + options->timeout_seconds};
    return verify(&job, error);
}

static void print_notes(const struct bench *bench, const GPtrArray *notes)
{
    for (guint index = 0; index < notes->len; index++) {
        g_autoptr(GString) note = g_string_new(notes->pdata[index]);
        g_string_replace(note, bench->copy, bench->file, 1);
        g_autofree char *line = printable_line(note->str);
        fprintf(stderr, "%s\n", line);
    }
}

/* So the rounds end, even if a contract does not take hold where it is written. */
static void offer_once(const struct bench *bench, GArray *clauses)
{
    FOR_EACH(struct inferred_clause, clause, clauses)
        clause->has_contract |= g_hash_table_contains(bench->offered, clause->function);
    FOR_EACH(const struct inferred_clause, clause, clauses)
        g_hash_table_add(bench->offered, g_strdup(clause->function));
}

static GBytes *add_conditions(const struct bench *bench, const struct source *source,
                              GError **error)
{
    struct options options = bench->arguments->options;
    options.engine = ENGINE_INFERENCE;
    struct results *results = analyse_source(bench, &options, source->path, error);
    if (!results)
        return NULL;
    struct outline *outline = outline_new(source);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    offer_once(bench, results->contracts);
    GBytes *text = text_with_conditions(outline, results->contracts, notes);
    if (g_str_equal(source->path, bench->file))
        print_notes(bench, notes);
    outline_free(outline);
    results_free(results);
    return text;
}

/* Only the first proof decides the status. */
static bool take_proof(struct bench *bench, struct annotator *annotator, GError **error)
{
    struct options options = bench->arguments->options;
    options.wants_invariants = true;
    struct results *results =
        analyse_source(bench, &options, annotator->outline->source->path, error);
    if (!results)
        return false;
    enum verdict verdict = results_verdict(results);
    if (verdict != VERDICT_PROVED && !bench->has_reported) {
        bench->status = verdict == VERDICT_VIOLATED ? STATUS_NO : STATUS_UNKNOWN;
        fprintf(stderr, "vouch: note: '%s' is not proved; 'vouch check' says why\n", bench->file);
    }
    annotator_take_proof(annotator, results);
    results_free(results);
    return true;
}

static GBytes *write_claims(const struct bench *bench, struct annotator *annotator, GError **error)
{
    const struct source *source = annotator->outline->source;
    struct unit *plain = read_unit(bench, source->path, error);
    if (!plain)
        return NULL;
    g_autoptr(GBytes) probe = annotator_probe(annotator);
    struct unit *probed =
        write_copy(bench, probe, error) ? read_unit(bench, bench->copy, error) : NULL;
    GBytes *text = probed ? annotator_finish(annotator, plain, probed) : NULL;
    g_clear_pointer(&probed, unit_free);
    unit_free(plain);
    return text;
}

static GBytes *annotate_once(struct bench *bench, const struct source *source,
                             struct witness *witness, GError **error)
{
    struct outline *outline = outline_new(source);
    struct annotator *annotator = annotator_new(outline);
    bool is_first = !bench->has_reported;
    GBytes *text = NULL;
    if (witness)
        annotator_take_witness(annotator, witness);
    if (witness || !has_bare_loop(outline) || take_proof(bench, annotator, error))
        text = annotator->claims->len || is_first ? write_claims(bench, annotator, error)
                                                  : g_bytes_ref(source->bytes);
    if (is_first)
        print_notes(bench, annotator->notes);
    bench->has_reported = true;
    annotator_free(annotator);
    outline_free(outline);
    return text;
}

/* With some invariants written, a proof may find others. Going on until it finds none is what makes
   a second run change nothing. Each round leaves fewer functions or loops bare. */
static GBytes *annotate(struct bench *bench, const struct source *source, struct witness *witness,
                        GError **error)
{
    g_autoptr(GBytes) text =
        witness ? g_bytes_ref(source->bytes) : add_conditions(bench, source, error);
    if (text && g_bytes_equal(text, source->bytes)) {
        g_bytes_unref(text);
        text = annotate_once(bench, source, witness, error);
    }
    if (!text || witness || g_bytes_equal(text, source->bytes))
        return g_steal_pointer(&text);
    struct source *next = source_new(bench->copy, text);
    GBytes *last = write_copy(bench, text, error) ? annotate(bench, next, NULL, error) : NULL;
    source_free(next);
    return last;
}

static GBytes *annotate_with_copy(struct bench *bench, const struct source *source,
                                  struct witness *witness, GError **error)
{
    struct scratch *scratch = scratch_new("vouch-XXXXXX", error);
    if (!scratch)
        return NULL;
    g_autofree char *name = g_path_get_basename(bench->file);
    bench->copy = g_build_filename(scratch->folder, name, NULL);
    GBytes *text = annotate(bench, source, witness, error);
    scratch_free(scratch);
    g_clear_pointer(&bench->copy, g_free);
    return text;
}

/* A link stays a link, and the file keeps its permissions. */
static bool replace_file(const char *file, GBytes *text, GError **error)
{
    struct stat before;
    g_autofree char *target = realpath(file, NULL);
    if (!target || stat(target, &before) != 0 || access(target, W_OK) != 0) {
        g_set_error(error, JOB_ERROR, JOB_REFUSED, "cannot replace '%s': %s", file,
                    g_strerror(errno));
        return false;
    }
    mode_t mask = umask(0);
    bool replaced = g_file_set_contents_full(
        target, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text),
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, (int)(before.st_mode & 0777),
        error);
    umask(mask);
    return replaced;
}

static bool deliver(const struct bench *bench, const struct source *source, GBytes *text,
                    GError **error)
{
    if (bench->arguments->options.in_place)
        return g_bytes_equal(text, source->bytes) || replace_file(bench->file, text, error);
    size_t size = g_bytes_get_size(text);
    if (fwrite(g_bytes_get_data(text, NULL) ?: "", 1, size, stdout) == size && fflush(stdout) == 0)
        return true;
    g_set_error(error, JOB_ERROR, JOB_REFUSED, "cannot write the source: %s", g_strerror(errno));
    return false;
}

static struct witness *read_proof(struct options *options, GError **error)
{
    struct witness *witness = require_readable(options->witness_file, error)
                                  ? witness_read(options->witness_file, error)
                                  : NULL;
    if (witness && witness->is_violation) {
        g_set_error(error, WITNESS_ERROR, 0, "'%s' is a violation witness, which has no invariants",
                    options->witness_file);
        g_clear_pointer(&witness, witness_free);
    }
    if (witness && witness->pointer_bits && !options->data_model)
        options->data_model = witness->pointer_bits == 32 ? DATA_MODEL_ILP32 : DATA_MODEL_LP64;
    return witness;
}

enum exit_status command_annotate(struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    if (arguments->files->len != 1)
        return refuse_call("'vouch annotate' needs one C file");
    g_autoptr(GHashTable) offered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct bench bench = {arguments, arguments->files->pdata[0], .status = STATUS_YES,
                          .offered = offered};
    struct witness *witness =
        arguments->options.witness_file ? read_proof(&arguments->options, &error) : NULL;
    struct source *source =
        !error && require_readable(bench.file, &error) ? source_read(bench.file, &error) : NULL;
    g_autoptr(GBytes) text = source ? annotate_with_copy(&bench, source, witness, &error) : NULL;
    bool is_done = text && deliver(&bench, source, text, &error);
    source_free(source);
    witness_free(witness);
    return is_done ? bench.status : refuse_call("%s", error->message);
}
