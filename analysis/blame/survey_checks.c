/* The rules of blame, as the survey applies them to a check. */
#include "analysis/blame/survey.h"

struct suspect survey_suspect(struct visit *visit, check_id check, enum basis basis,
                              location_id origin)
{
    struct suspect suspect = {.function = survey_outermost(visit)->function,
                              .call_count = visit->depth,
                              .location = visit->location,
                              .check = check,
                              .origin = origin,
                              .basis = basis};
    for (const struct visit *caller = visit->caller; caller; caller = caller->caller)
        suspect.calls[caller->depth] = caller->location;
    return suspect;
}

void survey_report(struct surveyor *surveyor, const struct suspect *suspect)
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
    if (failure->origin && !owner && failure->basis != BASIS_LIMIT)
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
        condition->sources & (SOURCE_ARGUMENT | SOURCE_OUTSIDE | SOURCE_BUFFER | SOURCE_INPUT))
        return false;
    const struct estimate *operand = survey_read(visit, operation->operands[1]);
    bool is_limited = operand->high.basis == BASIS_COUNTER || operand->low.basis == BASIS_COUNTER;
    return kind == CHECK_DIVISION ||
           (!is_limited &&
            (kind == CHECK_BOUNDS || (kind == CHECK_DEREFERENCE && operand->extent)));
}

/* GCC defines it, and a sign is not a width. Fixed-point code does it with every clamped value. */
static bool may_shift_negative(struct visit *visit, const struct operation *operation,
                               const struct check *check)
{
    if (check->kind != CHECK_SHIFT || !(check->flags & CHECK_GCC_DEFINES))
        return false;
    const struct estimate *value = survey_read(visit, operation->operands[1]);
    return !value->is_exact && value->is_signed && value->low.basis && value->low.value < 0;
}

static void judge(struct visit *visit, const struct operation *operation,
                  const struct estimate *condition)
{
    const struct check *check = unit_check(visit->surveyor->unit, operation->detail);
    const struct sample *failure = failing_sample(condition);
    struct suspect suspect;
    if (may_shift_negative(visit, operation, check))
        return;
    if (failure && is_to_blame(visit, check->kind, failure)) {
        suspect = survey_suspect(visit, operation->detail, failure->basis, failure->origin);
        suspect.delta = failure->delta;
        suspect.is_joint = failure->is_joint;
        suspect.is_exact = condition->is_exact;
    } else if (!condition->is_exact &&
               (condition->sources & ~(SOURCE_FORMULA | SOURCE_RESULT)) == SOURCE_INPUT) {
        suspect = survey_suspect(visit, operation->detail, BASIS_INPUT, 0);
    } else if (check->kind == CHECK_ASSERT && !visit->caller && is_claim(condition)) {
        suspect = survey_suspect(visit, operation->detail, BASIS_CLAIM, 0);
    } else if (!condition->is_exact && follows_rounds(visit, operation, check->kind, condition)) {
        suspect = survey_suspect(visit, operation->detail, BASIS_ROUNDS, visit->now->counted);
    } else {
        return;
    }
    survey_report(visit->surveyor, &suspect);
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
        survey_note_read(visit, operation);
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
