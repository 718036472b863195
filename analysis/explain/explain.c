/* From findings to their checks, executions and derivations. */
#include "analysis/explain/account.h"
#include "analysis/explain/suggestion.h"
#include "analysis/results/wording.h"
#include "analysis/sequent/infer.h"

enum {
    MOST_CONFIRMS = 48 /* of one check */
};

struct explainer {
    struct symbolic *symbolic;
    const struct results *results;
    const struct inquiry *inquiry;
    check_id *checks;       /* by finding */
    GHashTable *executions; /* by function */
    GArray *simplifiers;
    bool is_stepping;
};

static bool is_finding_of(const struct unit *unit, const struct finding *finding, check_id id)
{
    const struct check *check = unit_check(unit, id);
    return check->position.line == finding->place.line &&
           check->position.column == finding->place.column && check->kind == finding->kind &&
           !g_strcmp0(unit_string(unit, check->position.file), finding->place.file);
}

/* The findings at one place are in the order of their checks. */
static check_id *match_findings(const struct program *program, const struct results *results)
{
    check_id *checks = g_new0(check_id, results->findings->len + 1);
    g_autoptr(GArray) unmatched = g_array_copy(program->selected);
    for (guint index = 0; index < results->findings->len; index++)
        FOR_EACH(check_id, check, unmatched)
            if (*check &&
                is_finding_of(program->unit,
                              &g_array_index(results->findings, struct finding, index), *check)) {
                checks[index] = *check;
                *check = 0;
                break;
            }
    return checks;
}

/* A proof that leans on an unproved check does not count. */
static enum verdict verdict_of(const struct explainer *explainer, check_id check)
{
    for (guint index = 0; index < explainer->results->findings->len; index++) {
        const struct finding *finding =
            &g_array_index(explainer->results->findings, struct finding, index);
        if (explainer->checks[index] != check)
            continue;
        bool leans = finding->verdict == VERDICT_PROVED && finding->message &&
                     g_regex_match_simple(", given line [0-9]+$", finding->message, G_REGEX_RAW, 0);
        return leans ? VERDICT_UNKNOWN : finding->verdict;
    }
    return VERDICT_UNKNOWN;
}

/* Anything would follow from a false one. */
static void sort_lemmas(struct explainer *explainer)
{
    struct symbolic *symbolic = explainer->symbolic;
    FOR_EACH(const struct clause, fact, symbolic->contracts->specification->facts) {
        if (!fact->check)
            continue;
        enum verdict verdict = verdict_of(explainer, fact->check);
        if (verdict != VERDICT_PROVED)
            g_hash_table_add(verdict == VERDICT_VIOLATED ? symbolic->false_lemmas
                                                         : symbolic->open_lemmas,
                             GUINT_TO_POINTER(fact->check));
        else if (lemma_is_simplifier(symbolic->unit, fact))
            g_array_append_vals(explainer->simplifiers, fact, 1);
    }
}

static const struct execution *execution_for(struct explainer *explainer, check_id check)
{
    struct symbolic *symbolic = explainer->symbolic;
    const GArray *facts = symbolic->contracts->specification->facts;
    function_id function = unit_check(symbolic->unit, check)->function;
    for (guint index = 0; index < facts->len; index++)
        if (g_array_index(facts, struct clause, index).check == check)
            return execution_of_lemma(symbolic, index);
    if (function >= symbolic->unit->functions->len ||
        !unit_function(symbolic->unit, function)->entry)
        return NULL;
    if (!g_hash_table_contains(explainer->executions, GUINT_TO_POINTER(function)))
        g_hash_table_insert(explainer->executions, GUINT_TO_POINTER(function),
                            execution_of_function(symbolic, function));
    return g_hash_table_lookup(explainer->executions, GUINT_TO_POINTER(function));
}

/* Earlier loops go first, as later ones may build on them. Whether anything was found. */
static bool infer_on_path(const struct explainer *explainer, const struct execution *execution,
                          const struct finding *finding, const struct statement *last)
{
    while (last && !last->visit)
        last = last->previous;
    if (!last)
        return false;
    bool has_found = infer_on_path(explainer, execution, finding, last->previous);
    g_autoptr(GPtrArray) hints = g_ptr_array_new();
    FOR_EACH(const struct loop_invariant, invariant, explainer->results->invariants)
        if (invariant->place.line == last->line)
            g_ptr_array_add(hints, invariant->expression);
    if (finding->invariant)
        g_ptr_array_add(hints, finding->invariant);
    return loop_infer(execution, last->visit, hints) || has_found;
}

static struct derivation derivation_of(struct explainer *explainer,
                                       const struct execution *execution,
                                       const struct finding *finding,
                                       const struct statement *confirm)
{
    const struct inquiry *inquiry = explainer->inquiry;
    struct derivation model = {explainer->symbolic,
                               execution,
                               confirm,
                               explainer->simplifiers,
                               inquiry->derivation || inquiry->steps,
                               .keeps_all_givens = inquiry->all_givens};
    infer_on_path(explainer, execution, finding, confirm);
    model.choose = explainer->is_stepping ? stepping_choose : NULL;
    derive(&model);
    explainer->is_stepping = model.choose;
    return model;
}

static void add_suggestion(json_t *check, const struct execution *execution,
                           struct suggestion found)
{
    if (found.claim)
        json_object_set_new(check, "suggestion",
                            json_pack("{so ss si}", "clause",
                                      account_text(symbolic_text(execution->symbolic, "%s %s;",
                                                                 found.keyword, found.claim)),
                                      "kind", found.keyword, "line", (int)found.line));
}

/* Gives why the conditions are not all there, or NULL. */
static const char *add_conditions(struct explainer *explainer, const struct execution *execution,
                                  check_id id, struct account *account, json_t *check)
{
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(struct failure));
    const char *limit = g_hash_table_lookup(execution->skipped, GUINT_TO_POINTER(id));
    uint32_t count = 0;
    for (guint index = 0; index < execution->goals->len; index++) {
        const struct statement *confirm = execution->goals->pdata[index];
        if (confirm->check != id)
            continue;
        if (++count > MOST_CONFIRMS || !budget_left(&explainer->symbolic->budget))
            return count > MOST_CONFIRMS ? "more paths lead here than are shown"
                                         : EXPLANATION_BUDGET_SPENT;
        struct derivation derivation =
            derivation_of(explainer, execution, account->finding, confirm);
        account_add(account, &derivation);
        for (guint each = 0; each < derivation.leaves->len; each++) {
            struct failure failure = {confirm, derivation.leaves->pdata[each]};
            if (failure.leaf->status != CONDITION_PROVED)
                g_array_append_val(failures, failure);
        }
    }
    enum verdict verdict = account->finding->verdict;
    if (!limit && failures->len && verdict != VERDICT_PROVED)
        add_suggestion(check, execution, suggest(execution, failures, verdict == VERDICT_VIOLATED));
    if (!limit && !failures->len && verdict == VERDICT_VIOLATED) {
        json_array_clear(account->conditions);
        json_array_clear(account->trees);
        return "the failing run does what these conditions cannot express";
    }
    return limit ?: count ? NULL : "no path through the function needs it";
}

static const char *explain_check(struct explainer *explainer, check_id id, struct account *account,
                                 json_t *check)
{
    struct budget *budget = &explainer->symbolic->budget;
    const struct inquiry *inquiry = explainer->inquiry;
    enum check_kind kind = account->finding->kind;
    if (kind == CHECK_LEAK || kind == CHECK_CLEANUP)
        return "a leak is a property of whole runs, and has no condition at one place";
    budget->limit = MIN(inquiry->work, budget->spent + inquiry->work_per_check);
    if (!budget_left(budget))
        return EXPLANATION_BUDGET_SPENT;
    const struct execution *execution = id ? execution_for(explainer, id) : NULL;
    if (!execution || execution->failure)
        return execution ? execution->failure : "it does not stand in a function of this file";
    budget->limit = MIN(inquiry->work, budget->spent + inquiry->work_per_check);
    return add_conditions(explainer, execution, id, account, check);
}

static json_t *check_json(struct explainer *explainer, guint index)
{
    const struct unit *unit = explainer->symbolic->unit;
    const struct finding *finding =
        &g_array_index(explainer->results->findings, struct finding, index);
    check_id id = explainer->checks[index];
    json_t *check =
        json_pack("{si si si so* ss so ss so*}", "finding", (int)index, "line",
                  (int)finding->place.line, "column", (int)finding->place.column, "function",
                  account_text(finding->function), "tag", check_tag(finding->kind), "subject",
                  account_text(unit_string(unit, unit_check(unit, id)->subject)), "verdict",
                  verdict_name(finding->verdict), "message", account_text(finding->message));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    struct account account = {
        explainer->inquiry,
        finding,
        finding->function && g_ptr_array_find_with_equal_func(explainer->results->entries,
                                                              finding->function, g_str_equal, NULL),
        json_array(),
        json_array(),
        places};
    json_object_set_new(check, "conditions", account.conditions);
    const char *limit = explain_check(explainer, id, &account, check);
    if (limit)
        json_object_set_new(check, "limit", account_text(limit));
    if (explainer->inquiry->derivation)
        json_object_set(check, "derivation", account.trees);
    json_decref(account.trees);
    return check;
}

json_t *explain_checks(const struct program *program, const struct results *results,
                       const struct inquiry *inquiry)
{
    struct symbolic *symbolic = symbolic_new(program);
    g_autofree check_id *ids = match_findings(program, results);
    struct explainer explainer = {symbolic,
                                  results,
                                  inquiry,
                                  ids,
                                  symbolic_table(symbolic),
                                  symbolic_array(symbolic, sizeof(struct clause)),
                                  .is_stepping = inquiry->steps};
    sort_lemmas(&explainer);
    /* The budget goes first to the checks that are not proved. */
    g_autofree json_t **explained = g_new0(json_t *, results->findings->len + 1);
    for (int round = 0; round < 2; round++)
        for (guint index = 0; index < results->findings->len; index++) {
            const struct finding *finding =
                &g_array_index(results->findings, struct finding, index);
            if ((finding->verdict == VERDICT_PROVED) == round &&
                inquiry->is_wanted(finding, inquiry->data))
                explained[index] = check_json(&explainer, index);
        }
    json_t *checks = json_array();
    for (guint index = 0; index < results->findings->len; index++)
        if (explained[index])
            json_array_append_new(checks, explained[index]);
    symbolic_free(symbolic);
    return checks;
}
