/* The rules of blame, as the survey applies them to a check. */
#include "analysis/blame/survey.h"

static struct visit *outermost(struct visit *visit)
{
    while (visit->caller)
        visit = visit->caller;
    return visit;
}

static struct suspect suspect_at(struct visit *visit, check_id check, enum basis basis,
                                 location_id origin)
{
    struct suspect suspect = {.function = outermost(visit)->function,
                              .call_count = visit->depth,
                              .location = visit->location,
                              .check = check,
                              .origin = origin,
                              .basis = basis};
    for (const struct visit *caller = visit->caller; caller; caller = caller->caller)
        suspect.calls[caller->depth] = caller->location;
    return suspect;
}

static void report(struct surveyor *surveyor, const struct suspect *suspect)
{
    uint64_t hash = atom_mix(atom_mix(suspect->location, suspect->origin), suspect->basis);
    if (!is_synthetic(surveyor->unit, suspect->function) &&
        g_hash_table_add(surveyor->reported, GSIZE_TO_POINTER(hash)))
        g_array_append_val(surveyor->suspects, *suspect);
}

/* The visit of the function in which the location stands, or NULL. */
static const struct visit *visit_of(const struct visit *visit, location_id location)
{
    function_id function = visit->surveyor->shapes->function_of[location];
    while (visit && visit->function != function)
        visit = visit->caller;
    return visit;
}

static bool is_to_blame(const struct visit *visit, enum check_kind kind,
                        const struct sample *failure)
{
    const struct visit *owner = visit_of(visit, failure->origin);
    if (failure->origin && !owner)
        return false;
    if (failure->basis == BASIS_FIRST_ROUND &&
        !shape_is_in_loop(owner->shape, owner->block,
                          visit->surveyor->shapes->block_of[failure->origin]))
        return false;
    switch (kind) {
    case CHECK_ASSERT: /* one that is false as written restates a duty */
        return failure->basis == BASIS_INPUT ||
               (failure->origin && failure->basis != BASIS_TESTED && failure->basis != BASIS_LIMIT);
    case CHECK_DIVISION: /* zero is neither a size nor a width */
        return failure->basis != BASIS_LIMIT;
    case CHECK_UNINITIALISED:
        return failure->basis == BASIS_OWN || failure->basis == BASIS_FIRST_ROUND;
    case CHECK_OVERFLOW:
    case CHECK_SHIFT:
    case CHECK_DEREFERENCE:
    case CHECK_BOUNDS:
    case CHECK_FREE:
    case CHECK_ARRAY_LENGTH:
    case CHECK_NONNULL:
        return true;
    default:
        return false;
    }
}

static const struct sample *failing_sample(const struct estimate *condition)
{
    if (condition->low.basis && !condition->low.value)
        return &condition->low;
    return condition->high.basis && !condition->high.value ? &condition->high : NULL;
}

static bool is_claim(const struct estimate *condition)
{
    return condition->sources & SOURCE_RESULT &&
           !(condition->sources & (SOURCE_OUTSIDE | SOURCE_BUFFER | SOURCE_STEERED));
}

/* Whether the condition rests only on variables that move along with a loop's counter. */
static bool follows_rounds(struct visit *visit, const struct operation *operation,
                           enum check_kind kind, const struct estimate *condition)
{
    if (!visit->now->counted || !(condition->sources & SOURCE_COUNTER) ||
        condition->sources & (SOURCE_ARGUMENT | SOURCE_OUTSIDE | SOURCE_BUFFER))
        return false;
    const struct estimate *operand = survey_read(visit, operation->operands[1]);
    bool is_limited = operand->high.basis == BASIS_COUNTER || operand->low.basis == BASIS_COUNTER;
    return kind == CHECK_DIVISION ||
           (!is_limited &&
            (kind == CHECK_BOUNDS || (kind == CHECK_DEREFERENCE && operand->extent)));
}

static void note_buffer_read(struct visit *visit, const struct operation *operation)
{
    const struct estimate *pointer = survey_read(visit, operation->operands[1]);
    struct visit *owner = outermost(visit);
    if (!pointer->buffer || !owner->guards || !operation->operands[2])
        return;
    const struct estimate *size = survey_read(visit, operation->operands[2]);
    struct buffer_read read = {
        .suspect = suspect_at(visit, operation->detail, BASIS_LENGTH, 0),
        .index = {pointer->sum.atom + size->sum.atom -
                      owner->arguments[pointer->buffer - 1]->sum.atom,
                  wrapping_add(pointer->sum.offset, wrapping_subtract(size->sum.offset, 1))},
        .block = owner->block,
        .follows_index = pointer->sources & SOURCE_INDEX && !((pointer->sources | size->sources) &
                                                              (SOURCE_ARGUMENT | SOURCE_OUTSIDE))};
    read.suspect.buffer = pointer->buffer - 1U;
    append_to(&owner->reads, &read, sizeof read);
}

static void judge(struct visit *visit, const struct operation *operation,
                  const struct estimate *condition)
{
    const struct check *check = unit_check(visit->surveyor->unit, operation->detail);
    const struct sample *failure = failing_sample(condition);
    struct suspect suspect;
    if (failure && is_to_blame(visit, check->kind, failure)) {
        suspect = suspect_at(visit, operation->detail, failure->basis, failure->origin);
        suspect.delta = failure->delta;
        suspect.is_joint = failure->is_joint;
        suspect.is_exact = condition->is_exact;
    } else if (check->kind == CHECK_ASSERT && !visit->caller && is_claim(condition)) {
        suspect = suspect_at(visit, operation->detail, BASIS_CLAIM, 0);
    } else if (!condition->is_exact && follows_rounds(visit, operation, check->kind, condition)) {
        suspect = suspect_at(visit, operation->detail, BASIS_ROUNDS, visit->now->counted);
    } else {
        return;
    }
    report(visit->surveyor, &suspect);
}

/* Past the check the pointer is sound, so that one mistake makes one suspect. */
static void clear_fault(struct visit *visit, const struct estimate *pointer)
{
    if (!pointer->fault.basis)
        return;
    struct estimate *sound = pool_copy(&visit->surveyor->pool, pointer);
    sound->fault = (struct sample){0};
    sound->is_sure_fault = false;
    knowledge_refine(visit->now, pointer, sound);
}

bool survey_check(struct visit *visit, const struct operation *operation)
{
    struct surveyor *surveyor = visit->surveyor;
    const struct check *check = unit_check(surveyor->unit, operation->detail);
    const struct estimate *condition = survey_read(visit, operation->operands[0]);
    if (check->kind == CHECK_DEREFERENCE && !(check->flags & CHECK_WRITES))
        note_buffer_read(visit, operation);
    if (surveyor->is_open[operation->detail] && !(check->flags & CHECK_IMPLIED_BY_BOUNDS)) {
        visit->outcome.has_open_checks = true;
        judge(visit, operation, condition);
    }
    if (check->kind == CHECK_ASSERT && !(check->flags & CHECK_GHOST))
        knowledge_assume(visit->now, &surveyor->pool, surveyor->unit, condition, true);
    if (check->kind == CHECK_DEREFERENCE && failing_sample(condition))
        clear_fault(visit, survey_read(visit, operation->operands[1]));
    return !condition->is_exact || condition->low.value;
}

/* The parameter that is never assigned and has this value; or the number of parameters. */
static uint32_t find_length(const struct visit *visit, const struct estimate *value)
{
    const struct unit *unit = visit->surveyor->unit;
    struct span parameters = unit_function(unit, visit->function)->parameters;
    uint32_t index = 0;
    while (index < parameters.count &&
           (visit->surveyor->slot_of[unit_list_item(unit, parameters, index)] ||
            !sums_agree(visit->arguments[index]->sum, value->sum)))
        index++;
    return index;
}

/* Marks the variables that hold the value; false when there is none. */
static bool mark_index(struct visit *visit, const struct estimate *index)
{
    struct surveyor *surveyor = visit->surveyor;
    struct span parameters = unit_function(surveyor->unit, visit->function)->parameters;
    const GArray *locals = surveyor->profiles[visit->function].locals;
    bool is_found = false;
    for (uint32_t item = 0; item < parameters.count + locals->len; item++) {
        variable_id variable = item < locals->len
                                   ? g_array_index(locals, variable_id, item)
                                   : unit_list_item(surveyor->unit, parameters, item - locals->len);
        uint32_t slot = surveyor->slot_of[variable];
        const struct estimate **home =
            slot ? &visit->now->slots[slot - 1] : &surveyor->value_of[variable];
        if (!*home || !unit_variable(surveyor->unit, variable)->name ||
            !sums_agree((*home)->sum, index->sum))
            continue;
        struct estimate *marked = pool_copy(&surveyor->pool, *home);
        marked->sources |= SOURCE_INDEX;
        *home = marked;
        is_found = true;
    }
    return is_found;
}

static bool has_buffer(const struct visit *visit)
{
    uint32_t count = unit_function(visit->surveyor->unit, visit->function)->parameters.count;
    for (uint32_t index = 0; index < count; index++)
        if (visit->arguments[index]->buffer)
            return true;
    return false;
}

void survey_note_guard(struct visit *visit, const struct estimate *condition, bool holds,
                       uint32_t block)
{
    const struct unit *unit = visit->surveyor->unit;
    if (visit->caller ||
        unit_operation(unit, condition->test)->opcode != (holds ? OP_LESS : OP_LESS_EQUAL) ||
        visit->surveyor->shapes->arrivals[visit->shape->blocks[block].first] > 1 ||
        !has_buffer(visit))
        return;
    const struct estimate *index = holds ? condition->left : condition->right;
    struct length_guard guard = {index->sum, block,
                                 find_length(visit, holds ? condition->right : condition->left),
                                 condition->test};
    if (guard.length < unit_function(unit, visit->function)->parameters.count &&
        !index->is_pointer && mark_index(visit, index))
        append_to(&visit->guards, &guard, sizeof guard);
}

static bool is_read_at_index(const struct visit *visit, const struct length_guard *guard,
                             uint32_t buffer)
{
    FOR_EACH(const struct buffer_read, read, visit->reads)
        if (read->suspect.buffer == buffer && sums_agree(read->index, guard->index) &&
            shape_dominates(visit->shape, guard->block, read->block))
            return true;
    return false;
}

static bool is_covered(const struct visit *visit, const struct buffer_read *read)
{
    FOR_EACH(const struct length_guard, guard, visit->guards)
        if (guard->index.atom == read->index.atom && read->index.offset <= guard->index.offset &&
            shape_dominates(visit->shape, guard->block, read->block))
            return true;
    return false;
}

void survey_judge_reads(struct visit *visit)
{
    if (!visit->reads)
        return;
    FOR_EACH(struct buffer_read, read, visit->reads) {
        if (!visit->surveyor->is_open[read->suspect.check] || is_covered(visit, read))
            continue;
        FOR_EACH(const struct length_guard, guard, visit->guards) {
            if ((!read->follows_index && read->index.atom != guard->index.atom) ||
                !shape_dominates(visit->shape, guard->block, read->block) ||
                !is_read_at_index(visit, guard, read->suspect.buffer))
                continue;
            read->suspect.origin = guard->test;
            read->suspect.length = guard->length;
            report(visit->surveyor, &read->suspect);
        }
    }
}

void survey_give_away(struct visit *visit, const struct estimate *pointer)
{
    for (guint index = visit->blocks ? visit->blocks->len : 0; index--;)
        if (g_array_index(visit->blocks, struct own_block, index).pointer->sum.atom ==
            pointer->sum.atom)
            g_array_remove_index(visit->blocks, index);
}

void survey_judge_leaks(struct visit *visit, const struct estimate *result)
{
    if (!visit->blocks)
        return;
    FOR_EACH(const struct own_block, block, visit->blocks) {
        const struct estimate *pointer =
            knowledge_resolve(visit->now, &visit->surveyor->pool, block->pointer);
        if (pointer->is_sure_fault || pointer->sum.atom == result->sum.atom ||
            !shape_dominates(visit->shape, visit->surveyor->shapes->block_of[block->call],
                             visit->block))
            continue;
        struct suspect suspect = suspect_at(visit, block->leak_check, BASIS_LEAK, block->call);
        report(visit->surveyor, &suspect);
    }
}
