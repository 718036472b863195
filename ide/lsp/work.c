/* The work that other commands of Vouch do for the editor. */
#include "ide/lsp/work.h"

#include <string.h>
#include <sys/wait.h>

#include "analysis/system/process.h"
#include "driver/coverage.h"
#include "driver/installation.h"
#include "driver/shadow.h"
#include "ide/lsp/stand_in.h"
#include "witness/clauses/annotate.h"
#include "witness/files.h"

G_GNUC_PRINTF(2, 3) static void *refuse(GError **error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_propagate_error(error, g_error_new_valist(LSP_ERROR, LSP_FAILED, format, values));
    va_end(values);
    return NULL;
}

/* Runs `vouch WORD... -- FLAG...` under the subject's limits, and returns its standard output. Any
   verdict is a success. */
static char *run_vouch(const struct subject *subject, const char *const *words, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *program = installed_path("vouch");
    g_autofree char *timeout = g_strdup_printf("--timeout=%u", subject->options->timeout_seconds);
    g_autofree char *memory = g_strdup_printf("--memory=%u", subject->options->memory_mebibytes);
    g_auto(GStrv) flags = subject_flags(subject, subject->path);
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)words);
    if (subject->options->svcomp)
        g_strv_builder_add(builder, "--svcomp");
    g_strv_builder_add_many(builder, timeout, memory, "--", NULL);
    g_strv_builder_addv(builder, (const char **)flags);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    struct process vouch = {.command = command};
    if (!process_run(&vouch, error))
        return NULL;
    g_autofree char *ending = process_ending(&vouch);
    const char *complaint = strstr(vouch.errors, "vouch: error: ");
    if (WIFEXITED(vouch.status) && WEXITSTATUS(vouch.status) != STATUS_WRONG_CALL)
        return g_strchomp(vouch.output);
    if (complaint)
        return refuse(error, "%s", g_strchomp((char *)complaint + strlen("vouch: error: ")));
    return refuse(error, "'vouch %s' %s", words[0], ending);
}

json_t *measure_coverage(const struct subject *subject, const struct results *results)
{
    bool is_specified =
        g_regex_match_simple("/[*/]@", json_string_value(subject->document->text), 0, 0);
    FOR_EACH(const struct finding, finding, results->findings)
        is_specified |= finding->kind == CHECK_CLAUSE || finding->kind == CHECK_FRAME;
    g_auto(GStrv) compiler = subject_compiler(subject, subject->path);
    struct job job = {.options = subject->options,
                      .compiler = compiler,
                      .deadline = cpu_seconds_used() + subject->options->timeout_seconds};
    bool lost_asserts = false;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) unit = is_specified ? shadow_compile(&job, &lost_asserts, &error) : NULL;
    return unit ? coverage_of_contracts(&job, unit, results, &error) : NULL;
}

static struct unit *unit_of(const struct subject *subject, const char *path, GError **error)
{
    g_auto(GStrv) compiler = subject_compiler(subject, path);
    return shadow_unit(subject->options, compiler, error);
}

json_t *work_invariant(struct subject *subject, const json_t *loop, GError **error)
{
    struct results *results = results_new();
    struct loop_invariant invariant = {
        {g_strdup(subject->path), member_number(loop, "line"), member_number(loop, "column")},
        .expression = g_strdup(member_text(loop, "expression"))};
    g_array_append_val(results->invariants, invariant);
    struct annotator *annotator = annotator_new(subject->text->outline);
    annotator_take_proof(annotator, results);
    g_autoptr(GBytes) probe = annotator_probe(annotator);
    g_autofree char *area = g_strdup_printf("probe-%u", invariant.place.line);
    g_autofree char *copy = stand_in_write(subject->document, area, probe, error);
    struct unit *plain = copy ? unit_of(subject, subject->path, error) : NULL;
    struct unit *probed = plain ? unit_of(subject, copy, error) : NULL;
    if (!probed)
        return NULL;
    g_autoptr(GBytes) annotated = annotator_finish(annotator, plain, probed);
    json_t *edit = text_edit_towards(subject->text, annotated);
    if (edit)
        return json_pack("{s{s[o]}}", "changes", subject->text->uri, edit);
    const char *note = annotator->notes->len ? strstr(annotator->notes->pdata[0], "note: ") : NULL;
    return refuse(error, "%s",
                  note ? note + strlen("note: ") : "this loop has an invariant already");
}

static bool require_saved(const struct subject *subject, GError **error)
{
    return subject->is_saved || refuse(error, "save the file first");
}

static char *own_witness(const struct subject *subject, const json_t *number, GError **error)
{
    if (!require_saved(subject, error))
        return NULL;
    g_autofree char *path = witness_path(subject->document->folder, subject->path,
                                         (unsigned)json_integer_value(number), "graphml");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return refuse(error, "the run has left no witness; verify the file again");
    return g_steal_pointer(&path);
}

json_t *work_witness(struct subject *subject, const json_t *number, GError **error)
{
    g_autofree char *witness = own_witness(subject, number, error);
    if (!witness)
        return NULL;
    json_t *flags = json_array();
    for (char **flag = subject->flags; *flag; flag++)
        json_array_append_new(flags, json_text(*flag));
    return json_pack("{sosososo}", "program", json_text(subject->path), "witness",
                     json_text(witness), "cwd", json_text(subject->directory), "flags", flags);
}

/* The start of the names of a new test's files, such that none of them is taken. */
static char *unused_test_name(const struct subject *subject)
{
    static const char *const endings[] = {".graphml", ".harness.c", ".program.i", ".replay"};
    g_autofree char *stem = source_stem(subject->path);
    for (unsigned number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("%s/%s.test-%u", subject->directory, stem, number);
        bool is_taken = false;
        for (size_t index = 0; index < G_N_ELEMENTS(endings); index++) {
            g_autofree char *path = g_strconcat(name, endings[index], NULL);
            is_taken = is_taken || g_file_test(path, G_FILE_TEST_EXISTS);
        }
        if (!is_taken)
            return g_steal_pointer(&name);
    }
}

json_t *work_replay_test(struct subject *subject, const json_t *number, GError **error)
{
    g_autofree char *witness = own_witness(subject, number, error);
    g_autofree char *name = unused_test_name(subject);
    g_autofree char *kept = g_strconcat(name, ".graphml", NULL);
    g_autofree char *harness = g_strconcat(name, ".harness.c", NULL);
    g_autofree char *contents = NULL;
    if (!witness || !g_file_get_contents(witness, &contents, NULL, error) ||
        !g_file_set_contents(kept, contents, -1, error))
        return NULL;
    g_autofree char *output = run_vouch(
        subject, (const char *[]){"replay", "--keep", "--witness", kept, subject->path, NULL},
        error);
    if (!g_file_test(harness, G_FILE_TEST_EXISTS)) {
        remove(kept);
        return output ? refuse(error, "no test was written: %s", output) : NULL;
    }
    if (!output)
        return NULL;
    g_autofree char *message = g_strdup_printf("Wrote %s.\n%s", harness, output);
    return json_pack("{soso}", "message", json_text(message), "file", json_text(harness));
}

json_t *work_validate(struct subject *subject, const json_t *path, GError **error)
{
    const char *words[] = {"validate", "--witness", json_string_value(path), subject->path, NULL};
    g_autofree char *output =
        require_saved(subject, error) ? run_vouch(subject, words, error) : NULL;
    return output ? json_pack("{so}", "message", json_text(output)) : NULL;
}
