/* Which functions are measured, and what was found as JSON. */
#include "analysis/coverage/coverage.h"

#include "analysis/cfa/flow.h"
#include "analysis/coverage/advice.h"

enum {
    PATH_FACTOR = 4,
    FINGERPRINT_DIGITS = 16
};

struct measurer {
    struct symbolic *symbolic;
    const struct coverage_request *request;
    GHashTable *parts;
};

/* Text from the source need not be UTF-8. NULL gives NULL. */
static json_t *text_json(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : NULL;
}

static json_t *texts_json(const GPtrArray *texts)
{
    json_t *list = json_array();
    FOR_EACH_ITEM(const char, text, texts)
    json_array_append_new(list, text_json(text));
    return list;
}

static void add_line(json_t *list, uint32_t line, const char *text)
{
    json_array_append_new(list, json_pack("{si so}", "line", (int)line, "text", text_json(text)));
}

static json_t *fact_json(const struct program_fact *fact)
{
    static const char *const kinds[] = {"exception", "use case", "postcondition", "loop body"};
    static const char *const statuses[] = {"trivial", "covered", "over-approximated", "timeout",
                                           "uncovered"};
    json_t *clauses = json_array();
    for (guint index = 0; fact->clauses && index < fact->clauses->len; index++) {
        const struct addition *clause = fact->clauses->pdata[index];
        add_line(clauses, clause->line, clause->text);
    }
    bool is_open = fact->status == FACT_TIMEOUT && fact->is_constrained;
    return json_pack("{ss ss si so so so so* so*}", "kind", kinds[fact->kind], "status",
                     statuses[fact->status], "line", (int)fact->line, "text", text_json(fact->text),
                     "path", texts_json(fact->path), "clauses", clauses, "advice",
                     text_json(fact->advice), "is_constrained", is_open ? json_true() : NULL);
}

static json_t *warnings_json(const struct study *study)
{
    struct symbolic *symbolic = study->symbolic;
    json_t *warnings = json_array();
    if (study->vacuity)
        add_line(warnings, unit_function(symbolic->unit, study->function)->position.line,
                 symbolic_text(symbolic, "the specification says nothing: %s", study->vacuity));
    FOR_EACH_ITEM(const struct program_fact, fact, study->facts)
    if (fact->kind == FACT_USE_CASE && fact->status > FACT_COVERED)
        add_line(warnings, fact->line,
                 symbolic_text(symbolic,
                               "'%s' is not proved from the written specification, so it "
                               "covers nothing",
                               fact->text));
    return warnings;
}

/* Equal for two copies of a function that differ only in their annotations and layout. */
static json_t *fingerprint_json(const struct study *study)
{
    const struct unit *unit = study->symbolic->unit;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GArray) locations = flow_locations(unit, study->function);
    FOR_EACH(location_id, location, locations) {
        const struct operation *operation = unit_operation(unit, *location);
        uint64_t words[4] = {operation->opcode};
        for (size_t index = 0; index < 3; index++)
            words[index + 1] = unit_variable(unit, operation->operands[index])->value_low;
        if (operation->opcode > OP_LABEL)
            g_checksum_update(sum, (const guchar *)words, sizeof words);
    }
    return json_stringn(g_checksum_get_string(sum), FINGERPRINT_DIGITS);
}

static json_t *function_json(const struct study *study, const struct mutant *mutant)
{
    const struct unit *unit = study->symbolic->unit;
    const struct function *record = unit_function(unit, study->function);
    json_t *facts = json_array();
    FOR_EACH_ITEM(const struct program_fact, fact, study->facts)
    json_array_append_new(facts, fact_json(fact));
    json_t *function = json_pack(
        "{so si si so sb sb sn so so so}", "name", text_json(unit_string(unit, record->name)),
        "line", (int)record->position.line, "column", (int)record->position.column, "code",
        fingerprint_json(study), "has_contract", draft_contract(study) != NULL, "is_void",
        study->vacuity != NULL, "strength", "facts", facts, "warnings", warnings_json(study),
        "limits", texts_json(study->limits));
    if (mutant->line)
        json_object_set_new(function, "mutant",
                            json_pack("{si so so so}", "line", (int)mutant->line, "before",
                                      text_json(mutant->before), "after", text_json(mutant->after),
                                      "difference", text_json(mutant->difference)));
    return function;
}

static void allow(const struct measurer *measurer, uint64_t most)
{
    struct budget *budget = &measurer->symbolic->budget;
    budget->limit = MIN(most, budget->spent + measurer->request->work_per_function);
}

/* Advice stops at half of the work, so that later functions are still measured. */
static json_t *measure_function(const struct measurer *measurer, function_id function)
{
    const struct coverage_request *request = measurer->request;
    struct symbolic *symbolic = measurer->symbolic;
    struct mutant mutant = {0};
    allow(measurer, request->work);
    struct study *study =
        study_begin((struct study){symbolic, function, .parts = measurer->parts}, NULL);
    bool advises = request->gives_advice && !study->vacuity && study->facts->len;
    allow(measurer, request->work / 2);
    if (advises && request->source)
        mutant = find_mutant(study, request->source);
    allow(measurer, request->work / 2);
    if (advises)
        advise_and_end(study);
    else
        study_end(study);
    return function_json(study, &mutant);
}

/* Anything would follow from a false one. */
static void prove_lemmas(const struct measurer *measurer, json_t *warnings)
{
    struct symbolic *symbolic = measurer->symbolic;
    const GArray *facts = symbolic->contracts->specification->facts;
    for (guint index = 0; index < facts->len; index++) {
        const struct clause *lemma = &g_array_index(facts, struct clause, index);
        if (!lemma->check)
            continue;
        allow(measurer, measurer->request->work / 2);
        const struct execution *execution = execution_of_lemma(symbolic, index);
        const struct statement *goal = execution->goals->pdata[0];
        struct decider *decider = decider_new(execution);
        if (execution->failure || sequent_decide(decider, goal->previous, goal->formula,
                                                 RIGOUR_FULL) != ANSWER_UNSATISFIABLE) {
            g_hash_table_add(symbolic->false_lemmas, GUINT_TO_POINTER(lemma->check));
            add_line(warnings, lemma->position.line, "this lemma is not proved, so it is not used");
        }
        decider_free(decider);
    }
}

static bool is_called(const struct unit *unit, function_id function)
{
    FOR_EACH_ID(caller, unit->functions) {
        if (caller == function || !unit_function(unit, caller)->entry ||
            unit_function(unit, caller)->flags & FUNCTION_SYNTHETIC)
            continue;
        g_autoptr(GArray) locations = flow_locations(unit, caller);
        FOR_EACH(location_id, location, locations)
            if (unit_operation(unit, *location)->opcode == OP_CALL &&
                unit_callee(unit, unit_operation(unit, *location)) == function)
                return true;
    }
    return false;
}

/* Without a contract, `main` has no caller to promise anything to, and a static helper is part of
   those that call it. */
static bool is_wanted(const struct measurer *measurer, function_id function)
{
    const struct unit *unit = measurer->symbolic->unit;
    const struct function *record = unit_function(unit, function);
    const char *name = unit_string(unit, record->name);
    const struct contract *contract =
        specification_contract(measurer->symbolic->contracts->specification, function);
    if (!record->entry || record->flags & FUNCTION_SYNTHETIC ||
        (contract && contract->is_trusted) || record->position.file != unit->header.source)
        return false;
    if (measurer->request->function)
        return g_str_equal(name, measurer->request->function);
    if (contract || measurer->request->only_contracts)
        return contract;
    return !g_str_equal(name, "main") &&
           (record->linkage & LINKAGE_EXPORTED || !is_called(unit, function));
}

static gint by_line(gconstpointer first, gconstpointer second, gpointer unit)
{
    return (int)unit_function(unit, *(const function_id *)first)->position.line -
           (int)unit_function(unit, *(const function_id *)second)->position.line;
}

json_t *coverage_measure(const struct program *program, const struct coverage_request *request)
{
    struct symbolic *symbolic = symbolic_new(program);
    const struct unit *unit = symbolic->unit;
    symbolic->budget.stop = request->stop;
    symbolic->path_factor = PATH_FACTOR;
    symbolic->keeps_inner_checks = true;
    struct measurer measurer = {symbolic, request, draft_split(symbolic)};
    json_t *warnings = json_array(), *functions = json_array();
    FOR_EACH(const struct objection, objection, symbolic->contracts->specification->objections)
        add_line(warnings, objection->position.line, objection->text);
    prove_lemmas(&measurer, warnings);
    GArray *chosen = symbolic_array(symbolic, sizeof(function_id));
    FOR_EACH_ID(function, unit->functions)
        if (is_wanted(&measurer, function))
            g_array_append_val(chosen, function);
    g_array_sort_with_data(chosen, by_line, (gpointer)unit);
    FOR_EACH(function_id, function, chosen)
        json_array_append_new(functions, measure_function(&measurer, *function));
    symbolic_free(symbolic);
    return json_pack("{si so so}", "strength", 0, "warnings", warnings, "functions", functions);
}
