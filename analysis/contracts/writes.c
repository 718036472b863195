/* The checks of `assigns` and `loop assigns`, which stand at the writes. */
#include "analysis/contracts/weaver.h"

static const struct formula *present(const struct weaver *weaver, variable_id variable)
{
    return formula_variable(weaver->owner, weaver->unit, variable, LABEL_HERE);
}

/* How many bytes the operation writes at its first operand; none if it is no such operation. */
static variable_id size_written(struct weaver *weaver, const struct operation *operation)
{
    if (operation->opcode == OP_STORE)
        return emitter_size(&weaver->base,
                            unit_type_of(weaver->unit, operation->operands[1])->size);
    if (operation->opcode == OP_SCRAMBLE)
        return operation->operands[1];
    return operation->opcode == OP_COPY || operation->opcode == OP_FILL ? operation->operands[2]
                                                                        : 0;
}

static bool is_global(const struct weaver *weaver, variable_id variable)
{
    return unit_variable(weaver->unit, variable)->storage == STORAGE_GLOBAL;
}

static const struct formula *may_assign(const struct weaver *weaver, variable_id variable)
{
    const struct formula *claim = formula_truth(weaver->owner, true);
    FOR_EACH(const struct footprint, footprint, weaver->contract->footprints)
        if (!footprint_has_variable(footprint, variable))
            claim = formula_of(
                weaver->owner, FORMULA_AND, claim,
                formula_of(weaver->owner, FORMULA_NOT,
                           footprint->condition ?: formula_truth(weaver->owner, true), NULL));
    return claim;
}

static check_id write_check(struct weaver *weaver, location_id location)
{
    GHashTable *checks = weaver->contracts->write_checks;
    gpointer key = GUINT_TO_POINTER(location);
    string_id subject =
        g_array_index(weaver->contract->footprints, struct footprint, 0).clause.subject;
    if (weaver->contract->footprints->len > 1)
        subject = unit_add_string(weaver->unit, "assigns");
    if (!g_hash_table_contains(checks, key))
        g_hash_table_insert(
            checks, key,
            GUINT_TO_POINTER(weaver_new_check(weaver, CHECK_FRAME, subject, location)));
    return GPOINTER_TO_UINT(g_hash_table_lookup(checks, key));
}

static void require_of_write(struct weaver *weaver, location_id location, struct emitter *out,
                             const struct formula *claim)
{
    struct evaluation evaluation = weaver_evaluation(weaver, out, LABEL_HERE);
    evaluation_check(&evaluation, claim, write_check(weaver, location));
}

static const struct formula *is_own_object(const struct weaver *weaver,
                                           const struct formula *pointer)
{
    GPtrArray *owner = weaver->owner;
    const struct formula *claim = formula_truth(owner, false);
    FOR_EACH(variable_id, address, weaver->local_objects)
        claim =
            formula_of(owner, FORMULA_OR, claim,
                       formula_of(owner, FORMULA_SAME_OBJECT, pointer, present(weaver, *address)));
    if (unit_function(weaver->unit, weaver->base.function)->flags & FUNCTION_RETURNS_OBJECT)
        claim = formula_of(
            owner, FORMULA_OR, claim,
            formula_of(owner, FORMULA_EQUAL, formula_base(pointer),
                       present(weaver, g_array_index(weaver->arguments, variable_id, 0))));
    return claim;
}

static void weave_memory_write(struct weaver *weaver, location_id location, variable_id target,
                               variable_id size)
{
    GPtrArray *owner = weaver->owner;
    const struct formula *pointer = present(weaver, target), *claim = formula_truth(owner, true);
    FOR_EACH(const struct footprint, footprint, weaver->contract->footprints)
        claim = formula_of(owner, FORMULA_AND, claim,
                           footprint_covers(owner, footprint, pointer, present(weaver, size)));
    claim = formula_of(owner, FORMULA_OR, is_own_object(weaver, pointer), claim);
    struct evaluation evaluation =
        weaver_evaluation(weaver, weaver_before(weaver, location), LABEL_HERE);
    /* A block allocated since the entry may be written, but a run cannot tell it from others. */
    bool returns_object =
        unit_function(weaver->unit, weaver->base.function)->flags & FUNCTION_RETURNS_OBJECT;
    if (weaver->makes_other_objects || returns_object) {
        evaluation_require(&evaluation, evaluate_formula(&evaluation, claim).variable);
        claim = formula_truth(owner, true);
    }
    evaluation_check(&evaluation, claim, write_check(weaver, location));
}

/* A run shows a callee's stray write only if that changes a variable. */
static void weave_unseen_writes(struct weaver *weaver, location_id location,
                                const struct change *change)
{
    GPtrArray *owner = weaver->owner;
    bool is_in_doubt = change->writes || change->is_unbounded;
    FOR_EACH(variable_id, variable, change->variables) {
        const struct formula *allowed = may_assign(weaver, *variable);
        if (!is_global(weaver, *variable) || (allowed->kind == FORMULA_CONSTANT && allowed->value))
            continue;
        struct emitter *before = weaver_before(weaver, location),
                       *after = weaver_after(weaver, location);
        variable_id old =
            emit_value(before, OP_CONVERT, type_of(weaver->unit, *variable), *variable, 0);
        const struct formula *is_same =
            formula_of(owner, FORMULA_EQUAL, present(weaver, old), present(weaver, *variable));
        after->position = before->position;
        require_of_write(weaver, location, after, formula_of(owner, FORMULA_OR, allowed, is_same));
    }
    if (is_in_doubt)
        require_of_write(weaver, location, weaver_before(weaver, location), NULL);
}

void weave_write(struct weaver *weaver, location_id location)
{
    const struct operation *operation = unit_operation(&weaver->contracts->outline, location);
    variable_id size = size_written(weaver, operation);
    if (is_global(weaver, operation->result))
        require_of_write(weaver, location, weaver_before(weaver, location),
                         may_assign(weaver, operation->result));
    if (size) {
        if (!contracts_local_target(weaver->contracts, operation->operands[0]))
            weave_memory_write(weaver, location, operation->operands[0], size);
    } else if (operation->opcode >= OP_CALL) {
        struct change change;
        change_init(&change);
        change_add(weaver->contracts, &change, location);
        weave_unseen_writes(weaver, location, &change);
        g_array_unref(change.variables);
    }
}

static bool is_visible_at(const struct weaver *weaver, location_id head, variable_id variable)
{
    const struct unit *outline = &weaver->contracts->outline;
    struct span names = unit_operation(outline, head)->arguments;
    for (uint32_t index = 0; index < names.count; index++)
        if (unit_list_item(outline, names, index) == variable)
            return true;
    return is_global(weaver, variable);
}

/* A variable that the clause omits must be as it was before the loop: one more invariant. */
static void require_unchanged(struct weaver *weaver, struct loop_annotation *loop,
                              location_id location, variable_id variable)
{
    struct clause clause = loop->footprint.clause;
    clause.formula =
        formula_of(weaver->owner, FORMULA_EQUAL, present(weaver, variable),
                   formula_variable(weaver->owner, weaver->unit, variable, loop->entry));
    clause.check = weaver_new_check(weaver, CHECK_FRAME, clause.subject, location);
    clause.position = unit_check(weaver->unit, clause.check)->position;
    loop->is_opaque |= unit_type_of(weaver->unit, variable)->kind == TYPE_FLOAT;
    g_array_append_val(loop->invariants, clause);
    /* The rest of the clause shares this verdict, or it would be called proved while this fails. */
    loop->footprint.clause.check = clause.check;
}

/* The regions may depend on the state in which the next iteration starts. So the latest write is
   remembered and judged there, unless its object is gone by then. */
static void judge_later(struct weaver *weaver, struct loop_annotation *loop, location_id location,
                        variable_id size)
{
    GPtrArray *owner = weaver->owner;
    struct emitter *before = weaver_before(weaver, location),
                   *head = weaver_after(weaver, loop->head);
    variable_id target = weaver_ghost(weaver, before->pointer),
                length = weaver_ghost(weaver, before->word);
    emit_assign(weaver_after(weaver, loop->entry), length, emitter_size(before, 0));
    emit_assign(before, target, unit_operation(&weaver->contracts->outline, location)->operands[0]);
    emit_assign(before, length, size);
    const struct formula *pointer = present(weaver, target), *bytes = present(weaver, length);
    const struct formula *claim = formula_of(
        owner, FORMULA_OR, footprint_covers(owner, &loop->footprint, pointer, bytes),
        formula_of(owner, FORMULA_NOT, formula_of(owner, FORMULA_READABLE, pointer, bytes), NULL));
    check_id check =
        weaver_new_check(weaver, CHECK_FRAME, loop->footprint.clause.subject, location);
    g_array_append_val(loop->write_checks, check);
    head->position = before->position;
    struct evaluation evaluation = weaver_evaluation(weaver, head, LABEL_HERE);
    evaluation_check(&evaluation, claim, check);
}

static void weave_loop_write(struct weaver *weaver, const struct cycle *cycle, location_id location)
{
    struct loop_annotation *loop = cycle->annotation;
    variable_id size = size_written(weaver, unit_operation(&weaver->contracts->outline, location));
    if (size && !cycle->change.allocates)
        judge_later(weaver, loop, location, size);
    struct change change;
    change_init(&change);
    change_add(weaver->contracts, &change, location);
    FOR_EACH(variable_id, variable, change.variables)
        if (is_visible_at(weaver, loop->head, *variable) &&
            !footprint_has_variable(&loop->footprint, *variable))
            require_unchanged(weaver, loop, location, *variable);
    g_array_unref(change.variables);
}

/* Only deduction can prove the clause itself of a loop that writes memory. */
void weave_loop_footprint(struct weaver *weaver, struct loop_annotation *loop)
{
    bool writes = false;
    FOR_EACH(const struct cycle, cycle, weaver->shape->cycles) {
        if (cycle->annotation != loop)
            continue;
        writes = cycle->change.writes;
        loop->is_opaque = cycle->change.is_unbounded;
        FOR_EACH(location_id, location, cycle->members)
            weave_loop_write(weaver, cycle, *location);
    }
    struct emitter *out = weaver_after(weaver, loop->head);
    out->position = loop->footprint.clause.position;
    struct evaluation evaluation = weaver_evaluation(weaver, out, LABEL_HERE);
    bool is_plain = !writes && !loop->is_opaque && weaver->shape->is_reducible;
    evaluation_check(&evaluation, is_plain ? formula_truth(weaver->owner, true) : NULL,
                     loop->footprint.clause.check);
}
