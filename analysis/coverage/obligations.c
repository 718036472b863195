/* Use cases and exceptions: what has to be proved from the written specification alone. */
#include "analysis/coverage/study.h"

enum {
    /* Most guessed clauses are false, and the solver would spend all that it may on each. */
    WORK_FOR_GUESS = 200000
};

bool check_is_of_clause(const struct unit *unit, check_id check)
{
    enum check_kind kind = unit_check(unit, check)->kind;
    return kind == CHECK_CLAUSE || kind == CHECK_FRAME;
}

static bool has_failed(const struct study *study, check_id check)
{
    return g_hash_table_contains(study->failed, GUINT_TO_POINTER(check));
}

/* Added invariants take no proof away. */
static bool is_settled(const struct study *study, check_id check)
{
    return study->written && !has_failed(study->written, check) &&
           unit_check(study->symbolic->unit, check)->position.line;
}

/* One `ensures` is not proved from another, so that their order does not matter. */
static const struct statement *last_before(const struct study *study,
                                           const struct statement *confirm)
{
    const struct statement *last = confirm->previous;
    while (last && last->kind == STATEMENT_CONFIRM && draft_is_ensures(study, last->check))
        last = last->previous;
    return last;
}

static bool is_from_specification(const struct unit *unit, const struct given *given)
{
    if (given->source && given->source->kind == STATEMENT_CONFIRM)
        return unit_check(unit, given->source->check)->kind >= CHECK_CLAUSE;
    return given->kind == GIVEN_REQUIRES || given->kind == GIVEN_INVARIANT ||
           given->kind == GIVEN_ENSURES || given->kind == GIVEN_LEMMA;
}

static enum fact_status judge(const struct study *study, const struct execution *execution,
                              struct decider *decider, const struct statement *confirm,
                              bool may_be_trivial)
{
    struct symbolic *symbolic = study->symbolic;
    form goal = form_unfold(symbolic, confirm->formula, 0);
    if (form_is(goal, true))
        return FACT_TRIVIAL;
    g_autoptr(GArray) givens = givens_before(execution, last_before(study, confirm), goal);
    FOR_EACH(struct given, given, givens)
        given->is_hidden = is_from_specification(symbolic->unit, given);
    g_autoptr(GPtrArray) plain = givens_formulas(givens, false);
    g_autoptr(GPtrArray) all = givens_formulas(givens, true);
    enum fact_status status = study->written
                                  ? judge_claim_within(symbolic, decider, all, goal, WORK_FOR_GUESS)
                                  : judge_claim(symbolic, decider, all, goal);
    if (status != FACT_COVERED || !may_be_trivial)
        return status;
    return plain->len == all->len ||
                   decider_check(decider, plain, goal, RIGOUR_QUICK) == ANSWER_UNSATISFIABLE
               ? FACT_TRIVIAL
               : FACT_COVERED;
}

static struct program_fact *fact_of(struct study *study, const struct statement *confirm)
{
    struct symbolic *symbolic = study->symbolic;
    bool is_clause = check_is_of_clause(symbolic->unit, confirm->check);
    return study_fact(
        study,
        (struct program_fact){is_clause ? FACT_USE_CASE : FACT_EXCEPTION, .line = confirm->line,
                              .text = is_clause ? wording_of_clause(study, confirm) : confirm->why,
                              .key = symbolic_text(symbolic, "check %u", confirm->check),
                              .path = symbolic_list(symbolic)});
}

static void record(struct study *study, const struct statement *confirm, enum fact_status status)
{
    if (status > FACT_COVERED)
        g_hash_table_add(study->failed, GUINT_TO_POINTER(confirm->check));
    struct program_fact *fact = fact_of(study, confirm);
    if (!fact)
        return;
    if (status > MAX(fact->status, FACT_COVERED))
        fact->path = wording_of_path(study->symbolic, confirm, 0);
    if (status > FACT_COVERED)
        g_ptr_array_add(fact->confirms, (gpointer)confirm);
    fact->execution = study->execution;
    fact->status = MAX(fact->status, status);
}

/* Such as one that repeats a `requires`. */
static bool ignores_the_code(const struct study *study, const struct statement *confirm)
{
    FOR_EACH(const struct clause, clause, draft_contract(study)->ensures)
        if (clause->check == confirm->check)
            return path_read(study->symbolic, study->execution->frame,
                             study->execution->frame->start, clause->formula) == confirm->formula;
    return false;
}

/* Whether a clause was dropped that a proof may have assumed. */
static bool prove_clauses(struct study *study, bool are_ensures)
{
    const struct execution *execution = study->execution;
    struct decider *decider = decider_new(execution);
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(check_id));
    FOR_EACH_ITEM(const struct statement, goal, execution->goals)
    if (has_failed(study, goal->check))
        g_hash_table_add(earlier, GUINT_TO_POINTER(goal->check));
    FOR_EACH_ITEM(const struct statement, goal, execution->goals)
    {
        if (!check_is_of_clause(study->symbolic->unit, goal->check) ||
            draft_is_ensures(study, goal->check) != are_ensures || is_settled(study, goal->check) ||
            g_hash_table_contains(earlier, GUINT_TO_POINTER(goal->check)))
            continue;
        enum fact_status status = judge(study, execution, decider, goal, are_ensures);
        if (status > FACT_COVERED && !has_failed(study, goal->check))
            g_array_append_val(failures, goal->check);
        if (status == FACT_COVERED && are_ensures && ignores_the_code(study, goal))
            status = FACT_TRIVIAL;
        if (status > FACT_COVERED || are_ensures)
            record(study, goal, status);
    }
    decider_free(decider);
    bool has_dropped = false;
    FOR_EACH(check_id, check, failures)
        has_dropped |= draft_drop(study, *check);
    return has_dropped;
}

static bool is_recursive(const struct study *study)
{
    const struct symbolic *symbolic = study->symbolic;
    const struct shape *shape =
        g_hash_table_lookup(symbolic->shapes, GUINT_TO_POINTER(study->function));
    FOR_EACH(location_id, location, shape->order) {
        const struct operation *operation = unit_operation(symbolic->unit, *location);
        if (operation->opcode == OP_CALL &&
            contracts_reaches(symbolic->contracts, unit_callee(symbolic->unit, operation),
                              study->function))
            return true;
    }
    return false;
}

void study_clauses(struct study *study)
{
    while (!study->execution->failure &&
           (prove_clauses(study, false) || (prove_clauses(study, true) && is_recursive(study))))
        study->execution = execution_of_function(study->symbolic, study->function);
}

void study_exceptions(struct study *study)
{
    const struct execution *execution = study->execution;
    const struct unit *unit = study->symbolic->unit;
    struct decider *decider = decider_new(execution);
    FOR_EACH_ITEM(const struct statement, goal, execution->goals)
    if (!check_is_of_clause(unit, goal->check) && !is_settled(study, goal->check) &&
        fact_of(study, goal))
        record(
            study, goal,
            judge(study, execution, decider, goal, fact_of(study, goal)->status == FACT_TRIVIAL));
    decider_free(decider);
    FOR_EACH_ID(check, unit->checks) {
        const char *reason = g_hash_table_lookup(execution->skipped, GUINT_TO_POINTER(check));
        if (reason)
            study_limit(study, "an exception at line %u: %s",
                        unit_check(unit, check)->position.line, reason);
    }
}

bool keeps_proofs(const struct study *study, const struct execution *execution)
{
    struct decider *decider = decider_new(execution);
    bool keeps = !execution->failure;
    /* The postconditions come last, and are the likeliest to fail. */
    for (guint index = execution->goals->len; keeps && index-- > 0;) {
        const struct statement *goal = execution->goals->pdata[index];
        keeps = has_failed(study, goal->check) ||
                judge(study, execution, decider, goal, false) <= FACT_COVERED;
    }
    decider_free(decider);
    return keeps;
}
