/* A run, in its task's process. */
#include <string.h>

#include "analysis/results/wording.h"
#include "analysis/system/process.h"
#include "ide/lsp/inputs.h"
#include "driver/executor/batch.h"
#include "ide/lsp/task.h"
#include "ide/lsp/view.h"
#include "ide/lsp/work.h"

enum {
    /* The first warning is reported at once. Other news waits, so that a short run does not make
       the editor redraw twice. */
    MICROSECONDS_BETWEEN_REPORTS = 400 * G_TIME_SPAN_MILLISECOND
};

struct watched_job {
    struct job job;
    const struct subject *subject;
    unsigned violated, decided;
    gint64 last_report;
};

static json_t *view_if_news(struct watched_job *watched, const struct results *results)
{
    unsigned violated = 0, decided = 0;
    FOR_EACH(struct finding, finding, results->findings) {
        violated += finding->verdict == VERDICT_VIOLATED;
        decided += finding->verdict != VERDICT_UNKNOWN;
    }
    bool is_due = g_get_monotonic_time() - watched->last_report >= MICROSECONDS_BETWEEN_REPORTS;
    bool is_news = decided != watched->decided || violated != watched->violated;
    if (results->incomplete || !is_news || (!is_due && (watched->violated || !violated)))
        return NULL;
    watched->violated = violated;
    watched->decided = decided;
    json_t *view = view_of_results(watched->subject, results, "running", NULL);
    watched->last_report = g_get_monotonic_time();
    return view;
}

static void observe(const struct job *job, const struct results *results, GMutex *lock)
{
    if (!g_mutex_trylock(lock))
        return;
    json_t *view = view_if_news((struct watched_job *)job, results);
    g_mutex_unlock(lock);
    if (view)
        task_report(view);
}

/* Shows the compiler's first error, in its place if that is in this file. */
static json_t *view_of_refusal(const struct subject *subject, const char *refusal)
{
    g_autoptr(GRegex) regex = g_regex_new("^(.+?):(\\d+):(?:(\\d+):)? (?:fatal )?error: (.*)$",
                                          G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, refusal, 0, &match))
        return view_of_failure(refusal, NULL);
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    struct place place = {parts[1], (uint32_t)g_ascii_strtoull(parts[2], NULL, 10),
                          (uint32_t)g_ascii_strtoull(parts[3], NULL, 10)};
    json_t *range = subject_range(subject, &place);
    bool lacks_flags = !subject->has_build_flags && strstr(parts[0], "fatal error");
    g_autofree char *reason =
        g_strdup_printf("the file does not compile: %s%s", range ? parts[4] : parts[0],
                        lacks_flags ? " (no compile_commands.json gives its flags)" : "");
    return view_of_failure(reason, range);
}

json_t *work_verify(struct subject *subject, const json_t *is_deep, G_GNUC_UNUSED GError **error)
{
    struct options *options = subject->options;
    if (options->skip)
        return view_empty("idle", "skipped, as the option 'skip' asks");
    if (json_is_true(is_deep))
        options->effort = EFFORT_DEEP;
    options->witness_formats = WITNESS_GRAPHML;
    g_auto(GStrv) compiler = subject_compiler(subject, subject->path);
    g_autofree char *file_list = inputs_list_path(subject);
    struct watched_job watched = {{.options = options,
                                   .source = subject->path,
                                   .witness_folder = subject->document->folder,
                                   .compiler = compiler,
                                   .file_list = file_list,
                                   .deadline = cpu_seconds_used() + options->timeout_seconds,
                                   .observe = observe},
                                  subject,
                                  .last_report = g_get_monotonic_time()};
    g_autoptr(GError) refusal = NULL;
    struct results *results = verify_on_executor(&watched.job, &refusal);
    if (!results)
        return view_of_refusal(subject, refusal->message);
    if (results->incomplete && !results->findings->len)
        return view_of_failure(results->incomplete, NULL);
    keep_results(subject, results);
    task_report(view_of_results(subject, results, "done", NULL));
    json_auto_t *coverage = measure_coverage(subject, results);
    return coverage ? view_of_results(subject, results, "done", coverage) : json_null();
}
