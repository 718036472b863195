/* One problem for each entry point, function with a contract, and lemma. A check is proved when
   every problem that could reach it has proved it. */
#include "analysis/deduction/deduction.h"

#include "analysis/cfa/flow.h"
#include "analysis/deduction/generator.h"
#include "analysis/deduction/survey.h"
#include "analysis/system/clock.h"

enum {
    WORK_PER_PROBLEM = 3000000,
    WORK_PER_UNIT = 15000000,
    LARGE_UNIT = 3000, /* operations */
    WORK_PER_ANNOTATION = 200000,
    WORK_FOR_PREMISES = 300000 /* in a unit without annotations */
};

struct deducer {
    const struct program *program;
    const struct contracts *contracts;
    const struct unit *unit; /* the outline */
    struct deduction *deduction;
    struct solving solving;
    uint64_t work_limit;
    GPtrArray *problems;
    GHashTable *shapes;
    bool *is_seen, *is_lost; /* by check */
    struct survey survey;
    bool has_annotations;
    GArray *assigned_globals; /* of variable_id */
};

static void lose_checks_at(struct deducer *deducer, location_id location)
{
    const struct contracts *contracts = deducer->contracts;
    const struct operation *operation = unit_operation(deducer->unit, location);
    if (operation->opcode == OP_CHECK)
        deducer->is_lost[operation->detail] = true;
    check_id first =
        GPOINTER_TO_UINT(g_hash_table_lookup(contracts->call_checks, GUINT_TO_POINTER(location)));
    for (guint index = 0;
         first && index < specification_contract(contracts->specification,
                                                 unit_callee(deducer->unit, operation))
                              ->requires->len;
         index++)
        deducer->is_lost[first + index] = true;
}

/* Visits the functions that a problem for `root` would inline. True if any has to do with ACSL or
   with stated assumptions. */
static bool visit_inlined(struct deducer *deducer, function_id root, bool loses)
{
    const struct unit *unit = deducer->unit;
    const struct specification *specification = deducer->contracts->specification;
    g_autofree bool *is_inlined = g_new0(bool, deducer->program->unit->functions->len);
    g_autoptr(GArray) pending = g_array_append_val(g_array_new(FALSE, FALSE, sizeof root), root);
    bool is_relevant = specification_contract(specification, root);
    is_inlined[root] = true;
    for (guint index = 0; index < pending->len; index++) {
        g_autoptr(GArray) locations =
            flow_locations(unit, g_array_index(pending, function_id, index));
        FOR_EACH(location_id, location, locations) {
            const struct operation *operation = unit_operation(unit, *location);
            function_id callee = operation->opcode == OP_CALL ? unit_callee(unit, operation) : 0;
            is_relevant |= specification_contract(specification, callee) ||
                           (operation->opcode == OP_LABEL && operation->detail) ||
                           (operation->opcode == OP_ASSUME && operation->detail == ASSUME_STATED);
            if (callee && !is_inlined[callee] && !specification_contract(specification, callee)) {
                is_inlined[callee] = true;
                g_array_append_val(pending, callee);
            }
            if (loses)
                lose_checks_at(deducer, *location);
        }
    }
    for (check_id check = 1; loses && check < unit->checks->len; check++)
        deducer->is_lost[check] |= is_inlined[unit_check(unit, check)->function];
    return is_relevant;
}

static struct state *begin(struct deducer *deducer, struct generator *generator,
                           uint32_t usable_facts)
{
    struct solving *solving = &deducer->solving;
    solving->logic = solving->logic ?: logic_new();
    solving->budget.limit = MIN(
        deducer->work_limit, solving->budget.spent + (uint64_t)WORK_PER_PROBLEM * solving->effort);
    struct state *start =
        generator_begin(generator, deducer->contracts, solving->logic, &solving->budget);
    generator->shapes = deducer->shapes;
    generator->usable_facts = usable_facts;
    return start;
}

static char *reason_for(const struct deducer *deducer, const struct goal *goal, enum answer answer)
{
    const struct unit *unit = deducer->unit;
    const struct check *check = unit_check(unit, goal->check);
    const char *verb = answer == ANSWER_SATISFIABLE ? "is" : "may be";
    bool is_specified = check->kind == CHECK_CLAUSE || check->kind == CHECK_FRAME;
    const struct contract *contract =
        specification_contract(deducer->contracts->specification, check->function);
    if (!is_specified && !(contract && contract->requires->len) && check->kind != CHECK_ASSERT)
        return NULL;
    if (goal->summary.kind == SUMMARY_INVARIANT)
        return g_strdup_printf("the invariant of the loop at line %u %s too weak to prove this",
                               goal->summary.line, verb);
    if (goal->summary.kind == SUMMARY_CONTRACT)
        return g_strdup_printf("the contract of '%s', called at line %u, %s too weak to prove this",
                               unit_string(unit, unit_function(unit, goal->summary.callee)->name),
                               goal->summary.line, verb);
    if (goal->summary.kind == SUMMARY_BARE_LOOP && contract)
        return g_strdup_printf(
            "the loop at line %u has no invariant, and none was found that proves this",
            goal->summary.line);
    return is_specified && goal->summary.kind == SUMMARY_NONE && contract
               ? g_strdup("it was neither proved nor refuted from the preconditions")
               : NULL;
}

static void record_failure(struct deducer *deducer, const struct goal *goal, enum answer answer)
{
    struct conclusion *conclusion = &deducer->deduction->conclusions[goal->check];
    enum check_kind kind = unit_check(deducer->unit, goal->check)->kind;
    deducer->is_lost[goal->check] = true;
    if (budget_left(&deducer->solving.budget))
        conclusion->reason = reason_for(deducer, goal, answer);
    conclusion->needs_stronger_contract =
        conclusion->reason && answer == ANSWER_SATISFIABLE &&
        (kind == CHECK_CLAUSE || kind == CHECK_ASSERT) && goal->summary.result &&
        !goal->summary.follows_loop &&
        logic_mentions(deducer->solving.logic, goal->failure, goal->summary.result);
}

/* False when the problem could not be made. */
static bool finish(struct deducer *deducer, struct generator *generator)
{
    struct problem *problem = generator->problem;
    generator_end(generator);
    if (generator->has_failed) {
        problem_free(problem);
        return false;
    }
    g_ptr_array_add(deducer->problems, problem);
    solve_candidates(&deducer->solving, problem);
    if (!deducer->has_annotations)
        return true;
    g_autofree enum answer *answers = solve_goals(&deducer->solving, problem, deducer->is_lost);
    for (guint index = 0; index < problem->goals->len; index++) {
        const struct goal *goal = &g_array_index(problem->goals, struct goal, index);
        deducer->is_seen[goal->check] = true;
        if (goal->check && answers[index] != ANSWER_UNSATISFIABLE && !deducer->is_lost[goal->check])
            record_failure(deducer, goal, answers[index]);
    }
    return true;
}

static void deduce_function(struct deducer *deducer, function_id function, bool starts_program)
{
    const struct unit *unit = deducer->unit;
    if (!visit_inlined(deducer, function, false) || deducer->contracts->is_concurrent ||
        deducer->survey.has_skewed_union) {
        visit_inlined(deducer, function, true);
        return;
    }
    struct generator generator;
    struct state *state = begin(deducer, &generator, UINT32_MAX);
    generator.is_all_written = !deducer->survey.has_uninitialised_objects;
    /* Memory from a caller in another file is taken to be initialised, and so is static memory. */
    generator.starts_written = !deducer->survey.is_called[function];
    FOR_EACH(variable_id, variable, deducer->assigned_globals)
        state_set(&generator, state, *variable,
                  starts_program ? state_get(&generator, state, *variable)
                                 : symbol_any(&generator, unit_variable(unit, *variable)->type));
    meaning_note_facts(&generator, NULL);
    execute_root(&generator, function, state);
    if (!finish(deducer, &generator))
        visit_inlined(deducer, function, true);
}

static void deduce_lemma(struct deducer *deducer, uint32_t index, const struct clause *lemma)
{
    struct generator generator;
    struct state *state = begin(deducer, &generator, index);
    meaning_note_facts(&generator, NULL);
    meaning_note_facts(&generator, state->memory);
    meaning_require(&generator, NULL, state, lemma->formula, lemma->check);
    deducer->is_lost[lemma->check] |= !finish(deducer, &generator);
}

static void try_axioms(struct deducer *deducer, const struct clause *first)
{
    struct generator generator;
    struct state *state = begin(deducer, &generator, 0);
    struct premise *premise =
        premise_begin(&generator, state, first->position, "what the axioms say");
    meaning_note_facts(&generator, NULL);
    meaning_note_facts(&generator, state->memory);
    premise_end(&generator, state, premise);
    premise->is_used = true;
    finish(deducer, &generator);
}

static GArray *find_assigned_globals(const struct deducer *deducer)
{
    GArray *globals = g_array_new(FALSE, FALSE, sizeof(variable_id));
    FOR_EACH_ID(variable, deducer->unit->variables)
        if (unit_variable(deducer->unit, variable)->storage == STORAGE_GLOBAL &&
            deducer->survey.is_assigned[variable])
            g_array_append_val(globals, variable);
    return globals;
}

static void deduce_all(struct deducer *deducer)
{
    const struct specification *specification = deducer->contracts->specification;
    guint function_count = deducer->unit->functions->len;
    bool has_axioms = false;
    for (guint index = 0; index < specification->facts->len; index++) {
        const struct clause *fact = &g_array_index(specification->facts, struct clause, index);
        if (fact->check)
            deduce_lemma(deducer, index, fact);
        else if (!has_axioms)
            try_axioms(deducer, fact);
        has_axioms |= !fact->check;
    }
    for (function_id function = 1; function < function_count; function++) {
        const struct contract *contract = specification_contract(specification, function);
        if (contract && !contract->is_trusted)
            deduce_function(deducer, function, false);
    }
    /* A harness that stands for a caller in another file is younger than the outline. */
    FOR_EACH(const struct entry_point, entry, deducer->program->entries)
        if (entry->harness < function_count)
            deduce_function(deducer, entry->harness, true);
        else if (entry->function < function_count &&
                 !specification_contract(specification, entry->function))
            deduce_function(deducer, entry->function, false);
}

static void conclude(struct deducer *deducer)
{
    struct deduction *deduction = deducer->deduction;
    FOR_EACH_ID(check, deducer->unit->checks) {
        enum check_kind kind = unit_check(deducer->unit, check)->kind;
        deduction->conclusions[check].is_proved = deducer->is_seen[check] &&
                                                  !deducer->is_lost[check] && kind != CHECK_LEAK &&
                                                  kind != CHECK_CLEANUP;
        deduction->proved_count += deduction->conclusions[check].is_proved;
    }
    for (guint index = 0; index < deducer->problems->len; index++) {
        const struct problem *problem = deducer->problems->pdata[index];
        FOR_EACH(const struct goal, goal, problem->goals) {
            struct conclusion *conclusion = &deduction->conclusions[goal->check];
            if (conclusion->is_proved && !conclusion->given)
                conclusion->given = solve_given(&deducer->solving, problem, goal, deducer->is_lost);
        }
    }
}

static bool is_at(const struct premise *premise, struct position position)
{
    return premise->position.file == position.file && premise->position.line == position.line &&
           premise->position.column == position.column;
}

/* One that can hold in some context only prunes the others. */
static bool can_hold_anywhere(struct deducer *deducer, struct position position)
{
    for (guint index = 0; index < deducer->problems->len; index++) {
        const struct problem *problem = deducer->problems->pdata[index];
        for (guint each = 0; each < problem->premises->len; each++) {
            const struct premise *premise = problem->premises->pdata[each];
            if (is_at(premise, position) &&
                !solve_is_impossible(&deducer->solving, problem, &premise->after))
                return true;
        }
    }
    return false;
}

static void find_contradictions(struct deducer *deducer, const struct problem *problem,
                                GHashTable *judged)
{
    for (guint index = 0; index < problem->premises->len; index++) {
        const struct premise *premise = problem->premises->pdata[index];
        if (!premise->is_used ||
            !g_hash_table_add(judged, g_bytes_new(&premise->position, sizeof premise->position)) ||
            can_hold_anywhere(deducer, premise->position) ||
            solve_is_impossible(&deducer->solving, problem, &premise->before) ||
            !budget_left(&deducer->solving.budget))
            continue;
        struct objection objection = {
            premise->position,
            g_strdup_printf("%s can never hold, so the proofs that rest on it are vacuous",
                            premise->what)};
        g_array_append_val(deducer->deduction->contradictions, objection);
    }
}

/* One annotation must not multiply the time that a large file takes to build. */
static uint64_t work_for(const struct unit *unit, uint32_t effort)
{
    if (effort > 1 || unit->operations->len <= LARGE_UNIT)
        return (uint64_t)WORK_PER_UNIT * effort;
    return MIN(WORK_PER_UNIT, (uint64_t)WORK_PER_ANNOTATION * unit->annotations->len);
}

struct deduction deduce(const struct program *program, uint32_t effort, const gint *stop)
{
    const struct unit *unit = &program->contracts->outline;
    double start = thread_seconds();
    struct deduction deduction = {g_new0(struct conclusion, unit->checks->len), unit->checks->len,
                                  .contradictions =
                                      g_array_new(FALSE, FALSE, sizeof(struct objection))};
    g_autofree bool *is_seen = g_new0(bool, unit->checks->len),
                    *is_lost = g_new0(bool, unit->checks->len);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(problem_free);
    g_autoptr(GHashTable) shapes = g_hash_table_new_full(NULL, NULL, NULL, shape_free);
    g_autoptr(GHashTable) judged =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    bool has_annotations = unit->annotations->len > 1;
    struct deducer deducer = {program,
                              program->contracts,
                              unit,
                              &deduction,
                              {.budget = {.stop = stop}, .effort = effort},
                              has_annotations ? work_for(unit, effort) : WORK_FOR_PREMISES,
                              problems,
                              shapes,
                              is_seen,
                              is_lost,
                              survey_new(program->contracts),
                              .has_annotations = has_annotations};
    struct budget *budget = &deducer.solving.budget;
    g_autoptr(GArray) globals = deducer.assigned_globals = find_assigned_globals(&deducer);
    deduce_all(&deducer);
    budget->limit = budget->spent + (has_annotations ? WORK_PER_PROBLEM : WORK_FOR_PREMISES);
    for (guint index = 0; index < problems->len; index++)
        find_contradictions(&deducer, problems->pdata[index], judged);
    conclude(&deducer);
    deduction.met_clock = deducer.solving.logic && logic_met_clock(deducer.solving.logic);
    survey_clear(&deducer.survey);
    g_clear_pointer(&deducer.solving.logic, logic_free);
    deduction.work = budget->spent;
    deduction.cpu_seconds = thread_seconds() - start;
    return deduction;
}

void deduction_clear(struct deduction *deduction)
{
    for (uint32_t check = 0; check < deduction->check_count; check++)
        g_free(deduction->conclusions[check].reason);
    FOR_EACH(struct objection, objection, deduction->contradictions)
        g_free(objection->text);
    g_free(deduction->conclusions);
    g_array_unref(deduction->contradictions);
}
