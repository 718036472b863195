#include "analysis/portfolio/merge.h"

#include "analysis/engine/givens.h"
#include "analysis/portfolio/reach.h"
#include "analysis/portfolio/schedule.h"
#include "analysis/results/wording.h"
#include "analysis/sharing/counterexample.h"

#define UNCONFIRMED_REASON "a worker's counterexample did not replay here"
#define PARTIAL_REASON "a worker with some of the entry points gave no answer"

struct merger {
    const struct program *program;
    const gint *stop;
    struct results *results;
    struct ledger *ledger;
    GPtrArray *dossiers; /* those with a finding for each check */
};

#define SWAP(first, second)                                                                        \
    do {                                                                                           \
        __typeof__(first) kept = (first);                                                          \
        (first) = (second);                                                                        \
        (second) = kept;                                                                           \
    } while (0)

static struct finding *finding_at(const struct results *results, guint index)
{
    return &g_array_index(results->findings, struct finding, index);
}

static bool have_same_checks(const struct results *ours, const struct results *theirs)
{
    if (ours->findings->len != theirs->findings->len)
        return false;
    for (guint index = 0; index < ours->findings->len; index++) {
        const struct finding *our = finding_at(ours, index), *their = finding_at(theirs, index);
        if (our->kind != their->kind || our->place.line != their->place.line ||
            our->place.column != their->place.column || !their->message ||
            g_strcmp0(our->place.file, their->place.file) != 0 ||
            g_strcmp0(our->function, their->function) != 0)
            return false;
    }
    return true;
}

static bool has_remark(const struct results *results, const struct remark *wanted)
{
    FOR_EACH(const struct remark, remark, results->remarks)
        if (remark->place.line == wanted->place.line &&
            remark->place.column == wanted->place.column &&
            g_strcmp0(remark->place.file, wanted->place.file) == 0 &&
            g_strcmp0(remark->text, wanted->text) == 0)
            return true;
    return false;
}

/* These come from the first look, so any share that got so far has them all. */
static void take_description(struct results *ours, struct results *theirs)
{
    SWAP(ours->source, theirs->source);
    SWAP(ours->source_hash, theirs->source_hash);
    SWAP(ours->pointer_bits, theirs->pointer_bits);
    SWAP(ours->entries, theirs->entries);
    SWAP(ours->invariants, theirs->invariants);
    SWAP(ours->contracts, theirs->contracts);
    SWAP(ours->assumptions, theirs->assumptions);
    SWAP(ours->remarks, theirs->remarks);
}

static void take_asides(struct results *ours, struct results *theirs)
{
    if (!ours->incomplete)
        SWAP(ours->incomplete, theirs->incomplete);
    FOR_EACH(struct remark, remark, theirs->remarks) {
        if (has_remark(ours, remark))
            continue;
        g_array_append_val(ours->remarks, *remark);
        *remark = (struct remark){0};
    }
    FOR_EACH(const struct stage_cost, cost, theirs->costs) {
        struct stage_cost *sum = schedule_cost(ours, cost->name ?: "");
        sum->cpu_seconds += cost->cpu_seconds;
        sum->work += cost->work;
        sum->decided += cost->decided;
    }
}

/* False when the dossier is not about this program. One that a limit cut short may be empty. */
static bool admit(struct merger *merger, struct dossier *dossier)
{
    struct results *theirs = dossier->results;
    bool is_whole = have_same_checks(merger->results, theirs);
    if (!is_whole && (theirs->findings->len || !theirs->incomplete))
        return false;
    if (is_whole && !merger->dossiers->len)
        take_description(merger->results, theirs);
    if (is_whole)
        g_ptr_array_add(merger->dossiers, dossier);
    take_asides(merger->results, theirs);
    return true;
}

static int weight_of(const struct finding *finding)
{
    static const int weights[VERDICT_COUNT] = {[VERDICT_UNKNOWN] = 2,
                                               [VERDICT_CONDITIONAL] = 3,
                                               [VERDICT_PROVED] = 4,
                                               [VERDICT_VIOLATED] = 5};
    return g_str_equal(finding->message, SHARE_FOREIGN_REASON) ? 1 : weights[finding->verdict];
}

/* Where each share has some of the entry points, a proof is the least that can be said. */
static int weight_by_entry(const struct finding *finding)
{
    if (finding->verdict != VERDICT_PROVED)
        return 2 + weight_of(finding);
    return g_strcmp0(finding->engine, SHARE_FOREIGN_ENGINE) != 0;
}

static uint32_t count_partners(const struct merger *merger)
{
    uint32_t partners = 0;
    for (guint number = 0; number < merger->dossiers->len; number++)
        partners = MAX(partners, ((struct dossier *)merger->dossiers->pdata[number])->partners);
    return partners;
}

/* Of a violation, only the engine's name is left, for the replay to tell the rest. */
static void withhold(struct finding *finding, const char *reason)
{
    g_free(finding->message);
    g_clear_pointer(&finding->entry, g_free);
    g_clear_pointer(&finding->events, g_array_unref);
    g_clear_pointer(&finding->inputs, g_array_unref);
    finding->message = g_strdup(reason);
    finding->verdict = VERDICT_UNKNOWN;
}

static bool is_withheld(const struct finding *finding)
{
    return finding->verdict == VERDICT_UNKNOWN && g_str_equal(finding->message, UNCONFIRMED_REASON);
}

static void take_findings(const struct merger *merger)
{
    uint32_t partners = count_partners(merger);
    int (*weigh)(const struct finding *) = partners ? weight_by_entry : weight_of;
    for (guint index = 0; index < merger->results->findings->len; index++) {
        struct finding *best = NULL, *ours = finding_at(merger->results, index);
        for (guint number = 0; number < merger->dossiers->len; number++) {
            const struct dossier *dossier = merger->dossiers->pdata[number];
            struct finding *theirs = finding_at(dossier->results, index);
            if (!best || weigh(theirs) > weigh(best))
                best = theirs;
        }
        SWAP(*ours, *best);
        if (ours->verdict == VERDICT_VIOLATED)
            withhold(ours, UNCONFIRMED_REASON);
        else if (ours->verdict == VERDICT_PROVED && partners > merger->dossiers->len)
            withhold(ours, PARTIAL_REASON);
    }
}

static void replay_all(const struct merger *merger, const struct options *options)
{
    struct replayer replayer = {merger->program, merger->ledger,
                                ((uint64_t)options->memory_mebibytes << 20) / 3, merger->stop,
                                NULL};
    for (guint number = 0; number < merger->dossiers->len; number++) {
        GVariant *list = ((struct dossier *)merger->dossiers->pdata[number])->counterexamples;
        for (gsize item = 0; item < g_variant_n_children(list); item++) {
            g_autoptr(GVariant) counterexample = g_variant_get_child_value(list, item);
            uint32_t index = counterexample_finding(counterexample);
            if (index < merger->results->findings->len &&
                is_withheld(finding_at(merger->results, index)))
                counterexample_replay(&replayer, counterexample,
                                      finding_at(merger->results, index));
        }
    }
    replayer_clear(&replayer);
}

static bool is_proved(const struct merger *merger, check_id check)
{
    return ledger_verdict(merger->ledger, check) == VERDICT_PROVED;
}

/* Sets `given` for the entry point, if it reaches both an unsure proof and an unproved check. */
static void find_givens(const struct merger *merger, const GArray *reached, function_id harness,
                        const bool *is_unsure, check_id *given)
{
    g_autofree bool *is_doubtful = g_new0(bool, merger->program->unit->checks->len);
    bool has_doubts = false, is_needed = false;
    FOR_EACH(check_id, check, reached) {
        has_doubts |= is_doubtful[*check] =
            !is_proved(merger, *check) &&
            ledger_verdict(merger->ledger, *check) != VERDICT_NOT_ANALYSED;
        is_needed |= is_unsure[*check] && !given[*check];
    }
    if (!has_doubts || !is_needed)
        return;
    struct terms *terms = terms_new();
    struct budget budget = {.limit = G_MAXINT64, .stop = merger->stop};
    struct model *model = model_build(merger->program, harness, terms, 0, &budget);
    if (model)
        givens_find(model, is_doubtful, given);
    model_free(model);
    terms_free(terms);
}

/* Only where a share has built a model, so this takes no longer than that did. */
static void find_givens_again(const struct merger *merger, const bool *is_unsure, check_id *given)
{
    g_autoptr(GHashTable) modelled = g_hash_table_new(NULL, NULL);
    for (guint number = 0; number < merger->dossiers->len; number++) {
        gsize count = 0;
        const function_id *harnesses =
            g_variant_get_fixed_array(((struct dossier *)merger->dossiers->pdata[number])->modelled,
                                      &count, sizeof *harnesses);
        while (count--)
            g_hash_table_add(modelled, GUINT_TO_POINTER(harnesses[count]));
    }
    struct call_graph *graph = call_graph_new(merger->program->unit);
    FOR_EACH(const struct entry_point, entry, merger->program->entries) {
        if (!g_hash_table_contains(modelled, GUINT_TO_POINTER(entry->harness)))
            continue;
        g_autoptr(GArray) reached = call_graph_checks(graph, entry->harness);
        find_givens(merger, reached, entry->harness, is_unsure, given);
    }
    call_graph_free(graph);
}

/* A share doubts the checks of the others, and names one doubt for each proof. Where another share
   has proved that one, the proof may yet lean on a second. */
static void qualify_proofs(const struct merger *merger)
{
    const struct unit *unit = merger->program->unit;
    g_autofree check_id *given = g_new0(check_id, unit->checks->len);
    g_autofree check_id *found = g_new0(check_id, unit->checks->len);
    g_autofree bool *is_unsure = g_new0(bool, unit->checks->len);
    for (guint number = 0; number < merger->dossiers->len; number++) {
        gsize count = 0;
        const check_id *theirs = g_variant_get_fixed_array(
            ((struct dossier *)merger->dossiers->pdata[number])->given, &count, sizeof *theirs);
        for (check_id check = 1; check < MIN(count, unit->checks->len); check++) {
            if (!theirs[check] || theirs[check] >= unit->checks->len || given[check])
                continue;
            bool is_stale = is_proved(merger, theirs[check]);
            is_unsure[check] = is_stale && merger->dossiers->len > 1;
            given[check] = is_stale ? 0 : theirs[check];
        }
    }
    find_givens_again(merger, is_unsure, found);
    FOR_EACH_ID(check, unit->checks) {
        check_id doubt = is_unsure[check] ? found[check] : given[check];
        if (doubt && is_proved(merger, check))
            ledger_qualify(merger->ledger, check, doubt);
    }
}

static bool has_withheld(const struct results *results)
{
    FOR_EACH(const struct finding, finding, results->findings)
        if (is_withheld(finding))
            return true;
    return false;
}

struct results *merge_dossiers(const struct program *program, const struct options *options,
                               const GPtrArray *dossiers, const gint *stop, bool *is_repeatable)
{
    GMutex lock;
    g_mutex_init(&lock);
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    struct results *results = results_new();
    struct merger merger = {program, stop, results, ledger_new(program, results, &lock), whole};
    for (guint index = 0; index < dossiers->len; index++) {
        struct dossier *dossier = dossiers->pdata[index];
        bool fits = admit(&merger, dossier);
        if (!fits && !results->incomplete)
            results->incomplete =
                g_strdup("a worker's answer lists other checks than the unit has");
        *is_repeatable &= fits && dossier->is_repeatable;
    }
    if (whole->len) {
        take_findings(&merger);
        replay_all(&merger, options);
        qualify_proofs(&merger);
    } else {
        g_array_set_size(results->findings, 0);
    }
    *is_repeatable &= !has_withheld(results) && !g_atomic_int_get(stop);
    ledger_free(merger.ledger);
    g_mutex_clear(&lock);
    return results;
}
