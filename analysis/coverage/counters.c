/* An invariant speaks of one state, so it cannot say that a counter was stepped. Bounds on both
   sides are the most that it can say of one. */
#include "analysis/coverage/study.h"
#include "analysis/sequent/sum.h"

GPtrArray *path_conditions(struct symbolic *symbolic, const struct statement *last, uint32_t moment)
{
    GPtrArray *conditions = symbolic_list(symbolic);
    g_autoptr(GSList) branches = NULL;
    for (; last && last->moment > moment; last = last->previous)
        if (last->kind == STATEMENT_STIPULATE)
            branches = g_slist_prepend(branches, (gpointer)last->formula);
    for (const GSList *each = branches; each; each = each->next)
        form_conjuncts(symbolic, form_unfold(symbolic, each->data, 0), conditions);
    return conditions;
}

/* By how much the output moves, if that is the same in every iteration; else NULL. */
static form stride_of(const struct effect *effect, const struct output *output)
{
    struct symbolic *symbolic = effect->study->symbolic;
    form after = output->after->kind == FORMULA_WRAP ? output->after->operands[0] : output->after;
    if (output->kind == OUTPUT_RANGE ||
        (output->pointer && !form_is_older(symbolic, output->pointer, effect->visit->moment)))
        return NULL;
    form stride =
        form_of(symbolic, after->sort == SORT_POINTER ? FORMULA_DISTANCE : FORMULA_SUBTRACT, after,
                output->before);
    return form_is_older(symbolic, stride, effect->visit->moment) ? stride : NULL;
}

struct output *effect_counterpart(const struct effect *effect, const struct output *output)
{
    FOR_EACH_ITEM(struct output, other, effect->outputs)
    if (output_is_same(output, other))
        return other;
    return NULL;
}

GPtrArray *study_effects_of(const struct study *study, const struct loop_visit *visit)
{
    GPtrArray *effects = symbolic_list(study->symbolic);
    FOR_EACH_ITEM(struct effect, effect, study->effects)
    if (effect->visit == visit)
        g_ptr_array_add(effects, effect);
    return effects;
}

bool effects_share(const GPtrArray *effects, form condition)
{
    FOR_EACH_ITEM(const struct effect, effect, effects)
    if (!g_ptr_array_find(
            path_conditions(effect->study->symbolic, effect->end->last, effect->moment), condition,
            NULL))
        return false;
    return true;
}

bool effects_test(const GPtrArray *effects, const struct output *output)
{
    const struct effect *first = effects->pdata[0];
    struct symbolic *symbolic = first->study->symbolic;
    const GPtrArray *conditions = path_conditions(symbolic, first->end->last, first->moment);
    FOR_EACH_ITEM(const struct formula, condition, conditions)
    if (formula_contains(condition, output->before) && effects_share(effects, condition))
        return true;
    return false;
}

/* A counter moves by a constant in every iteration; or it only ever moves by steps, and the loop
   tests it. A tally of matches is neither. */
static bool is_counter(const GPtrArray *effects, const struct output *output)
{
    bool is_steady = true, moves = false;
    FOR_EACH_ITEM(const struct effect, effect, effects)
    {
        const struct output *own = effect_counterpart(effect, output);
        form stride = own ? stride_of(effect, own) : NULL;
        if (!stride)
            return false;
        moves |= !form_is(stride, 0);
        is_steady &=
            stride->kind == FORMULA_CONSTANT && stride->value &&
            stride == stride_of(effects->pdata[0], effect_counterpart(effects->pdata[0], output));
    }
    return moves && (is_steady || effects_test(effects, output));
}

void effects_find_counters(const GPtrArray *effects)
{
    FOR_EACH_ITEM(const struct effect, effect, effects)
    FOR_EACH_ITEM(struct output, output, effect->outputs)
    output->stride = is_counter(effects, output) ? stride_of(effect, output) : NULL;
}

struct counter {
    const struct output *output;
    form value;
    bool has_bound[2]; /* below, above */
};

struct bounding {
    const struct effect *effect;
    struct symbolic *symbolic;
    GArray *counters;
    GArray *slacks; /* of struct sum: each is at most 0 */
};

/* Only the signs of the factors matter, so a division by a constant is left out. */
static bool add_linear(struct symbolic *symbolic, struct sum *sum, form any, wide_signed sign)
{
    if (any->sort == SORT_POINTER)
        return sum_add(sum, formula_base(any), sign) &&
               add_linear(symbolic, sum, form_offset(symbolic, any), sign);
    struct sum parts = {0};
    bool is_whole = sum_add(&parts, any, sign);
    for (uint32_t index = 0; is_whole && index < parts.count; index++) {
        form atom = parts.atoms[index], left = atom->operands[0], right = atom->operands[1];
        wide_signed factor = parts.factors[index];
        if (atom->kind == FORMULA_DISTANCE)
            is_whole = add_linear(symbolic, sum, left, factor) &&
                       add_linear(symbolic, sum, right, -factor);
        else if (atom->kind == FORMULA_DIVIDE && right->kind == FORMULA_CONSTANT &&
                 right->value > 0)
            is_whole = add_linear(symbolic, sum, left, factor);
        else
            is_whole = sum_add(sum, atom, factor);
    }
    return is_whole;
}

static void add_slack(struct bounding *bounding, form smaller, form larger)
{
    struct sum slack = {0};
    if (add_linear(bounding->symbolic, &slack, smaller, 1) &&
        add_linear(bounding->symbolic, &slack, larger, -1))
        g_array_append_val(bounding->slacks, slack);
}

static uint32_t count_mentions(form any, form part)
{
    uint32_t count = any == part;
    for (uint32_t index = 0; any != part && index < any->count; index++)
        count += count_mentions(any->operands[index], part);
    return count;
}

/* A counter is no bound on itself, as in `i <= i * i`. */
static bool may_bound_counter(const struct bounding *bounding, form test)
{
    uint32_t most = 0;
    FOR_EACH(const struct counter, counter, bounding->counters) {
        uint32_t count = count_mentions(test, counter->value);
        most = MAX(most, count);
    }
    return most == 1;
}

/* A comparison may stand under a condition that holds in every iteration. */
static void add_comparison(struct bounding *bounding, const GPtrArray *claims, form test)
{
    form left = test->operands[0], right = test->operands[1];
    bool is_equation = test->kind == FORMULA_EQUAL;
    bool holds = g_ptr_array_find((GPtrArray *)claims, test, NULL) ||
                 effect_knows(bounding->effect, claims, test);
    if (holds)
        add_slack(bounding, left, right);
    if (is_equation
            ? holds
            : !holds && effect_knows(bounding->effect, claims, form_not(bounding->symbolic, test)))
        add_slack(bounding, right, left);
}

/* Whether the slack bounds that atom: no other counter in it may run away to make room. */
static bool limits_atom(const struct bounding *bounding, const struct sum *slack, uint32_t place)
{
    for (uint32_t index = 0; index < slack->count; index++)
        FOR_EACH(const struct counter, other, bounding->counters)
            if (index != place && slack->factors[index] && slack->atoms[index] == other->value &&
                !other->has_bound[slack->factors[index] < 0])
                return false;
    return slack->factors[place];
}

/* Whether a new bound was found. */
static bool spread_bounds(const struct bounding *bounding, const struct sum *slack)
{
    bool has_grown = false;
    for (uint32_t index = 0; index < slack->count; index++)
        FOR_EACH(struct counter, counter, bounding->counters) {
            bool *has_bound = &counter->has_bound[slack->factors[index] > 0];
            if (slack->atoms[index] == counter->value && !*has_bound &&
                limits_atom(bounding, slack, index))
                has_grown = *has_bound = true;
        }
    return has_grown;
}

GPtrArray *effect_bounded_counters(const struct effect *effect)
{
    struct symbolic *symbolic = effect->study->symbolic;
    const struct path *state = effect_vary_all(effect);
    struct bounding bounding = {effect, symbolic, symbolic_array(symbolic, sizeof(struct counter)),
                                symbolic_array(symbolic, sizeof(struct sum))};
    FOR_EACH_ITEM(const struct output, output, effect->outputs)
    {
        const struct type *type = unit_type(symbolic->unit, output->type);
        struct counter counter = {output,
                                  output_value(symbolic, output, state),
                                  {type->kind == TYPE_INTEGER && !type->is_signed, false}};
        if (output->stride)
            g_array_append_val(bounding.counters, counter);
    }
    const GPtrArray *claims = effect_claims(effect, state);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    FOR_EACH_ITEM(const struct formula, claim, claims)
    form_parts(symbolic, claim, parts);
    FOR_EACH_ITEM(const struct formula, part, parts)
    if (form_is_comparison(part) && form_is_closed(part) && may_bound_counter(&bounding, part))
        add_comparison(&bounding, claims, part);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH(const struct sum, slack, bounding.slacks)
            has_grown |= spread_bounds(&bounding, slack);
    }
    GPtrArray *bounded = symbolic_list(symbolic);
    FOR_EACH(const struct counter, counter, bounding.counters)
        if (counter->has_bound[0] && counter->has_bound[1])
            g_ptr_array_add(bounded, (gpointer)counter->output);
    return bounded;
}
