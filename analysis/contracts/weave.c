/* Clauses as checks and assumptions in a function's CFA. */
#include "analysis/contracts/weaver.h"

struct emitter *weaver_after(struct weaver *weaver, state_label label)
{
    return &anchor_at(weaver->anchors, &weaver->base, label)->out;
}

/* The operation moves away, and its location starts the prelude. */
struct emitter *weaver_before(struct weaver *weaver, location_id location)
{
    struct anchor *prelude = g_hash_table_lookup(weaver->preludes, GUINT_TO_POINTER(location));
    if (prelude)
        return &prelude->out;
    if (unit_operation(weaver->unit, location)->next)
        weaver_after(weaver, location);
    prelude = g_new(struct anchor, 1);
    prelude->next = unit_add_operation(weaver->unit, *unit_operation(weaver->unit, location));
    prelude->out = emitter_replace(&weaver->base, weaver->base.function, location);
    g_hash_table_insert(weaver->preludes, GUINT_TO_POINTER(location), prelude);
    return &prelude->out;
}

struct evaluation weaver_evaluation(struct weaver *weaver, struct emitter *out, state_label now)
{
    struct evaluation evaluation = evaluation_begin(weaver->owner, out, now);
    evaluation.anchors = weaver->anchors;
    evaluation.arguments = (const variable_id *)(void *)weaver->arguments->data;
    evaluation.argument_count = weaver->arguments->len;
    return evaluation;
}

variable_id weaver_ghost(struct weaver *weaver, type_id type)
{
    variable_id ghost = unit_temporary(weaver->unit, weaver->base.function, type);
    emit_assign(weaver_after(weaver, LABEL_PRE), ghost, unit_constant(weaver->unit, type, 0));
    return ghost;
}

const struct formula *evaluation_capture(struct evaluation *evaluation,
                                         const struct formula *formula)
{
    variable_id value = evaluate_formula(evaluation, formula).variable;
    return formula_variable(evaluation->owner, evaluation->out->unit, value, LABEL_HERE);
}

/* A run that is given no choice passes a check that is in doubt. */
void evaluation_check(struct evaluation *evaluation, const struct formula *formula, check_id check)
{
    struct emitter *doubt = &evaluation->doubt;
    struct quantity holds = formula ? evaluate_formula(evaluation, formula)
                                    : evaluation_give_up(evaluation, SORT_TRUTH);
    emit(evaluation->out,
         (struct operation){.opcode = OP_CHECK, .operands = {holds.variable}, .detail = check});
    variable_id fails =
        emit_unmodelled(doubt, doubt->bit, UNMODELLED_RESULT, "the value of the clause");
    variable_id passes = emit_value(doubt, OP_NOT, doubt->bit, fails, 0);
    emit(doubt, (struct operation){.opcode = OP_CHECK, .operands = {passes}, .detail = check});
    evaluation_end(evaluation);
}

/* After an assumption that is in doubt, no failure is certain. */
void evaluation_assume(struct evaluation *evaluation, const struct formula *formula)
{
    struct emitter *doubt = &evaluation->doubt;
    emit_assume(evaluation->out, evaluate_formula(evaluation, formula).variable, ASSUME_STATED);
    variable_id fails =
        emit_unmodelled(doubt, doubt->bit, UNMODELLED_RESULT, "the value of the clause");
    emit_assume(doubt, emit_value(doubt, OP_NOT, doubt->bit, fails, 0), ASSUME_STATED);
    evaluation_end(evaluation);
}

check_id weaver_new_check(struct weaver *weaver, enum check_kind kind, string_id subject,
                          location_id location)
{
    struct position position = unit_operation(&weaver->contracts->outline, location)->position;
    return unit_add_check(
        weaver->unit, (struct check){kind, 0, weaver->base.function, subject, position, position});
}

static void check_claim(struct weaver *weaver, struct evaluation *evaluation,
                        const struct formula *claim, check_id check)
{
    if (claim->flags & FORMULA_ASKS_WRITABLE)
        g_array_append_val(weaver->contracts->about_writing, check);
    evaluation_check(evaluation, claim, check);
}

static void weave_clause(struct weaver *weaver, struct emitter *out, const struct clause *clause,
                         state_label now, variable_id result)
{
    out->position = clause->position;
    struct emitter past = *out;
    if (clause->kind == ACSL_CHECK)
        past = emit_branch(out, emit_havoc(out, out->bit, ORIGIN_GHOST, 0));
    struct evaluation evaluation = weaver_evaluation(weaver, out, now);
    evaluation.result = result;
    if (clause->check)
        check_claim(weaver, &evaluation, clause->formula, clause->check);
    else
        evaluation_assume(&evaluation, clause->formula);
    if (clause->kind != ACSL_CHECK)
        return;
    emit_stop(out, ENDING_DISCARD, 0);
    *out = past;
}

static void weave_clauses(struct weaver *weaver, state_label label, const GArray *clauses)
{
    FOR_EACH(const struct clause, clause, clauses)
        weave_clause(weaver, weaver_after(weaver, label), clause,
                     label == LABEL_PRE ? label : LABEL_HERE, 0);
}

static const struct formula *has_decreased(GPtrArray *owner, const struct formula *before,
                                           const struct formula *after)
{
    return formula_of(owner, FORMULA_AND,
                      formula_of(owner, FORMULA_LESS_EQUAL, formula_number(owner, 0), before),
                      formula_of(owner, FORMULA_LESS, after, before));
}

static void weave_variant(struct weaver *weaver, const struct loop_annotation *loop)
{
    GPtrArray *owner = weaver->owner;
    struct emitter *out = weaver_after(weaver, loop->head);
    out->position = loop->variant.position;
    variable_id has_run = weaver_ghost(weaver, out->bit);
    emit_assign(weaver_after(weaver, loop->entry), has_run, emitter_truth(out, false));
    struct evaluation evaluation = weaver_evaluation(weaver, out, LABEL_HERE);
    variable_id value = evaluate_formula(&evaluation, loop->variant.formula).variable;
    variable_id latest = weaver_ghost(weaver, type_of(weaver->unit, value));
    variable_id before = emit_value(out, OP_CONVERT, type_of(weaver->unit, value), latest, 0);
    variable_id had_run = emit_value(out, OP_CONVERT, out->bit, has_run, 0);
    emit_assign(out, latest, value);
    emit_assign(out, has_run, emitter_truth(out, true));
    emit_assign(&evaluation.doubt, has_run, emitter_truth(out, false));
    const struct formula *is_first =
        formula_of(owner, FORMULA_EQUAL, formula_variable(owner, weaver->unit, had_run, LABEL_HERE),
                   formula_number(owner, 0));
    const struct formula *is_less =
        has_decreased(owner, formula_variable(owner, weaver->unit, before, LABEL_HERE),
                      formula_variable(owner, weaver->unit, latest, LABEL_HERE));
    evaluation_check(&evaluation, formula_of(owner, FORMULA_OR, is_first, is_less),
                     loop->variant.check);
}

static void weave_marker(struct weaver *weaver, location_id location)
{
    const struct specification *specification = weaver->contracts->specification;
    const GArray *statement = specification_statement(specification, location);
    struct loop_annotation *loop = specification_loop(specification, location);
    if (statement)
        weave_clauses(weaver, location, statement);
    if (loop && loop->footprint.regions)
        weave_loop_footprint(weaver, loop);
    if (loop)
        weave_clauses(weaver, location, loop->invariants);
    if (loop && loop->variant.formula)
        weave_variant(weaver, loop);
}

static struct evaluation at_call(struct weaver *weaver, location_id location,
                                 const GArray *arguments)
{
    struct evaluation evaluation =
        evaluation_begin(weaver->owner, weaver_before(weaver, location), LABEL_PRE);
    evaluation.arguments = (const variable_id *)(void *)arguments->data;
    evaluation.argument_count = arguments->len;
    return evaluation;
}

static void weave_measure(struct weaver *weaver, location_id location, const GArray *arguments,
                          const struct contract *callee)
{
    const struct clause *own = &weaver->contract->decreases;
    struct evaluation evaluation = at_call(weaver, location, arguments);
    const struct formula *claim = NULL;
    if (callee && callee->decreases.formula)
        claim = has_decreased(weaver->owner, own->formula,
                              evaluation_capture(&evaluation, callee->decreases.formula));
    evaluation.now = LABEL_HERE;
    evaluation.anchors = weaver->anchors;
    evaluation.arguments = (const variable_id *)(void *)weaver->arguments->data;
    evaluation.argument_count = weaver->arguments->len;
    evaluation_check(&evaluation, claim, own->check);
}

static bool is_harness(const struct weaver *weaver)
{
    FOR_EACH(struct entry_point, entry, weaver->preparation->program->entries)
        if (entry->harness == weaver->base.function)
            return true;
    return false;
}

static void weave_preconditions(struct weaver *weaver, location_id location,
                                const GArray *arguments, function_id callee)
{
    const struct contract *contract =
        specification_contract(weaver->contracts->specification, callee);
    bool starts_run =
        unit_function(weaver->unit, weaver->base.function)->flags & FUNCTION_SYNTHETIC &&
        (is_harness(weaver) || callee == weaver->preparation->main);
    if (starts_run) {
        contracts_assume(weaver->preparation, weaver_before(weaver, location), callee,
                         (const variable_id *)(void *)arguments->data);
        return;
    }
    g_hash_table_insert(weaver->contracts->call_checks, GUINT_TO_POINTER(location),
                        GUINT_TO_POINTER(weaver->unit->checks->len));
    FOR_EACH(const struct clause, clause, contract->requires) {
        struct evaluation evaluation = at_call(weaver, location, arguments);
        check_claim(weaver, &evaluation, clause->formula,
                    weaver_new_check(weaver, CHECK_PRECONDITION, clause->subject, location));
    }
}

static void weave_call(struct weaver *weaver, location_id location, const struct operation *call)
{
    const struct unit *outline = &weaver->contracts->outline;
    function_id callee = unit_callee(outline, call);
    const struct contract *contract =
        specification_contract(weaver->contracts->specification, callee);
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(variable_id));
    g_array_append_vals(arguments, &g_array_index(outline->lists, uint32_t, call->arguments.first),
                        call->arguments.count);
    if (contract)
        weave_preconditions(weaver, location, arguments, callee);
    if (weaver->contract && weaver->contract->decreases.formula &&
        contracts_reaches(weaver->contracts, callee, weaver->base.function))
        weave_measure(weaver, location, arguments, contract);
}

static void weave_return(struct weaver *weaver, location_id location, variable_id result)
{
    struct emitter *out = weaver_before(weaver, location);
    FOR_EACH(variable_id, address, weaver->local_objects)
        emit(out, (struct operation){.opcode = OP_RELEASE, .operands = {*address}});
    FOR_EACH(const struct clause, clause, weaver->contract->ensures)
        weave_clause(weaver, out, clause, LABEL_HERE, result);
}

static void note_objects(struct weaver *weaver)
{
    const struct unit *outline = &weaver->contracts->outline;
    weaver->makes_other_objects = weaver->contracts->changes[weaver->base.function].allocates;
    FOR_EACH(location_id, location, weaver->shape->order) {
        const struct operation *operation = unit_operation(outline, *location);
        if (operation->opcode != OP_ALLOCATE ||
            unit_object(outline, operation->detail)->kind == OBJECT_HEAP)
            continue;
        variable_id ghost = weaver_ghost(weaver, weaver->base.pointer);
        emit_assign(weaver_after(weaver, *location), ghost, operation->result);
        g_array_append_val(weaver->local_objects, ghost);
    }
}

static void weave_entry(struct weaver *weaver)
{
    struct emitter *out = weaver_after(weaver, LABEL_PRE);
    struct span parameters = unit_function(weaver->unit, out->function)->parameters;
    for (uint32_t index = 0; index < parameters.count; index++) {
        variable_id parameter = unit_list_item(weaver->unit, parameters, index);
        variable_id copy =
            emit_value(out, OP_CONVERT, type_of(weaver->unit, parameter), parameter, 0);
        g_array_append_val(weaver->arguments, copy);
    }
    note_objects(weaver);
    weave_clauses(weaver, LABEL_PRE, weaver->contract->claims);
}

/* What a function without a body does, as far as its `assigns` clause tells. */
static void weave_trusted_writes(struct weaver *weaver, location_id location)
{
    const struct footprint *footprint = contract_footprint(weaver->contract);
    struct emitter *out = weaver_before(weaver, location);
    string_id name = unit_function(weaver->unit, out->function)->name;
    FOR_EACH(const struct region, region, footprint->regions) {
        if (region->variable) {
            emit(out, (struct operation){.opcode = OP_HAVOC,
                                         .result = region->variable,
                                         .detail = ORIGIN_OUTSIDE,
                                         .text = name});
            continue;
        }
        struct evaluation evaluation = weaver_evaluation(weaver, out, LABEL_HERE);
        variable_id pointer = evaluate_formula(&evaluation, region->pointer).variable;
        struct quantity length = evaluate_formula(&evaluation, region->length);
        struct quantity rest =
            quantity_of(weaver->unit, emit_value(out, OP_REMAINING, out->word, pointer, 0));
        length = quantity_extreme(
            out, quantity_extreme(out, length, quantity_constant(out, 0), false), rest, true);
        emit(out, (struct operation){.opcode = OP_SCRAMBLE,
                                     .operands = {pointer, quantity_as(out, length, out->word)},
                                     .detail = ORIGIN_OUTSIDE,
                                     .text = name});
        emit_outside(&evaluation.doubt, name, OUTSIDE_NO_CALLBACK | OUTSIDE_NO_FREE,
                     evaluation.arguments, evaluation.argument_count);
        evaluation_end(&evaluation);
    }
}

static void weave_operation(struct weaver *weaver, location_id location)
{
    const struct operation *operation = unit_operation(&weaver->contracts->outline, location);
    const struct contract *contract = weaver->contract;
    if (operation->opcode == OP_LABEL && operation->detail)
        weave_marker(weaver, location);
    if (operation->opcode == OP_CALL)
        weave_call(weaver, location, operation);
    if (contract && contract->footprints->len && !contract->is_trusted)
        weave_write(weaver, location);
    if (operation->opcode == OP_RETURN && contract && contract->is_trusted &&
        contract_footprint(contract))
        weave_trusted_writes(weaver, location);
    if (operation->opcode == OP_RETURN && contract)
        weave_return(weaver, location, operation->operands[0]);
}

static void close_anchor(gpointer data)
{
    struct anchor *anchor = data;
    emit_jump(&anchor->out, anchor->next);
    g_free(anchor);
}

void weave_function(struct preparation *preparation, function_id function)
{
    struct contracts *contracts = preparation->program->contracts;
    struct weaver weaver = {preparation,
                            contracts,
                            preparation->unit,
                            contracts->specification->owner,
                            preparation->base,
                            .contract = specification_contract(contracts->specification, function),
                            .shape = shape_new(contracts, function),
                            .anchors = g_hash_table_new_full(NULL, NULL, NULL, close_anchor),
                            .preludes = g_hash_table_new_full(NULL, NULL, NULL, close_anchor),
                            .arguments = g_array_new(FALSE, FALSE, sizeof(variable_id)),
                            .local_objects = g_array_new(FALSE, FALSE, sizeof(variable_id))};
    weaver.base.function = function;
    weaver.base.position = unit_function(weaver.unit, function)->position;
    if (weaver.contract)
        weave_entry(&weaver);
    FOR_EACH(location_id, location, weaver.shape->order)
        weave_operation(&weaver, *location);
    g_hash_table_unref(weaver.anchors);
    g_hash_table_unref(weaver.preludes);
    g_array_unref(weaver.arguments);
    g_array_unref(weaver.local_objects);
    shape_free(weaver.shape);
}
