/* Proposals for a function's `ensures` and `assigns`. */
#include <string.h>

#include "analysis/coverage/advice.h"
#include "analysis/sequent/infer.h"

enum {
    LONGEST_CLAUSE = 400, /* nobody would paste a longer one */
    MOST_SUMMARISED = 6
};

static struct addition *read_back(const struct study *study, const char *keyword, const char *claim)
{
    struct symbolic *symbolic = study->symbolic;
    struct addition clause = {symbolic_text(symbolic, "%s %s;", keyword, claim),
                              .line =
                                  unit_function(symbolic->unit, study->function)->position.line};
    if (strlen(claim) <= LONGEST_CLAUSE)
        clause.contract = contract_parse(study->execution, clause.text);
    if (clause.contract && clause.contract->ensures->len)
        clause.formula = g_array_index(clause.contract->ensures, struct clause, 0).formula;
    return clause.contract ? symbolic_keep(symbolic, &clause, sizeof clause) : NULL;
}

/* NULL unless it is proved at every return. */
static struct addition *true_ensures(const struct study *study, const char *text)
{
    struct symbolic *symbolic = study->symbolic;
    struct addition *clause = read_back(study, "ensures", text);
    const GPtrArray *returns = study_effects_of(study, NULL);
    FOR_EACH_ITEM(const struct effect, effect, returns)
    {
        form claim =
            clause ? path_read(symbolic, study->execution->frame, effect->end, clause->formula)
                   : NULL;
        if (!claim || sequent_decide(effect->decider, effect->end->last, claim, RIGOUR_FULL) !=
                          ANSWER_UNSATISFIABLE)
            return NULL;
    }
    return clause;
}

struct cell_on_path {
    const struct effect *effect;
    form condition;
};

static bool path_knows(void *data, form claim)
{
    const struct cell_on_path *cell = data;
    return effect_knows(cell->effect, NULL,
                        form_implies(cell->effect->study->symbolic, cell->condition, claim));
}

static struct addition *under_conditions(const struct effect *effect, const struct path *state,
                                         const GPtrArray *conditions, form claim)
{
    struct symbolic *symbolic = effect->study->symbolic;
    form all = form_truth(symbolic, true);
    FOR_EACH_ITEM(const struct formula, condition, conditions)
    all = form_of(symbolic, FORMULA_AND, all, condition);
    const char *premise = wording_of_claim(effect, state, all),
               *text = wording_of_claim(effect, state, claim);
    if (conditions->len)
        text = symbolic_text(
            symbolic, strstr(premise, "==>") || strchr(premise, '?') ? "(%s) ==> %s" : "%s ==> %s",
            premise, text);
    return true_ensures(effect->study, text);
}

/* For a cell of a block that is written at once, as by memset. */
static form for_each_cell(const struct effect *effect, const struct output *cell, form claim)
{
    struct symbolic *symbolic = effect->study->symbolic;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    form_parts(symbolic, cell->pointer, parts);
    claim = form_implies(symbolic,
                         cell->condition->kind == FORMULA_AND ? cell->condition->operands[0]
                                                              : cell->condition,
                         claim);
    FOR_EACH_ITEM(const struct formula, part, parts)
    {
        const struct version *version = form_version(symbolic, part);
        if (!version || version->kind != VERSION_CHOSEN)
            continue;
        form each = formula_new(
            symbolic->owner,
            (struct formula){.kind = FORMULA_BOUND, .sort = SORT_INTEGER, .name = version->name});
        claim = form_of(symbolic, FORMULA_FOR_ALL, each, form_replace(symbolic, claim, part, each));
    }
    return claim;
}

/* A new block is known to the caller as the result. */
static form through_result(const struct effect *effect, const struct output *cell, form claim)
{
    struct symbolic *symbolic = effect->study->symbolic;
    struct version named = {
        VERSION_RESULT, NOTATION_NAME, "\\result",
        .type = unit_function(symbolic->unit, effect->study->function)->result_type};
    form result = symbolic_add_version(symbolic, named);
    return form_implies(symbolic, form_as_truth(symbolic, result),
                        form_replace(symbolic, claim, formula_base(cell->pointer), result));
}

/* The fact itself, under as few of its path's conditions as it needs. */
static struct addition *state_fact(const struct effect *effect, const struct output *output)
{
    struct symbolic *symbolic = effect->study->symbolic;
    if (output->kind == OUTPUT_RANGE ? output->cause != NULL
                                     : !form_is_older(symbolic, output->after, 0))
        return NULL;
    const struct path *state = effect_vary(effect, NULL);
    form value = output->pointer ? form_load(symbolic, output->pointer, output->type, state->epoch)
                                 : output->guess;
    form claim = form_of(symbolic, FORMULA_EQUAL, value,
                         form_settle(symbolic, output->after, path_knows,
                                     &(struct cell_on_path){effect, output->condition}));
    const struct version *base =
        output->pointer ? form_version(symbolic, formula_base(output->pointer)) : NULL;
    if (output->kind == OUTPUT_RANGE)
        claim = for_each_cell(effect, output, claim);
    if (base && base->kind == VERSION_OBJECT && base->moment)
        claim = through_result(effect, output, claim);
    GPtrArray *conditions = path_conditions(symbolic, effect->end->last, 0);
    for (guint index = conditions->len; index-- > 0;)
        if (!form_is_older(symbolic, conditions->pdata[index], 0))
            g_ptr_array_remove_index(conditions, index);
    struct addition *best = under_conditions(effect, state, conditions, claim);
    for (guint index = conditions->len; best && index-- > 0;) {
        gpointer condition = g_ptr_array_remove_index(conditions, index);
        struct addition *shorter = under_conditions(effect, state, conditions, claim);
        if (!shorter)
            g_ptr_array_insert(conditions, (gint)index, condition);
        best = shorter ?: best;
    }
    return best;
}

static struct addition *summarise_returns(const struct study *study)
{
    struct symbolic *symbolic = study->symbolic;
    const GPtrArray *returns = study_effects_of(study, NULL);
    GPtrArray *cases = symbolic_list(symbolic);
    if (returns->len > MOST_SUMMARISED)
        return NULL;
    FOR_EACH_ITEM(const struct effect, effect, returns)
    {
        const char *text = summary_of(effect);
        if (!g_ptr_array_find_with_equal_func(cases, text, g_str_equal, NULL))
            g_ptr_array_add(cases, (gpointer)text);
    }
    g_ptr_array_add(cases, NULL);
    g_autofree char *joined = g_strjoinv(") || (", (char **)cases->pdata);
    return true_ensures(study, cases->len > 2 ? symbolic_text(symbolic, "(%s)", joined) : joined);
}

static bool covers(const struct program_fact *fact, const struct addition *clause)
{
    return clause && effect_pins(fact->effect, fact->output, clause->formula) == FACT_COVERED;
}

struct addition *propose_ensures(const struct program_fact *fact, GHashTable *known)
{
    struct study *study = fact->effect->study;
    struct addition *clause = state_fact(fact->effect, fact->output);
    if (covers(fact, clause))
        return clause;
    if (!g_hash_table_contains(known, study))
        g_hash_table_insert(known, study, summarise_returns(study));
    clause = g_hash_table_lookup(known, study);
    return covers(fact, clause) ? clause : NULL;
}

/* For cells that only a loop or a call can name: all that the function may write there. */
static struct region writable_around(const struct effect *effect, form pointer)
{
    const struct execution *execution = effect->study->execution;
    struct symbolic *symbolic = execution->symbolic;
    const struct version *base = form_version(symbolic, formula_base(pointer));
    if (base && base->object)
        return (struct region){
            0, formula_base(pointer),
            form_number(symbolic, unit_object(symbolic->unit, base->object)->size)};
    const GPtrArray *premises = premises_before(execution, execution->required->last, pointer);
    struct region found = {0};
    FOR_EACH_ITEM(const struct formula, premise, premises)
    if (premise->kind == FORMULA_WRITABLE &&
        (formula_base(premise->operands[0]) == formula_base(pointer) ||
         (!found.pointer && !form_is_older(symbolic, formula_base(pointer), 0))))
        found = (struct region){0, premise->operands[0], premise->operands[1]};
    return found;
}

static const char *location_of(const struct effect *effect, const struct output *output)
{
    struct symbolic *symbolic = effect->study->symbolic;
    if (!output->pointer)
        return form_version(symbolic, output->guess)->name;
    struct region region = {0, output->pointer,
                            form_number(symbolic, unit_type(symbolic->unit, output->type)->size)};
    if (!form_is_older(symbolic, output->pointer, 0))
        region = writable_around(effect, output->pointer);
    struct printer *printer = printer_new(symbolic);
    printer->avoids_macros = true;
    return region.pointer ? print_location(printer, region.pointer, region.length) : "?";
}

struct addition *propose_assigns(const struct study *study)
{
    const struct contract *contract = draft_contract(study);
    const GPtrArray *returns = study_effects_of(study, NULL);
    GPtrArray *locations = symbolic_list(study->symbolic);
    FOR_EACH_ITEM(const struct program_fact, fact, study->facts)
    if (fact->kind == FACT_USE_CASE && fact->confirms->len &&
        unit_check(study->symbolic->unit, ((struct statement *)fact->confirms->pdata[0])->check)
                ->kind == CHECK_FRAME)
        return NULL;
    FOR_EACH_ITEM(const struct effect, effect, returns)
    FOR_EACH_ITEM(const struct output, output, effect->outputs)
    {
        const char *text =
            output_is_side_effect(effect, output) ? location_of(effect, output) : NULL;
        if (text && !g_ptr_array_find_with_equal_func(locations, text, g_str_equal, NULL))
            g_ptr_array_add(locations, (gpointer)text);
    }
    if (!locations->len || (contract && contract->footprints->len))
        return NULL;
    g_ptr_array_add(locations, NULL);
    g_autofree char *joined = g_strjoinv(", ", (char **)locations->pdata);
    return read_back(study, "assigns", joined);
}
