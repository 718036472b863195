/* One task for each entry point. All get a small budget first, so that a hard one starves none. */
#include "analysis/portfolio/analyse.h"

#include "analysis/blame/blame.h"
#include "analysis/engine/ledger.h"
#include "analysis/portfolio/own_state.h"
#include "analysis/portfolio/allowance.h"
#include "analysis/portfolio/inferred.h"
#include "analysis/portfolio/modular.h"
#include "analysis/portfolio/reach.h"
#include "analysis/portfolio/recall.h"
#include "analysis/portfolio/schedule.h"
#include "analysis/portfolio/summary.h"
#include "analysis/sharing/share.h"

enum {
    /* Up to this size, a program's proofs are left to the engines, which give its witness
       invariants. */
    SMALL_PROGRAM_CHECKS = 400,
    PASS_GROWTH = 6
};

struct entry {
    function_id harness;
    bool is_main;
    struct extent extent;
    GArray *open, *unproved; /* of check_id */
};

struct analysis {
    const struct program *program;
    const struct options *options;
    struct results *results;
    struct supervision *supervision;
    struct call_graph *call_graph;
    struct ledger *ledger;
    struct smt *smt;
    struct interpreter *interpreter;
    struct inferences inferences;
    uint32_t operations; /* of the user's code that the entry points reach */
    bool is_thrifty;     /* only a few entry points get a turn */
    GArray *entries;     /* of struct entry */
    check_id *given;     /* by check: one that its proof may lean on */
};

static void set_incomplete(struct analysis *analysis, const char *reason)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&analysis->supervision->lock);
    g_free(analysis->results->incomplete);
    analysis->results->incomplete = g_strdup(reason);
}

static void describe_unit(struct analysis *analysis)
{
    const struct unit *unit = analysis->program->unit;
    struct results *results = analysis->results;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&analysis->supervision->lock);
    results->source = g_strdup(unit_string(unit, unit->header.source));
    results->source_hash = g_strdup(unit_string(unit, unit->header.source_hash));
    results->pointer_bits = unit->header.pointer_bits;
    FOR_EACH(struct entry_point, entry, analysis->program->entries)
        g_ptr_array_add(results->entries,
                        g_strdup(unit_string(unit, unit_function(unit, entry->function)->name)));
    for (guint index = 0; index < analysis->program->assumptions->len; index++)
        g_ptr_array_add(results->assumptions,
                        g_strdup(analysis->program->assumptions->pdata[index]));
    for (uint32_t index = 0; index < unit->header.notes.count; index++) {
        string_id text = unit_list_item(unit, unit->header.notes, index);
        g_ptr_array_add(results->assumptions, g_strdup(unit_string(unit, text)));
    }
}

static void add_entry(struct analysis *analysis, struct entry entry, const GArray *reached)
{
    entry.open = g_array_new(FALSE, FALSE, sizeof(check_id));
    FOR_EACH(const check_id, check, reached)
        if (ledger_expect(analysis->ledger, *check))
            g_array_append_val(entry.open, *check);
    entry.unproved = g_array_copy(entry.open);
    g_array_append_val(analysis->entries, entry);
}

static bool is_in_build(const struct analysis *analysis)
{
    return analysis->options->effort == EFFORT_BUILD && analysis->options->engine == ENGINE_AUTO;
}

static void measure_unit(struct analysis *analysis)
{
    g_autoptr(GArray) harnesses = g_array_new(FALSE, FALSE, sizeof(function_id));
    FOR_EACH(struct entry_point, point, analysis->program->entries)
        g_array_append_val(harnesses, point->harness);
    analysis->operations = call_graph_operations(analysis->call_graph, harnesses);
    analysis->is_thrifty = is_in_build(analysis) && program_has_callbacks(analysis->program) &&
                           allowance_is_scarce(analysis->operations);
}

/* Those too large for a turn share one entry, without a harness: each may reach most of the unit,
   so lists of their own would grow with the square of its size. */
static void add_entries(struct analysis *analysis)
{
    const struct unit *unit = analysis->program->unit;
    g_autoptr(GArray) too_large = g_array_new(FALSE, FALSE, sizeof(function_id));
    FOR_EACH(struct entry_point, point, analysis->program->entries) {
        const char *name = unit_string(unit, unit_function(unit, point->function)->name);
        struct entry entry = {point->harness, .is_main = g_str_equal(name, "main")};
        uint32_t most = analysis->is_thrifty
                            ? allowance_largest_entry(analysis->operations, entry.is_main)
                            : G_MAXUINT32;
        entry.extent = call_graph_extent(analysis->call_graph, entry.harness, most);
        if (entry.extent.operations > most) {
            g_array_append_val(too_large, entry.harness);
            continue;
        }
        g_autoptr(GArray) reached = call_graph_checks(analysis->call_graph, entry.harness);
        add_entry(analysis, entry, reached);
    }
    if (!too_large->len)
        return;
    g_autoptr(GArray) reached = call_graph_checks_of_all(analysis->call_graph, too_large);
    add_entry(analysis, (struct entry){.extent = {G_MAXUINT32, .calls_outside = true}}, reached);
}

static bool is_over(const struct analysis *analysis)
{
    return g_atomic_int_get(&analysis->supervision->stop) ||
           (analysis->options->svcomp && ledger_has_violation(analysis->ledger));
}

static bool is_unproved(const struct analysis *analysis, check_id check)
{
    return ledger_verdict(analysis->ledger, check) != VERDICT_PROVED;
}

static void keep_checks(const struct analysis *analysis, GArray *checks,
                        bool (*is_kept)(const struct analysis *, check_id))
{
    guint kept = 0;
    FOR_EACH(check_id, check, checks)
        if (is_kept(analysis, *check))
            g_array_index(checks, check_id, kept++) = *check;
    g_array_set_size(checks, kept);
}

static void keep_open_checks(struct analysis *analysis, struct entry *entry, const bool *open)
{
    guint kept = 0;
    FOR_EACH(check_id, check, entry->open)
        if ((!open || open[*check]) && ledger_verdict(analysis->ledger, *check) != VERDICT_VIOLATED)
            g_array_index(entry->open, check_id, kept++) = *check;
    g_array_set_size(entry->open, kept);
}

/* The cache must know of all that this reads and changes: see recall.h. */
static void run_task(struct attempt *attempt, void *context)
{
    struct analysis *analysis = context;
    struct task *task = attempt->task;
    attempt->goes_on = schedule_run(task, attempt->work, analysis->results, analysis->supervision);
    g_autofree bool *is_doubtful = g_new0(bool, analysis->program->unit->checks->len);
    bool has_doubts = false;
    FOR_EACH(check_id, check, attempt->unproved)
        has_doubts |= is_doubtful[*check] = !task->proved[*check];
    summary_blame_loops(task);
    if (!is_over(analysis))
        summary_find_givens(task, is_doubtful, attempt->given);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&analysis->supervision->lock);
    if (!has_doubts)
        summary_add_invariants(task, analysis->call_graph, analysis->results);
}

/* Returns whether more work could help. */
static bool attempt_task(struct analysis *analysis, struct entry *entry, struct task *task,
                         uint64_t work)
{
    g_autofree check_id *given = g_new0(check_id, analysis->program->unit->checks->len);
    struct attempt attempt = {task,
                              recall_round_work(work),
                              entry->unproved,
                              analysis->call_graph,
                              analysis->supervision,
                              analysis->results,
                              .given = given};
    recall_or_run(&attempt, run_task, analysis);
    FOR_EACH_ID(check, analysis->program->unit->checks)
        analysis->given[check] = analysis->given[check] ?: given[check];
    for (guint index = entry->unproved->len; index-- > 0;)
        if (task->proved[g_array_index(entry->unproved, check_id, index)])
            g_array_remove_index_fast(entry->unproved, index);
    return attempt.goes_on;
}

static void qualify_proofs(struct analysis *analysis)
{
    FOR_EACH_ID(check, analysis->program->unit->checks)
        if (analysis->given[check] && ledger_verdict(analysis->ledger, check) == VERDICT_PROVED &&
            ledger_verdict(analysis->ledger, analysis->given[check]) != VERDICT_PROVED)
            ledger_qualify(analysis->ledger, check, analysis->given[check]);
}

static void work_on(struct analysis *analysis, struct entry *entry, uint64_t work)
{
    keep_open_checks(analysis, entry, NULL);
    if (!entry->open->len || is_over(analysis))
        return;
    /* What Z3 has seen sways its answers, and the cache may have spared the earlier tasks. */
    smt_free(analysis->smt);
    analysis->smt = smt_new();
    struct task *task = task_new(analysis->program, analysis->options, entry->harness, entry->open,
                                 analysis->smt, analysis->interpreter, analysis->ledger);
    bool goes_on = attempt_task(analysis, entry, task, work);
    keep_open_checks(analysis, entry, task->open);
    if (!goes_on && !g_atomic_int_get(&analysis->supervision->stop)) {
        const char *reason = is_over(analysis) ? "the analysis stopped at the first violation"
                                               : "no engine could decide it";
        FOR_EACH(check_id, check, entry->open)
            ledger_explain(analysis->ledger, *check, reason, false);
        g_array_set_size(entry->open, 0);
    }
    task_free(task);
}

static uint32_t count_unfinished(const struct analysis *analysis)
{
    uint32_t count = 0;
    FOR_EACH(struct entry, entry, analysis->entries)
        count += entry->open->len > 0;
    return count;
}

static void keep_undeduced(struct analysis *analysis, struct entry *entry, const bool *is_deduced)
{
    g_array_set_size(entry->open, 0);
    FOR_EACH(check_id, check, entry->unproved)
        if (is_deduced[*check])
            ledger_prove(analysis->ledger, *check, "deduction", NULL);
        else
            g_array_append_val(entry->open, *check);
    g_array_unref(entry->unproved);
    entry->unproved = g_array_copy(entry->open);
}

static struct modular modular_of(const struct analysis *analysis)
{
    return (struct modular){analysis->program,     analysis->options, analysis->results,
                            analysis->supervision, analysis->ledger,  analysis->smt,
                            analysis->interpreter};
}

static void use_contracts(struct analysis *analysis)
{
    struct modular modular = modular_of(analysis);
    g_autofree bool *is_deduced = modular_deduce(&modular, analysis->given);
    FOR_EACH(struct entry, entry, analysis->entries)
        keep_undeduced(analysis, entry, is_deduced);
    modular_probe(&modular, analysis->options->effort == EFFORT_DEEP
                                ? MOST_ENTRY_WORK
                                : allowance_of_probe(analysis->operations));
}

static void look_for_blame(struct analysis *analysis)
{
    /* Under svcomp every input is declared, so any failing run will do. */
    if (analysis->options->svcomp)
        return;
    struct stage_cost cost =
        blame_unit(analysis->program, analysis->options, analysis->ledger, analysis->interpreter,
                   analysis->smt, &analysis->supervision->stop);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&analysis->supervision->lock);
    g_array_append_val(analysis->results->costs, cost);
}

static bool is_provable(const struct analysis *analysis, check_id check)
{
    return analysis->inferences.checks[check].footing != FOOTING_VALID_MEMORY;
}

static bool is_own(const struct analysis *analysis, check_id check)
{
    return analysis->inferences.checks[check].footing == FOOTING_OWN;
}

static GArray *find_allowances(const struct analysis *analysis)
{
    GArray *allowances = g_array_new(FALSE, FALSE, sizeof(struct allowance));
    FOR_EACH(struct entry, entry, analysis->entries)
        g_array_append_val(allowances, ((struct allowance){entry->extent, entry->is_main,
                                                           .open = entry->open->len}));
    if (analysis->is_thrifty)
        allowance_share_thriftily(allowances, analysis->operations);
    else
        allowance_share_evenly(allowances, is_in_build(analysis));
    return allowances;
}

/* The other shares' checks stay among the unproved, since a proof may lean on them. */
static void keep_own_checks(struct analysis *analysis)
{
    uint32_t count = analysis->program->unit->checks->len;
    g_autofree bool *is_open = g_new0(bool, count);
    FOR_EACH(struct entry, entry, analysis->entries)
        FOR_EACH(check_id, check, entry->open)
            is_open[*check] = ledger_verdict(analysis->ledger, *check) != VERDICT_VIOLATED;
    share_divide(analysis->supervision->share, analysis->ledger, is_open, count);
    FOR_EACH(struct entry, entry, analysis->entries)
        keep_open_checks(analysis, entry, is_open);
}

/* Sharing out checks would have every share model most of a library's entry points. */
static void keep_own_share(struct analysis *analysis)
{
    struct share *share = analysis->supervision->share;
    if (analysis->entries->len < 2 * share->count) {
        keep_own_checks(analysis);
        return;
    }
    uint32_t number = 0;
    FOR_EACH(struct entry, entry, analysis->entries)
        if (!share_deal_entry(share, analysis->ledger, number++, entry->unproved))
            g_array_set_size(entry->open, 0);
}

static void run_passes(struct analysis *analysis)
{
    bool is_deep = analysis->options->effort == EFFORT_DEEP;
    uint64_t scale = 1;
    FOR_EACH(struct entry, entry, analysis->entries) {
        keep_checks(analysis, entry->open, is_unproved);
        keep_checks(analysis, entry->unproved, is_unproved);
        bool is_choosy = analysis->is_thrifty && entry->extent.calls_outside && !entry->is_main;
        keep_checks(analysis, entry->open, is_choosy ? is_own : is_provable);
    }
    if (analysis->supervision->share && analysis->supervision->share->count > 1)
        keep_own_share(analysis);
    do {
        bool is_last = is_deep && count_unfinished(analysis) == 1;
        g_autoptr(GArray) allowances = find_allowances(analysis);
        const struct allowance *allowance = (struct allowance *)(void *)allowances->data;
        FOR_EACH(struct entry, entry, analysis->entries) {
            if (allowance->work)
                work_on(analysis, entry, is_last ? G_MAXINT64 : allowance->work * scale);
            allowance++;
        }
        scale *= PASS_GROWTH;
    } while (is_deep && count_unfinished(analysis) && !is_over(analysis));
}

static void decide(struct analysis *analysis)
{
    const struct program *program = analysis->program;
    bool only_infers = analysis->options->engine == ENGINE_INFERENCE;
    analysis->inferences = inferred_start(program, analysis->options, analysis->ledger,
                                          analysis->results, analysis->supervision);
    if (only_infers || program->selected->len > SMALL_PROGRAM_CHECKS ||
        (program_has_callbacks(program) && !analysis->options->wants_invariants))
        inferred_prove(&analysis->inferences, analysis->ledger, analysis->given);
    if (program->contracts)
        use_contracts(analysis);
    look_for_blame(analysis);
    struct modular modular = modular_of(analysis);
    if (!only_infers) {
        analyse_own_state(&modular, analysis->given);
        run_passes(analysis);
    }
    inferred_prove(&analysis->inferences, analysis->ledger, analysis->given);
    if (analysis->supervision->share)
        share_keep_givens(analysis->supervision->share, analysis->given,
                          program->unit->checks->len);
    else
        qualify_proofs(analysis);
}

void analyse(const struct program *program, const struct options *options, struct results *results,
             struct supervision *supervision)
{
    struct analysis analysis = {program, options, results, supervision, .smt = smt_new()};
    /* Until every entry point is counted, a check would pass for unreached. */
    set_incomplete(&analysis, "the analysis did not start");
    describe_unit(&analysis);
    analysis.call_graph = call_graph_new(program->unit);
    analysis.ledger = ledger_new(program, results, &supervision->lock);
    ledger_admit(analysis.ledger, supervision->share
                                      ? share_start(supervision->share, results, &supervision->lock)
                                      : supervision->spectator);
    analysis.entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    measure_unit(&analysis);
    add_entries(&analysis);
    bool lacks_entries = !program->entries->len && program->selected->len;
    set_incomplete(&analysis, lacks_entries ? "there is no entry point" : NULL);

    analysis.interpreter = interpreter_new(program, &supervision->stop);
    if (options->memory_mebibytes)
        interpreter_limit_memory(analysis.interpreter,
                                 ((uint64_t)options->memory_mebibytes << 20) / 3);
    g_autofree check_id *given = analysis.given = g_new0(check_id, program->unit->checks->len);
    decide(&analysis);

    FOR_EACH(struct entry, entry, analysis.entries) {
        g_array_unref(entry->open);
        g_array_unref(entry->unproved);
    }
    g_array_unref(analysis.entries);
    inferences_clear(&analysis.inferences);
    interpreter_free(analysis.interpreter);
    smt_free(analysis.smt);
    ledger_free(analysis.ledger);
    call_graph_free(analysis.call_graph);
}
