/* What the survey makes of calls and returns. */
#include "analysis/blame/survey.h"

enum {
    DEEPEST_USER_CALL = MOST_SUSPECT_CALLS - 2, /* the rest is for library models */
    FREEABLE_PARAMETERS = 32,
    SMALL_MODEL = 60 /* operations */
};

static bool points_to_bytes(const struct unit *unit, const struct type *type)
{
    const struct type *target = unit_type(unit, type->target);
    return type->kind == TYPE_POINTER && target->kind == TYPE_INTEGER && target->bits == 8 &&
           !target->is_signed && g_strcmp0(unit_string(unit, target->name), "char") != 0 &&
           g_strcmp0(unit_string(unit, target->name), "const char") != 0;
}

const struct outcome *survey_alone(struct surveyor *surveyor, function_id function)
{
    static const struct outcome unseen = {.returns = true,
                                          .effects = EFFECT_WRITES | EFFECT_LEAVES};
    const struct unit *unit = surveyor->unit;
    struct profile *profile = &surveyor->profiles[function];
    if (profile->has_outcome)
        return &profile->outcome;
    if (profile->is_active)
        return &unseen;
    struct span parameters = unit_function(unit, function)->parameters;
    g_autofree const struct estimate **arguments =
        g_new0(const struct estimate *, parameters.count + 1);
    for (uint32_t index = 0; index < parameters.count; index++) {
        const struct type *type = unit_type_of(unit, unit_list_item(unit, parameters, index));
        struct estimate *argument = estimate_unknown(
            &surveyor->pool, type, type->kind == TYPE_POINTER ? SOURCE_OUTSIDE : SOURCE_ARGUMENT);
        if (points_to_bytes(unit, type) && index < G_MAXUINT8 && !is_synthetic(unit, function)) {
            argument->buffer = (uint8_t)(index + 1);
            argument->sources = SOURCE_BUFFER;
        }
        arguments[index] = argument;
    }
    profile->outcome = survey_visit(surveyor, function, NULL, arguments);
    profile->has_outcome = true;
    return &profile->outcome;
}

static bool reads_at_index(const struct estimate *argument)
{
    return argument->buffer && argument->sources & SOURCE_INDEX;
}

static uint64_t hash_argument(uint64_t hash, const struct estimate *argument)
{
    const struct sample *samples[] = {&argument->low, &argument->high, &argument->fault};
    for (size_t index = 0; index < G_N_ELEMENTS(samples); index++)
        if (samples[index]->basis)
            hash = atom_mix(hash, (uint64_t)samples[index]->value * 64 +
                                      samples[index]->basis * 4U + index);
    hash = atom_mix(hash, argument->extent * 4 + argument->is_exact * 2U + argument->is_sure_fault);
    return reads_at_index(argument) || argument->end.atom ? atom_mix(hash, argument->sum.atom)
                                                          : hash;
}

/* `is_fresh` is set unless the outcome is a remembered one, whose atoms are out of date. */
static struct outcome outcome_for(struct visit *visit, function_id callee,
                                  const struct estimate **arguments, uint32_t count, bool *is_fresh)
{
    struct surveyor *surveyor = visit->surveyor;
    uint32_t length = shape_of(surveyor->shapes, callee)->length;
    bool is_model = is_synthetic(surveyor->unit, callee);
    bool is_possible = !surveyor->profiles[callee].is_active &&
                       visit->depth < (is_model ? MOST_SUSPECT_CALLS : DEEPEST_USER_CALL);
    *is_fresh = is_possible && is_model && length <= SMALL_MODEL &&
                (!visit->depth || surveyor->allowance > 0);
    if (*is_fresh)
        return survey_visit(surveyor, callee, visit, arguments);
    const struct outcome *general = survey_alone(surveyor, callee);
    uint64_t hash = callee;
    bool is_special = false;
    for (uint32_t index = 0; index < count; index++) {
        hash = hash_argument(hash, arguments[index]);
        is_special |= estimate_has_samples(arguments[index]) || reads_at_index(arguments[index]);
    }
    if (!is_special || !is_possible || !general->has_open_checks)
        return *general;
    const struct outcome *known = g_hash_table_lookup(surveyor->outcomes, GSIZE_TO_POINTER(hash));
    if (known || surveyor->allowance <= 0)
        return *(known ?: general);
    guint suspect_count = surveyor->suspects->len;
    surveyor->allowance -= length;
    struct outcome outcome = survey_visit(surveyor, callee, visit, arguments);
    if (surveyor->suspects->len == suspect_count)
        g_hash_table_insert(surveyor->outcomes, GSIZE_TO_POINTER(hash),
                            g_memdup2(&outcome, sizeof outcome));
    *is_fresh = true;
    return outcome;
}

/* A caller answers for a result that its callee had no choice in, and for a declared input. */
static void adopt_sample(struct sample *sample, bool is_exact, location_id call)
{
    if (sample->basis && is_exact)
        *sample = (struct sample){.value = sample->value, .origin = call, .basis = BASIS_OWN};
    else if (sample->basis != BASIS_INPUT)
        *sample = (struct sample){0};
}

static struct estimate *adopt_result(struct visit *visit, const struct outcome *outcome,
                                     const struct type *type, uint16_t sources, bool is_fresh)
{
    struct pool *pool = &visit->surveyor->pool;
    if (!outcome->result.bits)
        return estimate_unknown(pool, type, SOURCE_OUTSIDE);
    struct estimate *result = pool_copy(pool, &outcome->result);
    adopt_sample(&result->low, result->is_exact, visit->location);
    adopt_sample(&result->high, result->is_exact, visit->location);
    adopt_sample(&result->fault, result->is_sure_fault, visit->location);
    result->test = 0;
    result->is_own_counter = false;
    result->sources |=
        (is_fresh ? 0 : sources) | (result->sources & SOURCE_FORMULA ? SOURCE_RESULT : 0);
    if (!is_fresh && result->sum.atom) {
        estimate_renew(pool, result);
        result->buffer = 0;
    }
    result->object = is_fresh && visit->surveyor->allocated && !(outcome->effects & EFFECT_WRITES)
                         ? result->object
                         : 0;
    return result;
}

static void note_allocation(struct visit *visit, const struct estimate *result)
{
    const struct surveyor *surveyor = visit->surveyor;
    struct own_block block = {result, visit->location,
                              unit_object(surveyor->unit, surveyor->allocated)->leak_check};
    if (!visit->caller && result->end.atom && surveyor->is_open[block.leak_check])
        append_to(&visit->blocks, &block, sizeof block);
}

/* The library's one model with such a shape finds the length of a string. */
static bool measures_string(struct surveyor *surveyor, function_id callee)
{
    const struct function *function = unit_function(surveyor->unit, callee);
    const struct shape *shape = shape_of(surveyor->shapes, callee);
    uint32_t effects = 0;
    if (!is_synthetic(surveyor->unit, callee) || function->parameters.count != 1 ||
        unit_type(surveyor->unit, function->result_type)->kind != TYPE_INTEGER)
        return false;
    for (uint32_t index = 0; index < shape->count; index++)
        effects |= shape->blocks[index].loop == NO_BLOCK ? 0 : shape->blocks[index].effects;
    return effects == EFFECT_READS;
}

/* Each measurement of one string gives the same value. */
static void measure_string(struct visit *visit, struct estimate *length,
                           const struct estimate *text)
{
    length->sum = (struct sum){atom_mix(text->sum.atom, (uint64_t)text->sum.offset), 0};
    length->sources = SOURCE_OUTSIDE;
    if (!text->is_literal || !text->is_exact)
        return;
    length->sum = (struct sum){0, wrapping_subtract((int64_t)text->extent - 1, text->low.value)};
    length->low = length->high =
        (struct sample){.value = length->sum.offset, .origin = visit->location, .basis = BASIS_OWN};
    length->is_exact = true;
}

/* A branch on the result of a function such as `is_in_range` is a guard on its argument. */
static void adopt_limits(struct visit *visit, struct estimate *result,
                         const struct outcome *general, const struct estimate **arguments,
                         uint32_t count)
{
    for (uint32_t index = 0; index < MIN(count, TESTED_PARAMETERS) && !result->test; index++) {
        struct estimate *sides[2];
        for (int side = 0; side < 2; side++) {
            const struct limits *limits = &general->limits[side][index];
            sides[side] = pool_copy(&visit->surveyor->pool, arguments[index]);
            sides[side]->low = limits->low;
            sides[side]->high = limits->high;
            if ((limits->low.basis || limits->high.basis) && !arguments[index]->is_exact)
                result->test = visit->location;
        }
        result->left = sides[0];
        result->right = sides[1];
    }
}

bool survey_call(struct visit *visit, const struct operation *call)
{
    struct surveyor *surveyor = visit->surveyor;
    const struct unit *unit = surveyor->unit;
    function_id callee = unit_callee(unit, call);
    uint32_t count = call->arguments.count;
    g_autofree const struct estimate **arguments = g_new0(const struct estimate *, count + 1);
    uint16_t sources = 0;
    for (uint32_t index = 0; index < count; index++) {
        arguments[index] =
            survey_sign(visit, survey_read(visit, unit_list_item(unit, call->arguments, index)));
        sources |= arguments[index]->sources & ~(SOURCE_FORMULA | SOURCE_RESULT);
        if (!is_synthetic(unit, callee))
            survey_give_away(visit, arguments[index]);
        else
            survey_note_write(visit, arguments[index], 0);
    }
    bool is_fresh = false;
    surveyor->allocated = 0;
    struct outcome outcome = outcome_for(visit, callee, arguments, count, &is_fresh);
    visit->outcome.effects |= outcome.effects;
    visit->outcome.has_open_checks |= outcome.has_open_checks;
    if (outcome.effects & EFFECT_WRITES && is_synthetic(unit, callee))
        for (uint32_t index = 0; index < count; index++)
            knowledge_forget_object(visit->now, arguments[index]->sum.atom);
    else if (outcome.effects & EFFECT_WRITES)
        visit->now->cell_count = 0;
    if (outcome.effects & EFFECT_LEAVES && !outcome.has_direct_return)
        knowledge_note_detour(visit->now, visit->block);
    for (uint32_t index = 0; index < MIN(count, FREEABLE_PARAMETERS); index++)
        if (outcome.frees >> index & 1)
            survey_release(visit, arguments[index]);
    if (call->result && outcome.returns) {
        struct estimate *result =
            adopt_result(visit, &outcome, unit_type_of(unit, call->result), sources, is_fresh);
        if (is_synthetic(unit, callee))
            note_allocation(visit, result);
        else if (surveyor->profiles[callee].has_outcome)
            adopt_limits(visit, result, &surveyor->profiles[callee].outcome, arguments, count);
        if (measures_string(surveyor, callee))
            measure_string(visit, result, arguments[0]);
        survey_write(visit, call->result, result);
    }
    return outcome.returns;
}

static void note_frees(struct visit *visit)
{
    uint32_t count = unit_function(visit->surveyor->unit, visit->function)->parameters.count;
    for (uint32_t index = 0; index < MIN(count, FREEABLE_PARAMETERS); index++) {
        const struct estimate *argument = visit->arguments[index];
        const struct estimate *now =
            knowledge_resolve(visit->now, &visit->surveyor->pool, argument);
        if (!now->is_sure_fault || argument->is_sure_fault)
            visit->kept |= 1U << index;
        else if (now->fault.value == FAULT_FREED)
            visit->outcome.frees |= 1U << index;
    }
}

static void keep_common_limit(struct sample *kept, const struct sample *found, bool is_first)
{
    if (found->basis != BASIS_LIMIT || (!is_first && kept->value != found->value))
        *kept = (struct sample){0};
    else if (is_first)
        *kept = *found;
}

static void note_limits(struct visit *visit, const struct estimate *result, bool side)
{
    struct surveyor *surveyor = visit->surveyor;
    uint32_t count = unit_function(surveyor->unit, visit->function)->parameters.count;
    g_autofree struct knowledge *knowledge = knowledge_copy(visit->now);
    if (!knowledge_assume(knowledge, &surveyor->pool, surveyor->unit, result, side))
        return;
    for (uint32_t index = 0; index < MIN(count, TESTED_PARAMETERS); index++) {
        const struct estimate *now =
            knowledge_resolve(knowledge, &surveyor->pool, visit->arguments[index]);
        struct limits *limits = &visit->outcome.limits[side][index];
        keep_common_limit(&limits->low, &now->low, !visit->outcome.may_be[side]);
        keep_common_limit(&limits->high, &now->high, !visit->outcome.may_be[side]);
    }
    visit->outcome.may_be[side] = true;
}

void survey_return(struct visit *visit, const struct operation *operation)
{
    struct pool *pool = &visit->surveyor->pool;
    struct outcome *outcome = &visit->outcome;
    const struct estimate *sides[] = {&outcome->result, survey_read(visit, operation->operands[0])};
    survey_judge_leaks(visit, sides[1]);
    note_frees(visit);
    for (int side = 0; side < 2 && !visit->caller && sides[1]->bits && !sides[1]->is_pointer;
         side++)
        note_limits(visit, sides[1], side);
    if (!outcome->returns) {
        outcome->result = *sides[1];
    } else {
        bool is_same = sums_agree(sides[0]->sum, sides[1]->sum);
        outcome->result = *estimate_join(pool, sides, (uint32_t[2]){0});
        outcome->result.sources |= SOURCE_FORMULA;
        if (!is_same)
            estimate_renew(pool, &outcome->result);
    }
    outcome->result.sources |= visit->now->steering ? SOURCE_STEERED : 0;
    outcome->has_direct_return |= !visit->now->detour;
    outcome->returns = true;
}
