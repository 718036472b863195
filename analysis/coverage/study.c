/* One study's course, and its list of facts. */
#include "analysis/coverage/study.h"

#include "analysis/smt/logic.h"

enum {
    /* The solver gives up on a quantifier much sooner when it merely has nothing left to try. */
    WORK_OF_TIMEOUT = 400000
};

bool form_is_older(const struct symbolic *symbolic, form any, uint32_t moment)
{
    const struct version *version = form_version(symbolic, any);
    if (version && version->kind != VERSION_ENTRY && version->moment > moment)
        return false;
    for (uint32_t index = 0; index < any->count; index++)
        if (!form_is_older(symbolic, any->operands[index], moment))
            return false;
    return any->label <= ENTRY_EPOCH || symbolic_epoch(symbolic, any->label)->moment <= moment;
}

GPtrArray *premises_before(const struct execution *execution, const struct statement *last,
                           form goal)
{
    g_autoptr(GArray) givens = givens_before(execution, last, goal);
    GPtrArray *premises = givens_formulas(givens, true);
    g_ptr_array_add(execution->symbolic->lists, premises);
    return premises;
}

enum fact_status judge_claim(struct symbolic *symbolic, struct decider *decider,
                             const GPtrArray *premises, form goal)
{
    uint64_t start = symbolic->budget.spent;
    enum answer answer = decider_check(decider, premises, goal, RIGOUR_FULL);
    if (answer == ANSWER_UNSATISFIABLE)
        return FACT_COVERED;
    bool is_spent = symbolic->budget.spent - start >= WORK_OF_TIMEOUT ||
                    !budget_left(&symbolic->budget) || logic_met_clock(symbolic->logic);
    return answer == ANSWER_UNKNOWN && is_spent ? FACT_TIMEOUT : FACT_UNCOVERED;
}

enum fact_status judge_claim_within(struct symbolic *symbolic, struct decider *decider,
                                    const GPtrArray *premises, form goal, uint64_t work)
{
    uint64_t limit = symbolic->budget.limit;
    symbolic->budget.limit = MIN(limit, symbolic->budget.spent + work);
    enum fact_status status = judge_claim(symbolic, decider, premises, goal);
    symbolic->budget.limit = limit;
    return status;
}

struct program_fact *study_find(const struct study *study, const char *key)
{
    FOR_EACH_ITEM(struct program_fact, fact, study->facts)
    if (g_str_equal(fact->key, key))
        return fact;
    return NULL;
}

struct program_fact *study_fact(struct study *study, struct program_fact model)
{
    struct symbolic *symbolic = study->symbolic;
    if (!model.key) {
        model.key = symbolic_text(symbolic, "%u %s", model.line, model.text);
        FOR_EACH_ITEM(const char, condition, model.path)
        model.key = symbolic_text(symbolic, "%s\n%s", model.key, condition);
    }
    if (study->wanted && !g_hash_table_contains(study->wanted, g_intern_string(model.key)))
        return NULL;
    struct program_fact *fact = study_find(study, model.key);
    if (fact)
        return fact;
    fact = symbolic_keep(symbolic, &model, sizeof model);
    fact->confirms = symbolic_list(symbolic);
    g_ptr_array_add(study->facts, fact);
    return fact;
}

void study_limit(struct study *study, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(study->symbolic->owner, text);
    if (!g_ptr_array_find_with_equal_func(study->limits, text, g_str_equal, NULL))
        g_ptr_array_add(study->limits, text);
}

static bool has_contradictory_start(const struct study *study)
{
    const struct execution *execution = study->execution;
    if (study->written ||
        (!execution->required->last && !study->symbolic->contracts->specification->facts->len))
        return false;
    struct decider *decider = decider_new(execution);
    enum answer answer = sequent_decide(decider, execution->required->last,
                                        form_truth(study->symbolic, false), RIGOUR_FULL);
    decider_free(decider);
    return answer == ANSWER_UNSATISFIABLE;
}

static gint by_urgency(gconstpointer first, gconstpointer second)
{
    const struct program_fact *left = *(struct program_fact *const *)first,
                              *right = *(struct program_fact *const *)second;
    return (int)left->kind - (int)right->kind ?: (int)left->line - (int)right->line;
}

struct study *study_begin(struct study model, const GPtrArray *additions)
{
    struct symbolic *symbolic = model.symbolic;
    struct study *study = symbolic_keep(symbolic, &model, sizeof model);
    study->failed = symbolic_table(symbolic);
    study->facts = symbolic_list(symbolic);
    study->effects = symbolic_list(symbolic);
    study->limits = symbolic_list(symbolic);
    draft_begin(study);
    for (guint index = 0; additions && index < additions->len; index++)
        draft_insert(study, additions->pdata[index]);
    study->execution = execution_of_function(symbolic, study->function);
    if (has_contradictory_start(study)) {
        study->vacuity = symbolic->contracts->specification->facts->len
                             ? "no call can meet the axioms and what it requires"
                             : "no call can meet what it requires";
        return study;
    }
    study_clauses(study);
    if (study->execution->failure) {
        g_ptr_array_set_size(study->facts, 0);
        study_limit(study, "the whole function: %s",
                    budget_left(&symbolic->budget)
                        ? study->execution->failure
                        : "the budget ran out; '--function' or '--timeout' gives it more");
        return study;
    }
    study_exceptions(study);
    study_effects(study);
    g_ptr_array_sort(study->facts, by_urgency);
    return study;
}

void study_end(struct study *study)
{
    FOR_EACH_ITEM(struct effect, effect, study->effects)
    decider_free(effect->decider);
    draft_restore(study);
}
