/* Postcondition and loop-body facts. Each says that an output has some value at the end of a path.
   It is covered if, with guesses in place of the outputs, the clauses force that value on it. */
#include "analysis/coverage/study.h"

enum {
    WORK_FOR_DEAD_PATH = 20000
};

static void write_cell(struct symbolic *symbolic, struct path *state, const struct output *cell,
                       form value)
{
    form size = form_number(symbolic, unit_type(symbolic->unit, cell->type)->size);
    state->epoch =
        symbolic_add_epoch(symbolic, (struct epoch){EPOCH_WRITE, state->epoch, .opcode = OP_STORE,
                                                    .pointer = cell->pointer, .length = size,
                                                    .value = value, .type = cell->type});
}

static void sweep_ranges(const struct effect *effect, struct path *state)
{
    struct symbolic *symbolic = effect->study->symbolic;
    FOR_EACH(const struct epoch, model, effect->sweeps) {
        struct epoch sweep = *model;
        sweep.previous = state->epoch;
        sweep.fences = symbolic_array(symbolic, sizeof(struct fence));
        if (model->fences)
            g_array_append_vals(sweep.fences, model->fences->data, model->fences->len);
        FOR_EACH(struct fence, fence, sweep.fences)
            fence->before = state->epoch;
        state->epoch = symbolic_add_epoch(symbolic, sweep);
    }
    FOR_EACH_ITEM(const struct output, output, effect->outputs)
    if (effect->sweeps->len && output->kind == OUTPUT_CELL)
        write_cell(symbolic, state, output, output->after);
}

static void guess(struct symbolic *symbolic, struct path *state, const struct output *output)
{
    if (output->kind == OUTPUT_RESULT)
        state->result = output->guess;
    else if (output->kind == OUTPUT_VARIABLE)
        g_hash_table_insert(state->values, GUINT_TO_POINTER(output->variable),
                            (gpointer)output->guess);
    else if (output->kind == OUTPUT_CELL)
        write_cell(symbolic, state, output, output->guess);
}

static struct path *vary(const struct effect *effect, const struct output *only, bool has_counters)
{
    struct symbolic *symbolic = effect->study->symbolic;
    struct path *state = path_fork(symbolic, effect->end);
    if (!only || only->kind == OUTPUT_RANGE)
        sweep_ranges(effect, state);
    if (only)
        guess(symbolic, state, only);
    FOR_EACH_ITEM(const struct output, output, effect->outputs)
    if (!only && (has_counters || !output->stride))
        guess(symbolic, state, output);
    return state;
}

struct path *effect_vary(const struct effect *effect, const struct output *only)
{
    return vary(effect, only, false);
}

struct path *effect_vary_all(const struct effect *effect)
{
    return vary(effect, NULL, true);
}

static form read_claim(const struct effect *effect, const struct path *state,
                       const struct formula *formula)
{
    struct symbolic *symbolic = effect->study->symbolic;
    const struct call_frame *frame =
        effect->visit ? effect->visit->frame : effect->study->execution->frame;
    form claim = formula ? path_read(symbolic, frame, state, formula) : NULL;
    return claim ? form_unfold(symbolic, claim, 0) : form_truth(symbolic, true);
}

GPtrArray *effect_claims(const struct effect *effect, const struct path *state)
{
    const struct contract *contract = draft_contract(effect->study);
    const struct loop_annotation *loop = effect->visit ? effect->visit->cycle->annotation : NULL;
    const GArray *clauses = loop                         ? loop->invariants
                            : contract && !effect->visit ? contract->ensures
                                                         : NULL;
    GPtrArray *claims = symbolic_list(effect->study->symbolic);
    for (guint index = 0; clauses && index < clauses->len; index++)
        g_ptr_array_add(claims,
                        (gpointer)read_claim(effect, state,
                                             g_array_index(clauses, struct clause, index).formula));
    return claims;
}

static form is_assignable(const struct effect *effect, const struct footprint *footprint,
                          const struct output *output)
{
    struct symbolic *symbolic = effect->study->symbolic;
    if (output->variable)
        return form_truth(symbolic, footprint_has_variable(footprint, output->variable));
    form touches = form_truth(symbolic, false);
    FOR_EACH(const struct region, region, footprint->regions) {
        if (region->variable)
            continue;
        form start = read_claim(effect, effect->start, region->pointer);
        form from = form_of(symbolic, FORMULA_DISTANCE, output->pointer, start);
        form within = form_of(symbolic, FORMULA_AND,
                              form_of(symbolic, FORMULA_LESS_EQUAL, form_number(symbolic, 0), from),
                              form_of(symbolic, FORMULA_LESS, from,
                                      read_claim(effect, effect->start, region->length)));
        touches = form_of(symbolic, FORMULA_OR, touches,
                          form_of(symbolic, FORMULA_AND,
                                  form_of(symbolic, FORMULA_SAME_OBJECT, output->pointer, start),
                                  within));
    }
    return touches;
}

/* What a behavior's `assigns` leaves out keeps its value. */
static void add_frame_claims(const struct effect *effect, const struct output *output,
                             const struct path *state, GPtrArray *premises)
{
    struct symbolic *symbolic = effect->study->symbolic;
    const struct contract *contract = effect->visit ? NULL : draft_contract(effect->study);
    if (!contract || !output->before || output->before != output->after)
        return;
    form is_kept =
        form_of(symbolic, FORMULA_EQUAL, output_value(symbolic, output, state), output->before);
    FOR_EACH(const struct footprint, footprint, contract->footprints) {
        form is_fenced =
            form_of(symbolic, FORMULA_AND, read_claim(effect, effect->start, footprint->condition),
                    form_not(symbolic, is_assignable(effect, footprint, output)));
        g_ptr_array_add(premises, (gpointer)form_implies(symbolic, is_fenced, is_kept));
    }
}

static GPtrArray *premises_of(const struct effect *effect, form condition)
{
    GPtrArray *premises = premises_before(effect->study->execution, effect->end->last, condition);
    g_ptr_array_add(premises, (gpointer)condition);
    return premises;
}

bool effect_knows(const struct effect *effect, const GPtrArray *extras, form claim)
{
    GPtrArray *premises = premises_before(effect->study->execution, effect->end->last, claim);
    if (extras)
        g_ptr_array_extend(premises, (GPtrArray *)extras, NULL, NULL);
    return decider_check(effect->decider, premises, claim, RIGOUR_QUICK) == ANSWER_UNSATISFIABLE;
}

static enum fact_status pins_in(const struct effect *effect, const struct output *output,
                                const struct path *state, const struct formula *extra)
{
    struct symbolic *symbolic = effect->study->symbolic;
    GPtrArray *premises = premises_of(effect, output->condition);
    const GPtrArray *claims = effect_claims(effect, state);
    FOR_EACH_ITEM(const struct formula, claim, claims)
    form_conjuncts(symbolic, claim, premises);
    form_conjuncts(symbolic, read_claim(effect, state, extra), premises);
    add_frame_claims(effect, output, state, premises);
    return judge_claim(
        symbolic, effect->decider, premises,
        form_of(symbolic, FORMULA_EQUAL, output_value(symbolic, output, state), output->after));
}

enum fact_status effect_pins(const struct effect *effect, const struct output *output,
                             const struct formula *extra)
{
    return pins_in(effect, output, vary(effect, NULL, output->stride), extra);
}

/* A quantified clause that speaks of the output is taken to rule out some value. */
static bool is_constrained(const struct effect *effect, const struct output *output)
{
    const struct path *state = effect_vary(effect, output);
    GPtrArray *claims = effect_claims(effect, state), *actual = effect_claims(effect, effect->end);
    GPtrArray *premises = premises_of(effect, output->condition);
    add_frame_claims(effect, output, state, claims);
    FOR_EACH_ITEM(const struct formula, claim, claims)
    if (!g_ptr_array_find(actual, claim, NULL) &&
        decider_check(effect->decider, premises, claim, RIGOUR_QUICK) != ANSWER_UNSATISFIABLE)
        return true;
    return false;
}

static uint32_t line_of(const struct effect *effect)
{
    return effect->visit
               ? effect->visit->line
               : unit_operation(effect->study->symbolic->unit, effect->end->exit)->position.line;
}

static void judge_outputs(struct effect *effect)
{
    struct symbolic *symbolic = effect->study->symbolic;
    GPtrArray *path = wording_of_path(symbolic, effect->end->last, effect->moment), *bounded = NULL;
    FOR_EACH_ITEM(struct output, output, effect->outputs)
    {
        struct program_fact *fact = study_fact(
            effect->study,
            (struct program_fact){effect->visit ? FACT_LOOP_BODY : FACT_POSTCONDITION,
                                  .is_constrained = true, .line = output->line ?: line_of(effect),
                                  .text = wording_of_output(effect, output), .path = path});
        if (!fact)
            continue;
        if (output->stride && !bounded)
            bounded = effect_bounded_counters(effect);
        bool is_bounded = output->stride && g_ptr_array_find(bounded, output, NULL);
        bool has_bearing = is_bounded || is_constrained(effect, output);
        enum fact_status status = is_bounded    ? FACT_COVERED
                                  : has_bearing ? effect_pins(effect, output, NULL)
                                                : FACT_UNCOVERED;
        if (status == FACT_UNCOVERED && has_bearing)
            status = FACT_OVER_APPROXIMATED;
        fact->is_constrained &= has_bearing;
        if (status > fact->status) {
            fact->status = status;
            fact->effect = effect;
            fact->output = output;
        }
    }
}

static bool has_side_effect(const struct effect *effect)
{
    FOR_EACH_ITEM(const struct output, output, effect->outputs)
    if (output_is_side_effect(effect, output))
        return true;
    return effect->writes_unknown_cells;
}

static enum fact_status judge_assigns(const struct study *study, const GPtrArray *effects)
{
    const struct contract *contract = draft_contract(study);
    bool has_assigns = contract && contract->footprints->len;
    enum fact_status status = FACT_TRIVIAL;
    FOR_EACH_ITEM(struct effect, effect, effects)
    {
        if (has_side_effect(effect))
            status = MAX(status, has_assigns ? FACT_COVERED : FACT_UNCOVERED);
        const GPtrArray *spare = has_assigns ? effect_spare_outputs(effect) : NULL;
        for (guint index = 0; spare && index < spare->len && status <= FACT_COVERED; index++) {
            const struct output *output = spare->pdata[index];
            enum fact_status pinned = pins_in(effect, output, effect_vary(effect, output), NULL);
            if (pinned != FACT_COVERED)
                status = pinned == FACT_TIMEOUT ? pinned : FACT_OVER_APPROXIMATED;
        }
    }
    return status;
}

static void judge_frame(struct study *study, const GPtrArray *effects)
{
    struct program_fact *fact = study_fact(
        study, (struct program_fact){
                   FACT_POSTCONDITION,
                   .line = unit_function(study->symbolic->unit, study->function)->end.line,
                   .text = "nothing else changes", .path = symbolic_list(study->symbolic)});
    if (!fact)
        return;
    fact->status = judge_assigns(study, effects);
    fact->is_constrained = fact->status != FACT_UNCOVERED;
}

static void note_joins(struct study *study, const struct statement *last)
{
    while (last && last->kind != STATEMENT_JOIN)
        last = last->previous;
    if (last)
        study_limit(study,
                    "differences between the many paths that meet at line %u, so the "
                    "strength may be too low",
                    last->line);
}

/* Anything would follow on a path that is not taken, also if only a quantifier shows that. */
static bool is_never_taken(const struct effect *effect)
{
    struct symbolic *symbolic = effect->study->symbolic;
    form never = form_truth(symbolic, false);
    const GPtrArray *premises = premises_before(effect->study->execution, effect->end->last, never);
    enum answer answer = decider_check(effect->decider, premises, never, RIGOUR_QUICK);
    return answer == ANSWER_UNSATISFIABLE ||
           (answer == ANSWER_UNKNOWN &&
            judge_claim_within(symbolic, effect->decider, premises, never, WORK_FOR_DEAD_PATH) ==
                FACT_COVERED);
}

static GPtrArray *feasible_effects(struct study *study, const struct loop_visit *visit)
{
    struct symbolic *symbolic = study->symbolic;
    const struct execution *execution = study->execution;
    const GPtrArray *ends = visit ? visit->repeats : execution->exits;
    GPtrArray *effects = symbolic_list(symbolic);
    FOR_EACH_ITEM(const struct path, end, ends)
    {
        struct effect effect = {study,
                                visit ? visit->head : execution->frame->start,
                                end,
                                visit,
                                visit ? visit->head->last->moment : 0,
                                symbolic_list(symbolic),
                                symbolic_array(symbolic, sizeof(struct epoch)),
                                .decider = decider_new(execution)};
        if (is_never_taken(&effect)) {
            decider_free(effect.decider);
            continue;
        }
        note_joins(study, end->last);
        g_ptr_array_add(effects, symbolic_keep(symbolic, &effect, sizeof effect));
    }
    g_ptr_array_extend(study->effects, effects, NULL, NULL);
    effects_find_outputs(effects);
    if (visit)
        effects_find_counters(effects);
    FOR_EACH_ITEM(struct effect, effect, effects)
    judge_outputs(effect);
    return effects;
}

static void note_dead_returns(struct study *study, const GPtrArray *effects)
{
    FOR_EACH_ITEM(const struct path, end, study->execution->exits)
    {
        bool is_reached = false;
        FOR_EACH_ITEM(const struct effect, effect, effects)
        is_reached |= effect->end->exit == end->exit;
        if (!is_reached)
            study_limit(study, "the return at line %u, which no allowed call reaches",
                        unit_operation(study->symbolic->unit, end->exit)->position.line);
    }
}

void study_effects(struct study *study)
{
    const GPtrArray *returns = feasible_effects(study, NULL);
    note_dead_returns(study, returns);
    if (returns->len)
        judge_frame(study, returns);
    else if (study->execution->exits->len)
        study->vacuity = "no call that it allows can return";
    FOR_EACH_ITEM(const struct loop_visit, visit, study->execution->visits)
    feasible_effects(study, visit);
}
