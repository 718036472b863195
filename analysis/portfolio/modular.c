#include "analysis/portfolio/modular.h"

#include "analysis/deduction/deduction.h"
#include "analysis/engine/ledger.h"
#include "analysis/portfolio/reach.h"

enum {
    DEEP_FACTOR = 10,
    LEMMA_WORK = 60000,
    MOST_FULL_PROBES = 6 /* in a build; more share as much work */
};

static void warn(const struct modular *modular, const struct objection *objection, const char *tag)
{
    struct position position = objection->position;
    struct remark remark = {.place = {g_strdup(unit_string(modular->program->unit, position.file)),
                                      position.line, position.column},
                            .is_warning = true,
                            .tag = g_strdup(tag),
                            .text = g_strdup(objection->text)};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&modular->supervision->lock);
    g_array_append_val(modular->results->remarks, remark);
}

static void report_objections(const struct modular *modular)
{
    const GArray *objections = modular->program->contracts->specification->objections;
    FOR_EACH(const struct objection, objection, objections)
        warn(modular, objection, "vouch-acsl");
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&modular->supervision->lock);
    if (objections->len && !modular->results->incomplete)
        modular->results->incomplete = g_strdup("an ACSL annotation is not checked");
}

static GArray *wanted_checks(const struct modular *modular, struct call_graph *graph,
                             const struct probe *probe)
{
    GArray *wanted = g_array_new(FALSE, FALSE, sizeof(check_id));
    g_autoptr(GArray) reached = call_graph_checks(graph, probe->harness);
    FOR_EACH(check_id, id, reached) {
        const struct check *check = unit_check(modular->program->unit, *id);
        bool is_own = check->function == probe->function &&
                      (check->kind == CHECK_CLAUSE || check->kind == CHECK_FRAME);
        if ((is_own ? probe->serves_own_clauses : probe->serves_other_checks) &&
            ledger_verdict(modular->ledger, *id) == VERDICT_UNKNOWN)
            g_array_append_val(wanted, *id);
    }
    return wanted;
}

static void search(const struct modular *modular, struct call_graph *graph,
                   const struct probe *probe, uint64_t work)
{
    g_autoptr(GArray) wanted = wanted_checks(modular, graph, probe);
    if (!wanted->len)
        return;
    struct options options = *modular->options;
    options.witness_formats = 0;
    struct task *task = task_new(modular->program, &options, probe->harness, wanted, modular->smt,
                                 modular->interpreter, modular->ledger);
    task->only_refutes = true;
    schedule_run(task, work, modular->results, modular->supervision);
    task_free(task);
}

static bool is_of_lemma(const struct contracts *contracts, const struct probe *probe)
{
    return probe->function >= contracts->outline.functions->len;
}

/* Anything would follow from a false one. */
static void withdraw_false_lemmas(const struct modular *modular)
{
    const struct contracts *contracts = modular->program->contracts;
    struct call_graph *graph = call_graph_new(modular->program->unit);
    FOR_EACH(const struct probe, probe, contracts->probes)
        if (is_of_lemma(contracts, probe))
            search(modular, graph, probe, LEMMA_WORK);
    call_graph_free(graph);
    GArray *facts = contracts->specification->facts;
    for (guint index = facts->len; index-- > 0;)
        if (ledger_verdict(modular->ledger, g_array_index(facts, struct clause, index).check) ==
            VERDICT_VIOLATED)
            g_array_remove_index(facts, index);
}

/* One more proof is then expected than there are entry points to give one. */
static void withhold_proof(const struct modular *modular, check_id check)
{
    if (ledger_verdict(modular->ledger, check) != VERDICT_UNKNOWN)
        return;
    ledger_expect(modular->ledger, check);
    ledger_explain(modular->ledger, check, "it does not follow from the contracts", false);
}

bool *modular_deduce(const struct modular *modular, check_id *given)
{
    const struct unit *unit = modular->program->unit;
    report_objections(modular);
    withdraw_false_lemmas(modular);
    struct deduction deduction =
        deduce(modular->program, modular->options->effort == EFFORT_DEEP ? DEEP_FACTOR : 1,
               &modular->supervision->stop);
    modular->supervision->met_clock |= deduction.met_clock;
    bool *is_deduced = g_new0(bool, unit->checks->len);
    FOR_EACH_ID(check, unit->checks) {
        const struct conclusion *conclusion = &deduction.conclusions[check];
        is_deduced[check] = conclusion->is_proved;
        given[check] = conclusion->given;
        if (conclusion->needs_stronger_contract)
            withhold_proof(modular, check);
        if (conclusion->reason)
            ledger_explain(modular->ledger, check, conclusion->reason, true);
    }
    FOR_EACH(check_id, check, modular->program->contracts->about_writing)
        if (!is_deduced[*check])
            withhold_proof(modular, *check);
    FOR_EACH(const struct objection, contradiction, deduction.contradictions)
        warn(modular, contradiction, "vouch-vacuous");
    struct stage_cost cost = {g_strdup("deduction"), deduction.cpu_seconds, deduction.work,
                              deduction.proved_count};
    g_mutex_lock(&modular->supervision->lock);
    g_array_append_val(modular->results->costs, cost);
    g_mutex_unlock(&modular->supervision->lock);
    deduction_clear(&deduction);
    return is_deduced;
}

void modular_probe(const struct modular *modular, uint64_t work)
{
    const GArray *probes = modular->program->contracts->probes;
    struct call_graph *graph = call_graph_new(modular->program->unit);
    uint32_t count = 0;
    FOR_EACH(const struct probe, probe, probes) {
        g_autoptr(GArray) wanted = wanted_checks(modular, graph, probe);
        count += wanted->len > 0;
    }
    if (modular->options->effort == EFFORT_DEEP)
        work *= 3;
    else if (count > MOST_FULL_PROBES)
        work = work * MOST_FULL_PROBES / count;
    FOR_EACH(const struct probe, probe, probes)
        search(modular, graph, probe, work);
    call_graph_free(graph);
}
